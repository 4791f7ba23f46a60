//! What a solved program allows in one of its functions.

use std::collections::BTreeMap;

use sysm_facts::{FunctionId, Op, Seals, SiteId};

use crate::aliases;
use crate::analysis::Analysis;
use crate::flow::{self, Flow};
use crate::moves::named_place;
use crate::obstacle::Obstacle;
use crate::solved::Solved;

pub struct Proposal<'a> {
    /// Its flow graph, with every use through a pointer spelled out.
    pub flow: Flow,
    solved: Option<Solved<'a>>,
    seals: &'a Seals,
}

impl<'a> Proposal<'a> {
    pub fn of(Analysis { program, certificate, derived, .. }: &'a Analysis<'_>, id: FunctionId) -> Self {
        let solved = Solved::of(program, certificate, id);
        let flow = solved.as_ref().map_or_else(|| Flow::too_large(program.function(id)), |it| flow::emit(derived, it));
        Proposal { flow, solved, seals: &derived.seals }
    }

    /// For each reference, the moves that it is better than: those that its site names, and those that would take some
    /// unnamed part of its copy.
    pub fn replaced(&self) -> BTreeMap<SiteId, Vec<SiteId>> {
        let Some(solved @ Solved { function, solution, .. }) = &self.solved else { return BTreeMap::new() };
        let ops = || function.ops.iter().map(|(op, _)| op);
        let parts = Vec::from_iter(ops().filter_map(|op| match *op {
            Op::Copy { from, site: Some(site), .. } if named_place(solved, from).is_none() => Some((site, from)),
            _ => None,
        }));
        let of_reference = |op: &Op| {
            let Op::Alias { site, variable, .. } = *op else { return None };
            let own = parts.iter().filter(|&&(_, from)| solution.objects(solution.at(from)).any(|it| it == variable));
            let named = function.sites[site.index()].replaces.iter().copied();
            Some((site, Vec::from_iter(named.chain(own.map(|&(part, _)| part)))))
        };
        ops().filter_map(of_reference).filter(|(_, moves)| !moves.is_empty()).collect()
    }

    /// For each site that might make a reference, but the `skipped` ones, what stands in its way if `moves` are made.
    /// The sources of the `guarded` ones are known not to change.
    pub fn aliases(&self, moves: &[SiteId], skipped: &[SiteId], guarded: &[SiteId]) -> Vec<(SiteId, Option<Obstacle>)> {
        self.solved
            .as_ref()
            .map(|solved| aliases::check((solved, self.seals), moves, skipped, guarded))
            .unwrap_or_default()
    }
}
