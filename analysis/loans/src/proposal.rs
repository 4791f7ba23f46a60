//! What a solved program allows in one of its functions.

use sysm_facts::{FunctionId, Seals, SiteId};

use crate::aliases;
use crate::analysis::Analysis;
use crate::flow::{self, Flow};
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

    /// For each site that might make a reference, but the `skipped` ones, what stands in its way if `moves` are made.
    /// The sources of the `guarded` ones are known not to change.
    pub fn aliases(&self, moves: &[SiteId], skipped: &[SiteId], guarded: &[SiteId]) -> Vec<(SiteId, Option<Obstacle>)> {
        self.solved
            .as_ref()
            .map(|solved| aliases::check((solved, self.seals), moves, skipped, guarded))
            .unwrap_or_default()
    }
}
