//! What the page says of a System M program.

use maud::{Markup, html};
use plotters::style::RGBColor;
use sysm_base::AnyError;
use sysm_semantics::profile::ValueKind;
use sysm_system_m::profile::{CopyingSite, Variant, VariantRun};

use super::figures::{Profiled, TOTALS, caveats};
use super::{charts, listing};
use crate::console::grouped;
use crate::hosts::profile::page::{HotLine, Page, with_code};
use crate::hosts::profile::wording::{percent, top_sites};

const CELL: &str =
    "A cell is one integer, Boolean, string, list, record or function. Each element and field is another.";

const TERMS: [(&str, &str); 2] = [
    ("Peak cells:", "the most that are alive at once."),
    ("Memory load:", "each value's cells times how long it lives, summed. Time is counted in cells allocated."),
];

const K3_VARIANTS: &str = "`inferred` is what `sysm run` does, and `canonical` has a copy at every site.";

const VARIANTS: &str = "`written` is the program as it stands, and `canonical` has a copy at every site. `inferred` is after \
         `sysm infer`, and `refs` after `sysm infer --refs`. Those with the same figures are shown together.";

/// The names of variants that have the same figures, and the run of the first.
type Column<'p> = (String, &'p VariantRun);

pub(super) fn render(profiled: Profiled) -> Result<String, AnyError> {
    let runs = &profiled.profile.runs[..];
    let (columns, sites) = (columns(runs), &profiled.profile.sites);
    let (shown, more) = top_sites(&sites[..sites.partition_point(|site| site.costs[0].cells > 0)]);
    let (variants, first) =
        if profiled.k3.is_some() { (K3_VARIANTS, "in the inferred variant") } else { (VARIANTS, "as written") };
    let terms = TERMS.into_iter().chain([("Variants:", variants)]);
    let details = html! {
        h2 { "Totals" }
        div.wide { (totals(&columns)) }
        dl { @for (term, meaning) in terms { dt { (term) } dd { (with_code(meaning)) } } }
        h2 { "Live cells over time" }
        p.aside { "Each variant has its own clock. Each step of the curve is the peak of its interval." }
        div.charts #timelines { @for (name, run) in &columns { (figure(name, charts::timeline(run, runs)?)) } }
        h2 { "Lifetimes" }
        p.aside { "Values by kind, counted in classes that double in length. Both scales are logarithmic." (legend()) }
        div.charts #lifetimes { @for (name, run) in &columns { (figure(name, charts::lifetimes(run, runs)?)) } }
        h2 { "The program" }
        p.aside { "Each line is shaded by the cells that it copies " (first) "." }
        (listing::render(profiled))
    };
    let lines = shown.iter().map(|site| hot_line(profiled, site)).collect();
    Ok(Page {
        title: "Memory profile",
        name: profiled.name,
        lead: if profiled.k3.is_some() { k3_lead(runs) } else { lead(runs) },
        caveats: &caveats(profiled),
        lines,
        more,
        details,
    }
    .render())
}

fn command(variant: Variant) -> Option<&'static str> {
    match variant {
        Variant::Inferred => Some("infer"),
        Variant::Refs => Some("infer --refs"),
        Variant::Written | Variant::Canonical => None,
    }
}

fn lead(runs: &[VariantRun]) -> Vec<String> {
    let written = runs[0].stats.cells_copied;
    let (mut sentences, mut least) = (Vec::new(), written);
    for (command, run) in runs.iter().filter_map(|run| Some((command(run.variant)?, run))) {
        let left = run.stats.cells_copied;
        if left < least {
            let (share, written, shown) = (percent(written - left, written), grouped(written), grouped(left));
            sentences
                .push(format!("`sysm {command}` removes {share} of the copying, from {written} cells to {shown}."));
            least = left;
        }
    }
    if sentences.is_empty() {
        sentences.push(match written {
            0 => "This run copies nothing.".into(),
            _ => format!("This run copies {} cells, and sysm can remove none of that.", grouped(written)),
        });
    }
    sentences.push(CELL.into());
    sentences
}

fn k3_lead(runs: &[VariantRun]) -> Vec<String> {
    let [inferred, canonical] = [0, 1].map(|index| grouped(runs[index].stats.cells_copied));
    vec![format!("This run copies {inferred} cells. With a copy at every site, it copies {canonical}."), CELL.into()]
}

fn hot_line<'p>(profiled: Profiled<'p>, site: &CopyingSite) -> HotLine<'p> {
    let (profile, at) = (profiled.profile, profiled.locate(site.span));
    let (cells, all) = (site.costs[0].cells, profile.runs[0].stats.cells_copied);
    let mut removing = profile.runs.iter().zip(&site.costs).filter(|(_, cost)| cost.cells == 0);
    let remover = removing.find(|(run, _)| command(run.variant).is_some()).map(|(run, _)| run.variant);
    let reason = if remover == Some(Variant::Refs) { "needs no copy, since it can be an alias" } else { &site.reason };
    HotLine {
        place: at.line(),
        link: (!at.is_elsewhere).then(|| format!("#L{}", at.source.line(at.span.start))),
        source: at.source,
        span: at.span,
        cost: format!("{} cells, {}", grouped(cells), percent(cells, all)),
        share: cells as f64 / all as f64,
        command: remover.and_then(command),
        advice: format!("`{}` {reason}", site.name),
    }
}

fn columns(runs: &[VariantRun]) -> Vec<Column<'_>> {
    let mut columns = Vec::<Column>::new();
    for run in runs {
        match columns.iter_mut().find(|(_, first)| TOTALS.iter().all(|(_, total)| total(first) == total(run))) {
            Some((names, _)) => *names += &format!(", {}", run.variant.name()),
            None => columns.push((run.variant.name().into(), run)),
        }
    }
    columns
}

fn totals(columns: &[Column]) -> Markup {
    html! {
        table #totals {
            thead { tr { th {} @for (name, _) in columns { th { (name) } } } }
            tbody {
                @for (label, total) in TOTALS {
                    tr { th { (label) } @for (_, run) in columns { td { (grouped(total(run))) } } }
                }
            }
        }
    }
}

fn figure(name: &str, chart: Markup) -> Markup {
    html! { figure { figcaption { (name) } (chart) } }
}

fn legend() -> Markup {
    html! {
        @for kind in ValueKind::ALL {
            @let RGBColor(red, green, blue) = charts::colour(kind);
            " " span.kind style={ "--colour:rgb(" (red) "," (green) "," (blue) ")" } { (kind.name()) }
        }
    }
}
