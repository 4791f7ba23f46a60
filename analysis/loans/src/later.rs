//! What may happen to a value after some operation.

use std::ops::Range;

use rustc_hash::FxHashSet;
use sysm_facts::Step;

use crate::solved::Solved;

/// An operation after `op` that may use the value in `place`.
pub(crate) fn use_after(solved: &Solved<'_>, op: usize, place: usize) -> Option<usize> {
    let solution = solved.solution;
    let is_use = |_, step: Step| match step {
        Step::Read { at, .. } | Step::Copy { from: at, .. } | Step::Refill { at, .. } => {
            solved.meets(solution.at(at), place)
        }
        _ => false,
    };
    reaches_before_refill(solved, op, place, &is_use)
}

/// An operation after `op` that may look at the value in `place`, by another name too if that `is_exposed`.
pub(crate) fn look_after(solved: &Solved<'_>, op: usize, place: usize, is_exposed: bool) -> Option<usize> {
    let Solved { program, function, solution, .. } = solved;
    let may_alias =
        |at| solution.at(at).iter().any(|other| solution.may_alias(program, function, place, other.place()));
    let looks = |_, step: Step| match step {
        Step::Read { need, .. } if need.only_keeps_alive() => false,
        Step::Read { at, .. } | Step::Copy { from: at, .. } => {
            solved.meets(solution.at(at), place) || (is_exposed && may_alias(at))
        }
        Step::Refill { at, .. } => solved.meets(solution.at(at), place),
        _ => false,
    };
    reaches_before_refill(solved, op, place, &looks)
}

/// An operation with a step that `picks` accepts, and that may run after `op` and before `place` is refilled or ends.
pub(crate) fn reaches_before_refill(
    solved: &Solved<'_>,
    op: usize,
    place: usize,
    picks: &dyn Fn(usize, Step) -> bool,
) -> Option<usize> {
    let Solved { function, solution, expanded, .. } = solved;
    let replaces = |step: Step| {
        if let Step::End { at } = step {
            return solution.at(at).only().is_some_and(|only| solution.object(only) == solution.places()[place].object);
        }
        let Step::Refill { at, ty } = step else { return false };
        solution.refilled(function, at, ty).is_some_and(|refilled| solution.ancestry(place).any(|it| it == refilled))
    };
    let steps =
        |ops: Range<u32>| ops.flat_map(|op| expanded.of_op(op as usize).iter().map(move |&step| (op as usize, step)));
    let op = op as u32;
    let siblings = function.unordered.iter().filter(|(bounds, _)| (bounds[0]..bounds[bounds.len() - 1]).contains(&op));
    let earlier = siblings.map(|(bounds, _)| bounds[0]..bounds[bounds.partition_point(|&bound| bound <= op) - 1]);
    if let Some((found, _)) = earlier.flat_map(steps).find(|&(op, step)| picks(op, step)) {
        return Some(found);
    }
    let first = function.blocks.partition_point(|block| block.ops.end <= op);
    let (mut pending, mut seen) = (vec![(first, op + 1)], FxHashSet::default());
    while let Some((block, start)) = pending.pop() {
        let block = &function.blocks[block];
        match steps(start..block.ops.end).find(|&(op, step)| replaces(step) || picks(op, step)) {
            Some((_, step)) if replaces(step) => {}
            Some((found, _)) => return Some(found),
            None => {
                let next = block.successors.iter().map(|&next| next as usize).filter(|&next| seen.insert(next));
                pending.extend(next.map(|next| (next, function.blocks[next].ops.start)));
            }
        }
    }
    None
}
