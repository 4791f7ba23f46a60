//! The profile as one JSON object.

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::Serialize;
use sysm_base::Span;
use sysm_semantics::profile::ValueKind;
use sysm_system_m::profile::VariantRun;
use sysm_workspace::on_new_line;

use super::figures::{Located, Profiled};
use crate::output::render::json::Location;

#[derive(Serialize)]
struct Document<'a> {
    file: &'a str,
    variants: Vec<Variant<'a>>,
}

#[derive(Serialize)]
struct Variant<'a> {
    name: &'a str,
    fault: Option<Fault<'a>>,
    steps: u64,
    copies: u64,
    moves: u64,
    cells_copied: u64,
    peak_cells: u64,
    cells_allocated: u64,
    memory_load: u128,
    sites: Vec<JsonSite<'a>>,
    timeline: Timeline<'a>,
    lifetimes: BTreeMap<&'a str, &'a Vec<u64>>,
}

#[derive(Serialize)]
struct Fault<'a> {
    kind: &'a str,
    message: &'a str,
    #[serde(flatten)]
    place: Place<'a>,
}

#[derive(Serialize)]
struct JsonSite<'a> {
    name: &'a str,
    #[serde(flatten)]
    place: Place<'a>,
    copies: u64,
    cells_copied: u64,
    reason: &'a str,
}

#[derive(Serialize)]
struct Place<'a> {
    /// Unless it is the main one.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<Cow<'a, str>>,
    #[serde(flatten)]
    location: Location,
}

#[derive(Serialize)]
struct Timeline<'a> {
    interval: u64,
    peaks: &'a [u64],
}

pub(super) fn render(profiled: Profiled) -> String {
    let variants = profiled.profile.runs.iter().enumerate().map(|(index, run)| variant(profiled, index, run));
    let document = on_new_line(&Document { file: profiled.name, variants: variants.collect() });
    format!("{}\n", document.trim_start())
}

fn place(profiled: Profiled<'_>, span: Span) -> Place<'_> {
    let Located { file, source, span, is_elsewhere } = profiled.locate(span);
    Place { file: is_elsewhere.then_some(file), location: Location::new(source, span) }
}

fn variant<'a>(profiled: Profiled<'a>, index: usize, run: &'a VariantRun) -> Variant<'a> {
    let VariantRun { stats, usage, .. } = run;
    let mut sites: Vec<JsonSite> = (profiled.profile.sites.iter().filter(|site| site.costs[index].copies > 0))
        .map(|site| JsonSite {
            name: &site.name,
            place: place(profiled, site.span),
            copies: site.costs[index].copies,
            cells_copied: site.costs[index].cells,
            reason: &site.reason,
        })
        .collect();
    sites.sort_by_key(|site| std::cmp::Reverse(site.cells_copied));
    Variant {
        name: run.variant.name(),
        fault: run.fault.as_ref().map(|fault| Fault {
            kind: fault.ending.name(),
            message: &fault.diagnostic.message,
            place: place(profiled, fault.diagnostic.span),
        }),
        steps: stats.steps,
        copies: stats.copies,
        moves: stats.moves,
        cells_copied: stats.cells_copied,
        peak_cells: stats.peak_cells,
        cells_allocated: usage.cells_allocated,
        memory_load: usage.memory_load,
        sites,
        timeline: Timeline { interval: usage.timeline.interval, peaks: &usage.timeline.peaks },
        lifetimes: ValueKind::ALL.map(ValueKind::name).into_iter().zip(&usage.lifetimes).collect(),
    }
}
