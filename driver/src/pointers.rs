//! Edits for a program with pointers, in any language: the analysis proposes them, and z3 decides.

use sysm_calculus::flow::SiteId as GraphSite;
use sysm_facts::{FunctionId, Op, Program, SiteId};
use sysm_loans::{Analysis, Flow, Obstacle};
use sysm_theories::Checker;

/// The edits of one function.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Edits {
    /// The copies that can be moves.
    pub moves: Vec<SiteId>,
    /// The variables that can be references.
    pub references: Vec<SiteId>,
    /// The variables that can't.
    pub declined: Vec<(SiteId, Obstacle)>,
    /// The edits that were proposed and that z3 didn't prove, each with the reason.
    pub unproved: Vec<(SiteId, String)>,
}

/// Finds the edits of the function `id`, whose graph is `flow`. With no checker, they are only proposed.
pub fn find_edits(
    program: &Program,
    analysis: &Analysis<'_>,
    checker: Option<&Checker<'_>>,
    id: FunctionId,
    flow: &Flow,
) -> Edits {
    let (mut edits, mut relaxed) = (Edits::default(), sysm_ilcr::relax(&flow.graph));
    relaxed.sort();
    let is_relaxed = |site: Option<GraphSite>| site.is_some_and(|site| relaxed.binary_search(&site).is_ok());
    let copies =
        program.function(id).ops.iter().filter_map(|(op, _)| if let Op::Copy { site, .. } = op { *site } else { None });
    edits.moves = copies.filter(|site| is_relaxed(flow.sites[site.index()])).collect();
    for (site, obstacle) in analysis.aliases(id, &edits.moves) {
        match obstacle.filter(|obstacle| !(obstacle.reason.is_doubt() && program.accepts_doubts)) {
            Some(obstacle) => edits.declined.push((site, obstacle)),
            None => edits.references.push(site),
        }
    }
    edits.unproved = checker
        .map(|checker| checker.refusals(id, &[&edits.moves[..], &edits.references].concat()))
        .unwrap_or_default();
    let refused: std::collections::BTreeSet<SiteId> = edits.unproved.iter().map(|&(site, _)| site).collect();
    edits.moves.retain(|site| !refused.contains(site));
    edits.references.retain(|site| !refused.contains(site));
    edits
}
