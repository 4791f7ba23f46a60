//! The figures and words that the terminal and the page share.

use sysm_calculus::Severity;
use sysm_driver::profile::{Run, Site};
use thousands::Separable;

use super::Profiled;
use crate::console::counted;

/// Reads one of a run's totals.
type Total = fn(&Run) -> u128;

pub(super) const TOTALS: [(&str, Total); 6] = [
    ("cells copied", |run| run.stats.cells_copied.into()),
    ("peak cells", |run| run.stats.peak_cells.into()),
    ("memory load", |run| run.usage.memory_load),
    ("cells allocated", |run| run.usage.cells_allocated.into()),
    ("copies", |run| run.stats.copies.into()),
    ("moves", |run| run.stats.moves.into()),
];

pub(super) const NO_COPIES: &str = "No variant copied anything.";

const SITES_SHOWN: usize = 20;

/// `1,234,567`.
pub(super) fn grouped(number: impl Into<u128>) -> String {
    number.into().separate_with_commas()
}

/// The sites to list, and a line about any others.
pub(super) fn dearest(sites: &[Site]) -> (&[Site], Option<String>) {
    let (shown, rest) = sites.split_at(sites.len().min(SITES_SHOWN));
    let more = || format!("... and {}; `--output-format json` lists them all.", counted(rest.len(), "more site"));
    (shown, (!rest.is_empty()).then(more))
}

/// What the figures leave out, a sentence each.
pub(super) fn caveats(Profiled { source, profile, .. }: Profiled) -> Vec<String> {
    let errors = profile.findings.iter().filter(|finding| finding.code.severity() == Severity::Error).count();
    let uninferred = (errors > 0)
        .then(|| format!("The file can't be inferred, since `sysm check` finds {} in it.", counted(errors, "error")));
    let faults = profile.runs.iter().filter_map(|run| {
        let fault = &run.fault.as_ref()?.diagnostic;
        let (variant, line) = (run.variant.name(), source.line(fault.span.start));
        Some(format!("The {variant} variant is profiled up to its fault on line {line}: {}.", fault.message))
    });
    uninferred.into_iter().chain(faults).collect()
}
