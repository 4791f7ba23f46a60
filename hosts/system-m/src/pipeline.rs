//! `check` and `infer` for System M.

use sysm_base::flow::{Bid, Graph, Site, SiteId};
use sysm_base::{Code, Diagnostic, Report, Severity, Source, spell, unproved};
use sysm_calculus::Program;
use sysm_theories::{Obligation, Unproved};

use crate::analysed::{AnalysedBody, BodyErrors};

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
        let (proved, warnings) = prove(program.source(), &body.graph, &Vec::from_iter(body.proposed(program)));
        let mut report = report_on(program, body, &proved);
        report.findings.extend(warnings);
        report
    }))
}

/// The moves that z3 proves, and a warning for each of the others.
fn prove(source: &Source, graph: &Graph, proposed: &[SiteId]) -> (Vec<SiteId>, Vec<Diagnostic>) {
    let proof = sysm_theories::prove_moves(graph, proposed);
    let warning = |(site, why): (SiteId, Unproved)| unproved(source, graph.site(site).span, "move", &why.to_string());
    (proof.proved, proof.unproved.into_iter().map(warning).collect())
}

pub(crate) fn move_hint(source: &Source, site: &Site) -> Diagnostic {
    let message = ["`", &spell(source, site.span), "` is not used again; move it"].concat();
    Diagnostic::new(Code::LastCopy, site.span, message).with_label("last use")
}

fn report_on(program: &Program, body: AnalysedBody, moves: &[SiteId]) -> Report {
    let sites = || moves.iter().map(|&site| body.graph.site(site));
    let edits: Vec<_> = sites().map(|site| Program::rebid(site, Bid::Move)).collect();
    let hints = sites().zip(&edits).map(|(site, edit)| move_hint(program.source(), site).with_fix([edit.clone()]));
    let mut report = Report { findings: hints.collect(), edits };
    report.findings.extend(body.into_findings(program));
    report
}

#[cfg(test)]
mod tests {
    use sysm_calculus::Program;

    use super::*;

    #[test]
    fn a_hosted_program_gets_moves_and_aliases() {
        let text = "fn show(s) { print(s) }\nx = text(rank())\nshow(x)\ny = duplicate(x)\npost(0, y)\nprint(x)\n";
        let program = Program::parse_hosted(text).unwrap();
        let inferred = |refs| program.source().edited(&infer(&program, &InferOptions { refs, verify: true }).edits);
        let moved = text.replace("0, y", "0, move y");
        assert_eq!(inferred(false), moved);
        assert_eq!(inferred(true), moved.replace("show(", "show(ref "));
    }

    #[test]
    fn a_wrong_proposal_stays_a_copy_and_is_reported() {
        let program = Program::parse("x = [1]\na = x\nb = x\n").unwrap();
        let graph = &program.lower().graphs[0];
        let both: Vec<_> = graph.site_ids().map(|(id, _)| id).collect();
        let (proved, warnings) = prove(program.source(), graph, &both);
        assert_eq!(proved, [both[1]]);
        assert_eq!(warnings.len(), 1);
        assert_eq!((warnings[0].code, warnings[0].span), (Code::Unproved, graph.site(both[0]).span));
    }
}
