//! `infer --refs` for System M: moves, aliases and asks together.

use std::collections::BTreeMap;

use rayon::prelude::*;
use sysm_base::flow::{Ask, Bid, Graph, SiteId};
use sysm_base::{Code, Diagnostic, Edit, Report, Span, spell};
use sysm_calculus::Program;
use sysm_ilcr::{AliasProblem, Borrow};

/// z3's steps for each group of interacting sites.
const EFFORT: u32 = 5_000_000;

/// Improves on `plain`, the report of plain inference on a program without errors.
pub(crate) fn infer(program: &Program, verify: bool, mut plain: Report) -> Report {
    let mut graphs = program.lower_for_aliases().graphs;
    let is_safe: Vec<bool> = graphs.par_iter().map(|graph| sysm_analysis::violations(graph).is_empty()).collect();
    let mut findings: BTreeMap<Span, Diagnostic> =
        plain.findings.iter().map(|finding| (finding.span, finding.clone())).collect();
    let written = graphs.clone();
    for graph in &mut graphs {
        let is_moved = |span: &Span| findings.get(span).is_some_and(|finding| finding.code == Code::LastCopy);
        let moved: Vec<SiteId> = graph.site_ids().filter(|(_, site)| is_moved(&site.span)).map(|(id, _)| id).collect();
        moved.into_iter().for_each(|site| graph.set_moved(site, true));
    }
    // The library can't be edited, but it owns its arguments and calls the program's functions.
    graphs.extend(program.lower_library_calls());
    let problem = AliasProblem::new(&graphs, |index| is_safe.get(index) == Some(&true));
    let literals =
        |clause: &Vec<sysm_ilcr::Literal>| clause.iter().map(|literal| (literal.variable, literal.value)).collect();
    let clauses: Vec<_> = problem.clauses().all.iter().map(|(clause, weight)| (literals(clause), *weight)).collect();
    let changes = problem.changes(&sysm_theories::cheapest(&clauses, &problem.clauses().plain, EFFORT));
    if changes.is_empty() {
        return plain;
    }
    for change in changes {
        let (span, finding) = describe(program, &written, change);
        findings.remove(&span);
        findings.extend(finding.map(|finding| (span, finding)));
    }
    let findings: Vec<Diagnostic> = findings.into_values().collect();
    let edits: Vec<Edit> = findings.iter().flat_map(|finding| finding.fix.clone()).collect();
    if verify && !is_proved(program, &edits, &is_safe) {
        let first = findings.iter().find(|finding| finding.code == Code::NeedlessCopy);
        let message = "the aliases for this file were not proved, so only moves are made";
        plain.findings.push(Diagnostic::new(Code::Unproved, first.map_or(Span::at(0), |it| it.span), message));
        plain.findings.sort_by_key(|finding| finding.span);
        return plain;
    }
    Report { findings, edits }
}

/// The finding for a change, unless it only takes back a move that plain inference would have made.
fn describe(program: &Program, written: &[Graph], change: Borrow) -> (Span, Option<Diagnostic>) {
    let finding = |span: Span, advice: &str, edit: Edit| {
        let message = format!("`{}` {advice}", spell(program.source(), span));
        (span, Some(Diagnostic::new(Code::NeedlessCopy, span, message).with_fix([edit])))
    };
    match change {
        Borrow::Site(body, site, bid) => {
            let site = written[body].site(site);
            match bid {
                _ if bid == site.bid => (site.span, None),
                Bid::Ref => {
                    finding(site.span, "is only read from here on; alias it with `ref`", Program::rebid(site, bid))
                }
                _ => finding(site.span, "is now reached through an alias; copy just this", Program::rebid(site, bid)),
            }
        }
        Borrow::Parameter(body, position, ask) => {
            let span = written[body].parameters()[position].span;
            let (keyword, advice) = match ask {
                Ask::Ref => ("ref ", "needn't be owned; ask for it by `ref`"),
                _ => ("fwd ", "is owned on some paths only; ask for it by `fwd`"),
            };
            finding(span, advice, Edit::new(Span::at(span.start), keyword))
        }
    }
}

/// Whether these edits can be made, with no others.
pub(crate) fn are_proved(program: &Program, edits: &[Edit]) -> bool {
    let graphs = program.lower_for_aliases().graphs;
    is_proved(program, edits, &Vec::from_iter(graphs.iter().map(|graph| sysm_analysis::violations(graph).is_empty())))
}

/// Reads the edited text afresh, and proves each body that was safe equivalent to its canonical variant.
fn is_proved(program: &Program, edits: &[Edit], was_safe: &[bool]) -> bool {
    program.edited(edits).is_ok_and(|edited| {
        let (proved, errors) = edited.map_graphs(|graph| sysm_theories::prove_bids(&graph));
        errors.is_empty()
            && proved.len() == was_safe.len()
            && proved.iter().zip(was_safe).all(|(&proved, &was_safe)| proved || !was_safe)
    })
}
