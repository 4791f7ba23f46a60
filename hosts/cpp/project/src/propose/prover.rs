//! Edits for a program with pointers, in any language: the analysis proposes them, and the checker decides.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use sysm_base::Reason;
use sysm_base::flow::Fact;
use sysm_facts::{Function, FunctionId, Op, SiteId};
use sysm_ilcr::Choice;
use sysm_loans::{Analysis, Flow, Obstacle, Proposal};
use sysm_theories::{Checker, Refusal};

/// The edits of one function.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Edits {
    /// The copies that can be moves.
    pub moves: BTreeSet<SiteId>,
    /// The copies that could each be one, if it weren't for other sites or the wishes.
    pub movable: BTreeSet<SiteId>,
    /// The variables that can be references.
    pub references: BTreeSet<SiteId>,
    /// Those of them that rest on an accepted doubt.
    pub doubts: BTreeMap<SiteId, Reason>,
    /// The variables that can't.
    pub declined: BTreeMap<SiteId, Obstacle>,
    /// The edits that were proposed and that the checker refused.
    pub unproved: BTreeMap<SiteId, Refusal>,
}

impl Edits {
    pub fn is_made(&self, site: SiteId) -> bool {
        self.moves.contains(&site) || self.references.contains(&site)
    }
}

/// What is settled before one function's edits are chosen.
#[derive(Debug, Default, Hash)]
pub struct Wishes {
    /// The sites that aren't to be edited.
    pub skipped: Vec<SiteId>,
    /// The parameters whose arguments each caller shows to be unchanged throughout the call.
    pub guarded: Vec<SiteId>,
    /// A reference is made instead of the moves that it replaces.
    pub prefers_references: bool,
}

/// A solved program. With no checker, its edits are only proposed.
#[derive(Clone, Copy)]
pub struct Prover<'p> {
    pub analysis: &'p Analysis<'p>,
    pub checker: Option<&'p Checker<'p>>,
}

impl Prover<'_> {
    pub fn edits(&self, id: FunctionId, wishes: &Wishes) -> Edits {
        let program = self.analysis.program;
        program.recall(("edits", program.contents(id), wishes, self.checker.is_some()), || {
            let proposal = Proposal::of(self.analysis, id);
            self.edits_from(id, &proposal, &sysm_ilcr::choose(&proposal.flow.graph), wishes)
        })
    }

    /// `choices` are ILCR's, for the graph of `proposal`.
    pub(super) fn edits_from(
        &self,
        id: FunctionId,
        proposal: &Proposal<'_>,
        choices: &[Choice],
        wishes: &Wishes,
    ) -> Edits {
        let function = self.analysis.program.function(id);
        let mut edits = Edits { movable: self.movable(id, &proposal.flow, choices), ..Edits::default() };
        let replaced = proposal.replaced();
        let replaces = |site: &SiteId| replaced.get(site).map_or(&[][..], Vec::as_slice);
        let sites = replaced.keys().copied().filter(|site| !wishes.skipped.contains(site));
        // The references that are to be made instead of moves. Each that turns out impossible gives its moves back.
        let mut preferred = Vec::from_iter(sites.filter(|_| wishes.prefers_references));
        let verdicts = loop {
            let barred = preferred.iter().flat_map(replaces).chain(&wishes.skipped).copied().collect();
            edits.moves = with_needs_met(function, &edits.movable - &barred);
            let moves = Vec::from_iter(edits.moves.iter().copied());
            let verdicts = proposal.aliases(&moves, &wishes.skipped, &wishes.guarded);
            let made = verdicts.iter().filter(|(_, why)| why.as_ref().is_none_or(|it| it.is_accepted));
            let made = BTreeSet::from_iter(made.map(|&(site, _)| site));
            if preferred.extract_if(.., |site| !made.contains(site)).count() == 0 {
                break verdicts;
            }
        };
        for (site, obstacle) in verdicts {
            match obstacle {
                Some(obstacle) if !obstacle.is_accepted => drop(edits.declined.insert(site, obstacle)),
                doubt => {
                    edits.references.insert(site);
                    edits.doubts.extend(doubt.map(|doubt| (site, doubt.reason)));
                }
            }
        }
        // A reference and a move that it replaces may edit the same text.
        edits
            .references
            .retain(|site| !wishes.prefers_references || !replaces(site).iter().any(|it| edits.moves.contains(it)));
        edits.references = &with_needs_met(function, &edits.references | &edits.moves) - &edits.moves;
        if let Some(checker) = self.checker {
            let proposed = Vec::from_iter(edits.moves.iter().chain(&edits.references).copied());
            edits.unproved.extend(checker.refusals(id, &proposed, &wishes.guarded));
        }
        for made in [&mut edits.moves, &mut edits.references] {
            made.retain(|site| !edits.unproved.contains_key(site));
        }
        edits
    }

    /// The copies that no use follows, and those that one follows only on paths that the checker shows to be impossible.
    fn movable(&self, id: FunctionId, flow: &Flow, choices: &[Choice]) -> BTreeSet<SiteId> {
        let ops = || self.analysis.program.function(id).ops.iter().map(|(op, _)| op);
        let (mut sites, mut kept) = (BTreeSet::new(), BTreeSet::new());
        for site in ops().filter_map(|op| if let Op::Copy { site, .. } = op { *site } else { None }) {
            match flow.sites[site.index()].map(|own| (choices[own.index()], &flow.graph.site(own).pinned)) {
                Some((Choice::Move, _)) => sites.insert(site),
                Some((Choice::Kept(_), None)) => kept.insert(site),
                _ => continue,
            };
        }
        let has_conditions = || ops().any(|op| matches!(op, Op::Fact(it) if matches!(**it, Fact::Holds(..))));
        if let Some(checker) = self.checker.filter(|_| !kept.is_empty() && has_conditions()) {
            for (refused, _) in checker.refusals(id, &Vec::from_iter(&sites | &kept), &[]) {
                kept.remove(&refused);
            }
            sites.extend(kept);
        }
        sites
    }
}

fn with_needs_met(function: &Function, moves: BTreeSet<SiteId>) -> BTreeSet<SiteId> {
    let is_met = |site: &&SiteId| function.sites[site.index()].needs.iter().all(|need| moves.contains(need));
    let met = BTreeSet::from_iter(moves.iter().filter(is_met).copied());
    if met.len() == moves.len() { met } else { with_needs_met(function, met) }
}
