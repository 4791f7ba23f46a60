//! Iterates a data-flow pass to its fixed point.
//!
//! Blocks are swept in the order of the text, so whatever only a later sweep finds was carried round
//! a loop. The head of a loop is run out of turn, to link the loop's block with what follows the loop;
//! otherwise each level of nesting would cost another sweep.

use sysm_base::flow::Graph;

use crate::cell_map::{CellMap, CellMaps};

/// A longer loop head is not run out of turn, since each `continue` could run it again.
const LONGEST_EAGER_HEAD: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Direction {
    Forward,
    Backward,
}

/// The set of cells at one point of a pass.
pub(crate) struct Cells {
    maps: CellMaps,
    current: CellMap,
    /// Whether this block has been met before, so that anything new came round a loop.
    pub carried: bool,
}

impl Cells {
    pub fn new(graph: &Graph, initial: CellMap) -> Self {
        Cells { maps: CellMaps::new(graph.places().len()), current: initial, carried: false }
    }

    pub fn insert(&mut self, cells: std::ops::Range<u32>, witness: usize) {
        self.maps.assign(&mut self.current, cells, CellMap::all(witness));
    }

    pub fn remove(&mut self, cells: std::ops::Range<u32>) {
        self.maps.assign(&mut self.current, cells, CellMap::EMPTY);
    }

    /// The first run of members among `cells` that share a witness, and that witness.
    pub fn first(&self, cells: std::ops::Range<u32>) -> Option<(std::ops::Range<u32>, usize)> {
        self.maps.first(self.current, cells)
    }
}

/// Calls `step` with each reachable operation, as often as the set that reaches it grows.
/// A forward pass starts from the members of `state`.
pub(crate) fn sweep(graph: &Graph, direction: Direction, mut state: Cells, mut step: impl FnMut(usize, &mut Cells)) {
    let blocks = graph.block_count();
    let mut incoming = vec![CellMap::EMPTY; blocks];
    incoming[0] = state.maps.union(CellMap::EMPTY, state.current);
    let mut stale: Vec<bool> = (0..blocks).map(|block| graph.is_reachable(block)).collect();
    let in_order = |turn: usize| if direction == Direction::Forward { turn } else { blocks - 1 - turn };
    let is_short_head = |block| {
        graph.block_ops(block).len() <= LONGEST_EAGER_HEAD && graph.predecessors(block).any(|from| from >= block)
    };
    let eager: Vec<bool> = (0..blocks).map(is_short_head).collect();
    let (mut resume, mut is_first_sweep, mut due) = (0, true, Vec::new());
    while resume < blocks {
        for turn in std::mem::replace(&mut resume, blocks)..blocks {
            due.push(in_order(turn));
            while let Some(block) = due.pop() {
                if !std::mem::take(&mut stale[block]) {
                    continue;
                }
                state.current = incoming[block];
                state.carried = !is_first_sweep || in_order(block) < turn;
                match direction {
                    Direction::Forward => graph.block_ops(block).for_each(|op| step(op, &mut state)),
                    Direction::Backward => graph.block_ops(block).rev().for_each(|op| step(op, &mut state)),
                }
                let pass_on = |next: usize| {
                    let grown = state.maps.union(incoming[next], state.current);
                    if std::mem::replace(&mut incoming[next], grown) == grown {
                        return;
                    }
                    stale[next] = true;
                    if eager[next] && next < block {
                        due.push(next);
                    } else if in_order(next) <= turn {
                        resume = resume.min(in_order(next));
                    }
                };
                match direction {
                    Direction::Forward => graph.successors(block).for_each(pass_on),
                    Direction::Backward => graph.predecessors(block).for_each(pass_on),
                }
            }
        }
        is_first_sweep = false;
    }
}
