//! What the reports on a System M program share.

use std::borrow::Cow;
use std::sync::LazyLock;

use sysm_base::{Severity, Source, Span, counted};
use sysm_k3::Files;
use sysm_system_m::profile::{Profile, VariantRun};

/// Reads one of a run's totals.
type Total = fn(&VariantRun) -> u128;

pub(super) const TOTALS: [(&str, Total); 6] = [
    ("cells copied", |run| run.stats.cells_copied.into()),
    ("peak cells", |run| run.stats.peak_cells.into()),
    ("memory load", |run| run.usage.memory_load),
    ("cells allocated", |run| run.usage.cells_allocated.into()),
    ("copies", |run| run.stats.copies.into()),
    ("moves", |run| run.stats.moves.into()),
];

/// What the figures leave out, a sentence each.
pub(super) fn caveats(profiled: Profiled) -> Vec<String> {
    let profile = profiled.profile;
    let errors = profile.findings.iter().filter(|finding| finding.code.severity() == Severity::Error).count();
    let uninferred = (errors > 0)
        .then(|| format!("The file can't be inferred, since `sysm check` finds {} in it.", counted(errors, "error")));
    // Equivalent variants meet the same fault, which is reported once.
    let mut faults = Vec::<(Vec<&str>, String)>::new();
    for (run, fault) in profile.runs.iter().filter_map(|run| Some((run, &run.fault.as_ref()?.diagnostic))) {
        let what = format!("fault on {}: {}", profiled.locate(fault.span).line(), fault.message);
        match faults.iter_mut().find(|(_, known)| *known == what) {
            Some((variants, _)) => variants.push(run.variant.name()),
            None => faults.push((vec![run.variant.name()], what)),
        }
    }
    let faults = faults.into_iter().map(|(variants, what)| match &variants[..] {
        _ if variants.len() == profile.runs.len() => format!("The run is profiled up to its {what}."),
        [variant] => format!("The {variant} variant is profiled up to its {what}."),
        _ => format!("The variants {} are profiled up to their {what}.", variants.join(", ")),
    });
    uninferred.into_iter().chain(faults).collect()
}

/// A profile, with the file that it is of.
#[derive(Clone, Copy)]
pub(in crate::hosts::profile) struct Profiled<'a> {
    pub name: &'a str,
    pub source: &'a Source,
    /// A K3 program's files, in any of which a span may lie.
    pub k3: Option<&'a Files>,
    pub profile: &'a Profile,
}

/// A span in one file's own text.
pub(super) struct Located<'a> {
    pub file: Cow<'a, str>,
    pub source: &'a Source,
    pub span: Span,
    pub is_elsewhere: bool,
}

impl<'a> Profiled<'a> {
    pub(super) fn locate(self, span: Span) -> Located<'a> {
        static NO_TEXT: LazyLock<Source> = LazyLock::new(|| Source::new(""));
        match self.k3.filter(|files| !files.is_in_main(span)).map(|files| files.of(span)) {
            Some(file) => Located {
                file: file.path.to_string_lossy(),
                source: &file.source,
                span: file.local(span),
                is_elsewhere: true,
            },
            None if self.k3.is_some() && span == Span::default() => {
                Located { file: "<runtime>".into(), source: &NO_TEXT, span, is_elsewhere: true }
            }
            None => Located { file: self.name.into(), source: self.source, span, is_elsewhere: false },
        }
    }
}

impl Located<'_> {
    /// As `line 3`, or `line 3 of lib.k3`.
    pub fn line(&self) -> String {
        let line = self.source.line(self.span.start);
        if self.is_elsewhere { format!("line {line} of {}", self.file) } else { format!("line {line}") }
    }
}
