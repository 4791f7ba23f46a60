//! The page's charts, as inline SVG. No text of the user's goes into them.

use maud::{Markup, PreEscaped};
use plotters::chart::MeshStyle;
use plotters::coord::Shift;
use plotters::prelude::*;
use sysm_base::AnyError;
use sysm_semantics::profile::ValueKind;
use sysm_system_m::profile::VariantRun;

const SIZE: (u32, u32) = (310, 220);
// The style sheet names these three, to give each a colour for the dark theme.
const LIVE: RGBColor = RGBColor(0x33, 0x55, 0x88);
const GRID: RGBColor = RGBColor(0xe8, 0xea, 0xed);
const AXIS: RGBColor = RGBColor(0x59, 0x63, 0x6e);

type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// From Okabe and Ito's palette, which colour-blind readers can tell apart.
pub(super) fn colour(kind: ValueKind) -> RGBColor {
    match kind {
        ValueKind::List => RGBColor(0x00, 0x72, 0xb2),
        ValueKind::Record => RGBColor(0xe6, 0x9f, 0x00),
        ValueKind::String => RGBColor(0x00, 0x9e, 0x73),
        ValueKind::Closure => RGBColor(0xcc, 0x79, 0xa7),
        ValueKind::Dict => RGBColor(0xd5, 0x5e, 0x00),
    }
}

/// Live cells against the clock, on a vertical scale that fits all of `runs`.
pub(super) fn timeline(run: &VariantRun, runs: &[VariantRun]) -> Result<Markup, AnyError> {
    let highest = runs.iter().map(|run| run.stats.peak_cells).fold(1, u64::max);
    let (timeline, end) = (&run.usage.timeline, run.usage.cells_allocated);
    let steps = timeline.peaks.iter().zip(0..).flat_map(|(&peak, index)| {
        [(index * timeline.interval, peak), (end.min((index + 1) * timeline.interval), peak)]
    });
    svg(|area| {
        let mut chart = frame(area).build_cartesian_2d(0..end.max(1), 0..highest + highest / 20)?;
        let label = |&number: &u64| abbreviated(number as f64);
        let mut mesh = chart.configure_mesh();
        mesh.x_desc("cells allocated").y_desc("live cells").x_label_formatter(&label).y_label_formatter(&label);
        style(&mut mesh).draw()?;
        chart.draw_series(AreaSeries::new(steps, 0, LIVE.mix(0.25)).border_style(LIVE))?;
        Ok(())
    })
}

/// How many values of each kind had each lifetime, on log scales that fit all of `runs`.
pub(super) fn lifetimes(run: &VariantRun, runs: &[VariantRun]) -> Result<Markup, AnyError> {
    let histograms = || runs.iter().flat_map(|run| &run.usage.lifetimes);
    let longest = histograms().map(Vec::len).fold(4, usize::max);
    let most = histograms().flatten().copied().fold(10, u64::max);
    svg(|area| {
        let (across, up) = (0.7..(longest as f64).exp2(), 0.7..most as f64 * 1.5);
        let mut chart = frame(area).build_cartesian_2d(across.log_scale(), up.log_scale())?;
        let label = |&number: &f64| abbreviated(number);
        let mut mesh = chart.configure_mesh();
        mesh.x_desc("lifetime, in cells allocated").y_desc("values");
        style(mesh.x_label_formatter(&label).y_label_formatter(&label)).draw()?;
        for (&kind, histogram) in ValueKind::ALL.iter().zip(&run.usage.lifetimes) {
            let points: Vec<(f64, f64)> =
                histogram.iter().zip(0..).map(|(&count, class)| (f64::from(class).exp2(), count as f64)).collect();
            // A log scale has no zero, so the line breaks at an empty class.
            for stretch in points.split(|&(_, count)| count == 0.0).filter(|stretch| !stretch.is_empty()) {
                let line = LineSeries::new(stretch.iter().copied(), colour(kind).filled().stroke_width(2));
                chart.draw_series(line.point_size(3))?;
            }
        }
        Ok(())
    })
}

fn svg(draw: impl FnOnce(&DrawingArea<SVGBackend, Shift>) -> Drawn) -> Result<Markup, AnyError> {
    let mut text = String::new();
    let area = SVGBackend::with_string(&mut text, SIZE).into_drawing_area();
    draw(&area).and_then(|()| area.present())?;
    drop(area);
    Ok(PreEscaped(text))
}

fn frame<'a, 'b, 's>(area: &'a DrawingArea<SVGBackend<'s>, Shift>) -> ChartBuilder<'a, 'b, SVGBackend<'s>> {
    let mut builder = ChartBuilder::on(area);
    builder.margin_top(8).margin_right(16).x_label_area_size(38).y_label_area_size(54);
    builder
}

fn style<'m, 'a, 'b, X, Y, Backend>(
    mesh: &'m mut MeshStyle<'a, 'b, X, Y, Backend>,
) -> &'m mut MeshStyle<'a, 'b, X, Y, Backend>
where
    X: Ranged,
    Y: Ranged,
    Backend: DrawingBackend,
{
    let font = ("sans-serif", 14).into_font().color(&AXIS);
    // Asking for no light lines makes plotters overflow, so they are hidden instead.
    mesh.max_light_lines(1).light_line_style(TRANSPARENT).bold_line_style(GRID);
    mesh.x_labels(6).y_labels(7).axis_style(AXIS).label_style(font)
}

/// `1.5k` for 1500.
fn abbreviated(number: f64) -> String {
    const SUFFIXES: [&str; 7] = ["", "k", "M", "G", "T", "P", "E"];
    // Rounded, since a log scale's powers of ten are inexact.
    let thousands = (number.round() as u64).checked_ilog10().unwrap_or(0) / 3;
    let scaled = number / 1000_f64.powi(thousands as i32);
    format!("{}{}", (scaled * 100.0).round() / 100.0, SUFFIXES[thousands as usize])
}
