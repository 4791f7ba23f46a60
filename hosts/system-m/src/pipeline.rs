//! `check` and `infer` for System M.

use sysm_base::flow::{Bid, SiteId};
use sysm_base::{Diagnostic, Report, Severity};
use sysm_calculus::Program;
use sysm_theories::Obligation;

use crate::analysed::{AnalysedBody, BodyErrors};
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
    Report::of_file(
        program.map_graphs(|graph| Report { findings: BodyErrors::of(program, &graph).findings, ..Report::default() }),
    )
}

/// Finds the copies of `program` that can be moves. If it has errors, reports only those.
pub fn infer(program: &Program, options: &InferOptions) -> Report {
    let (plain, _) = relax(program, options.verify, |_| ());
    if options.refs && !plain.has_errors() { crate::refs::infer(program, options.verify, plain) } else { plain }
}

/// Infers, and keeps only the findings that `select` leaves, and their edits.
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

/// Plain inference. Also gives what `inspect` makes of each body.
///
/// Nearly always every move is proved, so all bodies are first put to z3 together.
pub(crate) fn relax<T: Send>(
    program: &Program,
    verify: bool,
    inspect: impl Fn(&AnalysedBody) -> T + Sync,
) -> (Report, Vec<T>) {
    let (bodies, errors) = program.map_graphs(|graph| {
        let body = AnalysedBody::new(graph);
        let (proposed, inspected) = (Vec::from_iter(body.proposed(program)), inspect(&body));
        let obligation = if verify { Obligation::new(&body.graph, &proposed) } else { Obligation::default() };
        (report_on(program, body, &proposed), obligation, inspected)
    });
    let (bodies, obligations, inspected): (Vec<Report>, Vec<_>, _) = bodies.into_iter().collect();
    let has_errors = !errors.is_empty() || bodies.iter().any(Report::has_errors);
    let needs_proof = verify && !has_errors && bodies.iter().any(|body| !body.edits.is_empty());
    let (is_settled, report) =
        rayon::join(|| !needs_proof || sysm_theories::prove_all(obligations), || Report::of_file((bodies, errors)));
    (if is_settled { report } else { prove_each_body(program) }, inspected)
}

fn prove_each_body(program: &Program) -> Report {
    Report::of_file(program.map_graphs(|graph| {
        let body = AnalysedBody::new(graph);
        let (proved, warnings) = moves::prove(program.source(), &body.graph, &Vec::from_iter(body.proposed(program)));
        let mut report = report_on(program, body, &proved);
        report.findings.extend(warnings);
        report
    }))
}

fn report_on(program: &Program, body: AnalysedBody, moves: &[SiteId]) -> Report {
    let sites = || moves.iter().map(|&site| body.graph.site(site));
    let edits: Vec<_> = sites().map(|site| Program::rebid(site, Bid::Move)).collect();
    let hints = sites().zip(&edits).map(|(site, edit)| moves::hint(program.source(), site).with_fix([edit.clone()]));
    let mut report = Report { findings: hints.collect(), edits };
    report.findings.extend(body.into_findings(program));
    report
}
