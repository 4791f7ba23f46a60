//! Edits for a program with pointers, in any language: the analysis proposes them, and the checker decides.

use sysm_base::Reason;
use sysm_base::flow::Fact;
use sysm_facts::{Function, FunctionId, Op, Program, SiteId};
use sysm_ilcr::Choice;
use sysm_loans::{Analysis, Flow, Obstacle};
use sysm_theories::Checker;

/// The edits of one function.
#[derive(Clone, Debug, Default)]
pub struct Edits {
    /// The copies that can be moves.
    pub moves: Vec<SiteId>,
    /// The copies that could each be one, if it weren't for other sites or the wishes.
    pub movable: Vec<SiteId>,
    /// The variables that can be references.
    pub references: Vec<SiteId>,
    /// Those of them that rest on an accepted doubt.
    pub doubts: Vec<(SiteId, Reason)>,
    /// The variables that can't.
    pub declined: Vec<(SiteId, Obstacle)>,
    /// The edits that were proposed and that the checker refused, each with the reason.
    pub unproved: Vec<(SiteId, String)>,
}

/// What is settled before one function's edits are chosen.
#[derive(Clone, Debug, Default)]
pub struct Wishes {
    /// The sites that aren't to be edited.
    pub skipped: Vec<SiteId>,
    /// The parameters whose arguments each caller shows to be unchanged throughout the call.
    pub guarded: Vec<SiteId>,
    /// A reference is made instead of the moves that it replaces.
    pub prefers_references: bool,
}

/// Finds the edits of the function `id`, whose graph is `flow`. With no checker, they are only proposed.
pub fn find_edits(
    program: &Program,
    analysis: &Analysis<'_>,
    checker: Option<&Checker<'_>>,
    (id, flow): (FunctionId, &Flow),
    wishes: &Wishes,
) -> Edits {
    let function = program.function(id);
    let mut edits = Edits { movable: movable(function, checker, (id, flow)), ..Edits::default() };
    let replaces = |site: SiteId| &function.sites[site.index()].replaces;
    let sites = (0..function.sites.len() as u32).map(SiteId).filter(|site| !wishes.skipped.contains(site));
    let mut candidates = Vec::from_iter(sites.filter(|&site| wishes.prefers_references && !replaces(site).is_empty()));
    let verdicts = loop {
        let is_free =
            |site: &SiteId| !wishes.skipped.contains(site) && candidates.iter().all(|&it| !replaces(it).contains(site));
        edits.moves = with_needs_met(function, edits.movable.iter().copied().filter(is_free).collect());
        let verdicts = analysis.aliases(id, &edits.moves, &wishes.skipped, &wishes.guarded);
        let is_made = |site: &SiteId| {
            verdicts.iter().any(|(own, why)| own == site && why.as_ref().is_none_or(|it| it.is_accepted))
        };
        if candidates.iter().all(is_made) {
            break verdicts;
        }
        candidates.retain(is_made);
    };
    for (site, obstacle) in verdicts {
        match obstacle {
            Some(obstacle) if !obstacle.is_accepted => edits.declined.push((site, obstacle)),
            doubt => {
                edits.references.push(site);
                edits.doubts.extend(doubt.map(|doubt| (site, doubt.reason)));
            }
        }
    }
    edits.unproved = checker
        .map(|checker| checker.refusals(id, &[&edits.moves[..], &edits.references].concat(), &wishes.guarded))
        .unwrap_or_default();
    let refused: std::collections::BTreeSet<SiteId> = edits.unproved.iter().map(|&(site, _)| site).collect();
    edits.moves.retain(|site| !refused.contains(site));
    edits.references.retain(|site| !refused.contains(site));
    edits
}

/// The copies that no use follows, and those that one follows only on paths that the checker shows to be impossible.
fn movable(function: &Function, checker: Option<&Checker<'_>>, (id, flow): (FunctionId, &Flow)) -> Vec<SiteId> {
    let has_conditions =
        function.ops.iter().any(|(op, _)| matches!(op, Op::Fact(it) if matches!(**it, Fact::Holds(..))));
    let (checker, choices) = (checker.filter(|_| has_conditions), sysm_ilcr::choose(&flow.graph));
    let (mut sites, mut kept) = (Vec::new(), Vec::new());
    for site in function.ops.iter().filter_map(|(op, _)| if let Op::Copy { site, .. } = op { *site } else { None }) {
        match flow.sites[site.index()].map(|own| (choices[own.index()], &flow.graph.site(own).pinned)) {
            Some((Choice::Move, _)) => sites.push(site),
            Some((Choice::Kept(_), None)) if checker.is_some() => {
                sites.push(site);
                kept.push(site);
            }
            _ => {}
        }
    }
    if let Some(checker) = checker.filter(|_| !kept.is_empty()) {
        let refused = checker.refusals(id, &sites, &[]);
        sites.retain(|site| !kept.contains(site) || refused.iter().all(|(other, _)| other != site));
    }
    sites
}

fn with_needs_met(function: &Function, mut moves: Vec<SiteId>) -> Vec<SiteId> {
    let lacks =
        |moves: &[SiteId], site: SiteId| function.sites[site.index()].needs.iter().any(|need| !moves.contains(need));
    while let Some(lacking) = moves.iter().position(|&site| lacks(&moves, site)) {
        moves.remove(lacking);
    }
    moves
}
