//! `check` and `infer` for System M.

use sysm_base::flow::{Bid, Graph, SiteId};
use sysm_base::{Diagnostic, Report, Severity};
use sysm_calculus::Program;
use sysm_theories::Obligation;

use crate::errors::BodyErrors;
use crate::moves;

/// How [`infer`] works.
#[derive(Clone, Debug)]
pub struct InferOptions {
    /// Whether z3 must prove each change. On by default.
    pub verify: bool,
    /// Whether to choose aliases and asks too, where they spare copies that moves can't. Off by default.
    pub refs: bool,
}

impl Default for InferOptions {
    fn default() -> Self {
        InferOptions { verify: true, refs: false }
    }
}

/// Reports every demand of `program` that is not supplied.
pub fn check(program: &Program) -> Report {
    Report::of_file(program.map_graphs(|graph| Report {
        findings: BodyErrors::of(program, &graph).findings,
        sites: graph.sites().len(),
        ..Report::default()
    }))
}

/// Finds the copies of `program` that can be moves. If it has errors, reports only those.
pub fn infer(program: &Program, options: &InferOptions) -> Report {
    let plain = relax(program, options);
    if options.refs && !plain.has_errors() { crate::refs::infer(program, options, plain) } else { plain }
}

/// The same, with only the findings that `select` leaves, and their edits.
pub fn infer_only(program: &Program, options: &InferOptions, mut select: impl FnMut(&mut Vec<Diagnostic>)) -> Report {
    let mut report = infer(program, options);
    let all = report.findings.len();
    select(&mut report.findings);
    if report.findings.len() == all {
        return report;
    }
    let hints = report.findings.iter().filter(|finding| finding.code.severity() == Severity::Hint);
    report.edits = hints.flat_map(|hint| hint.fix.iter().cloned()).collect();
    // Any of the moves can be made without the others, but an alias may need another edit.
    if options.refs && !report.edits.is_empty() && !crate::refs::are_proved(program, &report.edits) {
        return infer_only(program, &InferOptions { refs: false, ..options.clone() }, select);
    }
    report
}

/// Nearly always every move is proved, so all bodies are first put to z3 together.
fn relax(program: &Program, options: &InferOptions) -> Report {
    let (bodies, errors) = program.map_graphs(|graph| {
        let mut obligation = Obligation::default();
        let report = relax_body(program, &graph, || {
            let proposed = sysm_ilcr::relax(&graph);
            if options.verify {
                obligation = Obligation::new(&graph, &proposed);
            }
            (proposed, Vec::new())
        });
        (report, obligation)
    });
    let (bodies, obligations): (Vec<Report>, _) = bodies.into_iter().unzip();
    let has_errors = !errors.is_empty() || bodies.iter().any(Report::has_errors);
    let needs_proof = options.verify && !has_errors && bodies.iter().any(|body| !body.edits.is_empty());
    let (is_settled, report) =
        rayon::join(|| !needs_proof || sysm_theories::prove_all(obligations), || Report::of_file((bodies, errors)));
    if is_settled {
        return report;
    }
    Report::of_file(
        program.map_graphs(|graph| relax_body(program, &graph, || moves::find(program.source(), &graph, true))),
    )
}

/// `find` gives the moves to make, and warnings.
fn relax_body(program: &Program, graph: &Graph, find: impl FnOnce() -> (Vec<SiteId>, Vec<Diagnostic>)) -> Report {
    let errors = BodyErrors::of(program, graph);
    let mut report = Report { findings: errors.findings, sites: graph.sites().len(), ..Report::default() };
    if errors.is_safe {
        let (moves, warnings) = find();
        report.findings.reserve_exact(moves.len() + warnings.len());
        report.edits.reserve_exact(moves.len());
        for site in moves.into_iter().map(|site| graph.site(site)) {
            let edit = Program::rebid(site, Bid::Move);
            report.findings.push(moves::hint(program.source(), site).with_fix([edit.clone()]));
            report.edits.push(edit);
        }
        report.findings.extend(warnings);
    }
    report
}
