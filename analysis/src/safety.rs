//! The forward pass: partition-safety.

use std::collections::BTreeMap;

use sysm_base::flow::{Effect, Graph, Need};

use crate::cell_map::{CellMap, ENTRY};
use crate::effects::{consumes, demanded, refilled};
use crate::sweep::{Cells, Direction, sweep};

/// A demand that some path doesn't supply. Operations are indices in [`Graph::ops`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Violation {
    /// The operation that demands.
    pub demand: usize,
    /// The move, null or severing that made the hole, or `demand` itself for a misused alias. `None` where the place was never assigned.
    pub cause: Option<usize>,
    /// Whether the hole gets there only by going round a loop.
    pub from_previous_round: bool,
    /// Whether some other path does supply it.
    pub on_some_paths_only: bool,
    /// A write that supplies it on such a path, unless the market does.
    pub other_supply: Option<usize>,
    cell: u32,
}

/// Every demand of `graph` that a hole can reach, in order. The body is partition-safe if there are none.
pub fn violations(graph: &Graph) -> Vec<Violation> {
    let places = graph.places();
    let mut found = BTreeMap::new();
    let mut holes = Cells::new(graph, CellMap::all(ENTRY));
    graph.supplied().iter().for_each(|&place| holes.remove(places.cells(place)));
    sweep(graph, Direction::Forward, holes, |index, holes| {
        let op = &graph.ops()[index];
        let violation = |cause, from_previous_round, cell| Violation {
            demand: index,
            cause,
            from_previous_round,
            on_some_paths_only: false,
            other_supply: None,
            cell,
        };
        let mut blame = index;
        let mut unchecked = demanded(graph, op)
            .filter(|_| !matches!(op.effect, Effect::Demand(need) if !need.is_certain()))
            .unwrap_or_default();
        while let Some((run, witness)) = holes.first(unchecked.clone()) {
            let cause = (witness != ENTRY).then_some(witness);
            // A closure is demanded once for all its captures, and each hole in it is a separate violation.
            let is_exit = op.effect == Effect::Demand(Need::Closure);
            found.entry((index, cause.filter(|_| is_exit))).or_insert(violation(cause, holes.carried, run.start));
            // Moving what is already a hole keeps the blame on whatever made that hole.
            if cause.is_none_or(|cause| places.contains(graph.ops()[cause].place, op.place)) {
                blame = witness;
            }
            unchecked.start = if is_exit { run.end } else { unchecked.end };
        }
        if op.effect == Effect::Misuse {
            found.entry((index, None)).or_insert(violation(Some(index), false, places.cells(op.place).start));
        }
        // An alias that is a hole already was severed by something earlier.
        if matches!(op.effect, Effect::Sever | Effect::SeverIfMoved(_)) {
            let witness = holes.first(places.cells(op.place)).map(|(_, witness)| witness);
            blame = witness.filter(|&witness| witness != ENTRY).unwrap_or(index);
        }
        if consumes(graph, op) {
            holes.insert(places.cells(op.place), blame);
        } else if let Some(cells) = refilled(graph, op) {
            holes.remove(cells);
        }
    });
    let mut violations: Vec<_> = found.into_values().collect();
    if !violations.is_empty() {
        find_other_paths(graph, &mut violations);
    }
    violations
}

/// Follows values as `violations` follows holes, so that a message can say whether the fault is certain.
fn find_other_paths(graph: &Graph, violations: &mut [Violation]) {
    let places = graph.places();
    let mut values = Cells::new(graph, CellMap::EMPTY);
    graph.supplied().iter().for_each(|&place| values.insert(places.cells(place), ENTRY));
    sweep(graph, Direction::Forward, values, |index, values| {
        let first = violations.partition_point(|violation| violation.demand < index);
        for violation in violations[first..].iter_mut().take_while(|violation| violation.demand == index) {
            if !violation.on_some_paths_only
                && let Some((_, supply)) = values.first(violation.cell..violation.cell + 1)
            {
                violation.on_some_paths_only = true;
                violation.other_supply = (supply != ENTRY).then_some(supply);
            }
        }
        let op = &graph.ops()[index];
        if consumes(graph, op) {
            values.remove(places.cells(op.place));
        } else if let Some(cells) = refilled(graph, op) {
            values.insert(cells, index);
        }
    });
}
