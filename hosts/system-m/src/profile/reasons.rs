//! Why a site copies, as the rest of a sentence that begins with its name.

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::{Code, Report, Span};
use sysm_calculus::Program;
use sysm_ilcr::{Choice, explain};
use sysm_semantics::profile::CopyKind;

use crate::pipeline::relax;

/// What plain inference reports, and its verdict on each bid site.
pub(super) fn infer_with_verdicts(program: &Program) -> (Report, FxHashMap<Span, String>) {
    let (plain, bodies) = relax(program, true, |body| {
        Vec::from_iter(body.graph.site_ids().zip(body.choices()).map(|((id, site), &choice)| {
            (site.span, choice, explain::verdict(program.source(), &body.graph, id, choice))
        }))
    });
    let hints = plain.findings.iter().filter(|finding| finding.code == Code::LastCopy);
    let proved: FxHashSet<Span> = hints.map(|hint| hint.span).collect();
    let verdicts = bodies.into_iter().flatten().map(|(span, choice, verdict)| match choice {
        Choice::Move if !proved.contains(&span) => (span, "is not used again, but no move is proved".into()),
        _ => (span, verdict),
    });
    (plain, verdicts.collect())
}

pub(super) fn of_copy(kind: CopyKind) -> &'static str {
    match kind {
        CopyKind::Bid => "is copied, so that what holds it can be an alias",
        CopyKind::OwningParameter => "is copied on entry: the parameter that gets this `ref` owns its value",
        CopyKind::FirstChange => "is the first change to a `fwd` parameter, which is copied whole",
    }
}

/// Accounts for a copy that `infer --refs` makes and plain `infer` doesn't.
pub(super) fn add_for_refs(reason: &mut String, kind: CopyKind) {
    *reason = match reason.as_str() {
        "" => format!("{} (under `--refs`)", of_copy(kind)),
        verdict => format!("{verdict}; under `--refs` it {}", of_copy(kind)),
    };
}

/// Accounts for a copy within a function of the library, which has no site in the program.
pub(super) fn add_for_library(reason: &mut String, kind: CopyKind) {
    if kind == CopyKind::OwningParameter {
        *reason = "copies each element for a function that owns its parameter; `fn(ref x)` avoids that".into();
    } else if reason.is_empty() {
        *reason = "is written in System M, and makes these copies within itself".into();
    }
}
