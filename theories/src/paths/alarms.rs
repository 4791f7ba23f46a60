//! The question for the moves that a flow graph already has.

use std::collections::{BTreeMap, BTreeSet};

use sysm_base::flow::{Bid, Effect, Graph, Op, PlaceId};

use super::graph::{Action, Paths};

/// Those of the operations `demands` that a run can reach from a move with the hole still there, given the graph's
/// facts. One that z3 can't decide within its budget is left out.
pub fn possible_demands(graph: &Graph, demands: impl IntoIterator<Item = usize>) -> BTreeSet<usize> {
    let mut by_place = BTreeMap::<PlaceId, BTreeSet<usize>>::new();
    for demand in demands {
        by_place.entry(graph.ops()[demand].place).or_default().insert(demand);
    }
    let mut possible = BTreeSet::new();
    for (needed, demands) in by_place {
        let moves = graph.ops().iter().filter(|op| is_move(graph, op) && graph.places().overlap(op.place, needed));
        for moved in BTreeSet::from_iter(moves.map(|op| op.place)) {
            possible.extend(paths(graph, moved, needed, &demands).stale_uses());
        }
    }
    possible
}

fn is_move(graph: &Graph, op: &Op) -> bool {
    matches!(op.effect, Effect::Take(site) if graph.site(site).bid == Bid::Move)
}

fn paths<'g>(graph: &'g Graph, moved: PlaceId, needed: PlaceId, demands: &BTreeSet<usize>) -> Paths<'g> {
    let actions = |index: usize| {
        let op = &graph.ops()[index];
        let refills = || [moved, needed].iter().any(|&place| graph.places().contains(op.place, place));
        let effect = match op.effect {
            Effect::Fact(fact) => Some(Action::Know(&graph.facts()[fact as usize])),
            Effect::Supply | Effect::MaySupply if refills() => Some(Action::Revalidate),
            _ => (is_move(graph, op) && op.place == moved).then_some(Action::Invalidate),
        };
        demands.contains(&index).then_some(Action::Use(index)).into_iter().chain(effect)
    };
    let block = |block| (graph.block_ops(block).flat_map(actions).collect(), graph.successors(block).collect());
    Paths::new(&Vec::from_iter((0..graph.block_count()).map(block)))
}
