//! Why a site copies, as the rest of a sentence that begins with its name.

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::flow::Effect;
use sysm_base::{Code, Report, Span};
use sysm_calculus::Program;
use sysm_ilcr::{Choice, explain};
use sysm_semantics::profile::CopyKind;

/// The verdict on each bid site, given what plain inference reported.
pub(super) fn of_sites(program: &Program, plain: &Report) -> FxHashMap<Span, String> {
    let hints = plain.findings.iter().filter(|finding| finding.code == Code::LastCopy);
    let proved: FxHashSet<Span> = hints.map(|hint| hint.span).collect();
    let (bodies, _) = program.map_graphs(|graph| {
        let choices = sysm_ilcr::choose(&graph);
        let verdicts = graph.ops().iter().enumerate().filter_map(|(index, op)| {
            let Effect::Take(id) = op.effect else { return None };
            let site = graph.site(id);
            let verdict = match choices[id.index()] {
                Choice::Move if !proved.contains(&site.span) => "is not used again, but no move is proved".into(),
                choice => explain::verdict(program.source(), &graph, index, site, choice),
            };
            Some((site.span, verdict))
        });
        verdicts.collect::<Vec<_>>()
    });
    bodies.into_iter().flatten().collect()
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
