//! Pointers into the target of a copy assignment. A copy may reuse the target's buffer, and a move never does.

use std::ops::Range;

use rustc_hash::FxHashSet;
use sysm_base::Reason;
use sysm_facts::{Function, Location, Object, Op, Path, Pointer, Step, Storage};

use crate::obstacle::Obstacle;
use crate::solved::Solved;

/// A use, after the copy at `op`, of a pointer that was taken into its target before it. For a container, the target may
/// also be an element of another.
pub(crate) fn use_of_old_target(solved: &Solved<'_>, op: usize, to: Pointer, is_container: bool) -> Option<Obstacle> {
    let Solved { function, solution, .. } = solved;
    let is_named = |target: &Location| {
        (target.is_exact() || is_container) && function.storage(solution.object(*target)) != Storage::Temporary
    };
    let search = Search { solved, op, target: solution.at(to).only().filter(is_named)? };
    let found = search.in_the_rest_of_the_function().or_else(|| search.in_the_next_round())?;
    Some(Obstacle::new(Reason::TargetInUse, vec![function.ops[found].1]))
}

struct Search<'s, 'p> {
    solved: &'s Solved<'p>,
    op: usize,
    target: Location,
}

impl Search<'_, '_> {
    fn in_the_rest_of_the_function(&self) -> Option<usize> {
        self.first_use(0..self.op, self.holders(0..self.op), self.op + 1..self.solved.function.ops.len())
    }

    /// A variable that is first named inside the loop is made afresh in each round, so it carries no pointer over.
    fn in_the_next_round(&self) -> Option<usize> {
        let function = self.solved.function;
        let repeated = loop_around(function, self.op)?;
        let mut holders = self.holders(0..repeated.end);
        let before = &function.ops[..repeated.start];
        holders
            .retain(|holder| before.iter().any(|(op, _)| matches!(op, Op::Borrow { object, .. } if object == holder)));
        self.first_use(0..repeated.start, holders, repeated)
    }

    fn leads_into_target(&self, pointer: Pointer) -> bool {
        let solution = &self.solved.solution;
        let is_part =
            |part: Location| !part.is_exact() && solution.ancestry(part.place()).any(|at| at == self.target.place());
        solution.at(pointer).iter().any(is_part)
    }

    /// The local variables in which `ops` store a pointer into the target.
    fn holders(&self, ops: Range<usize>) -> Vec<Object> {
        let Solved { function, solution, expanded, .. } = self.solved;
        let mut holders = Vec::new();
        for &step in expanded.of_ops(ops.start as u32..ops.end as u32) {
            if let Step::Store { at, value } = step
                && self.leads_into_target(value)
            {
                holders.extend(solution.objects(solution.at(at)));
            }
        }
        holders.retain(|&holder| function.storage(holder) == Storage::Local);
        holders
    }

    /// The first of `later` that reads the target through a pointer from `earlier` or from one of `holders`.
    fn first_use(&self, earlier: Range<usize>, mut holders: Vec<Object>, later: Range<usize>) -> Option<usize> {
        let Solved { function, solution, expanded, .. } = self.solved;
        let mut stale = vec![false; expanded.pointers];
        for &step in expanded.of_ops(earlier.start as u32..earlier.end as u32) {
            if let Step::Flow { into, .. } | Step::Load { into, .. } = step {
                stale[into.index()] = self.leads_into_target(into);
            }
        }
        for op in later {
            for &step in expanded.of_op(op) {
                let is_held = |from: Pointer| solution.objects(solution.at(from)).any(|it| holders.contains(&it));
                match step {
                    Step::Load { into, from } | Step::Flow { into, from, path: Path::Reach } if is_held(from) => {
                        stale[into.index()] = true
                    }
                    Step::Flow { into, from, .. } => stale[into.index()] |= stale[from.index()],
                    Step::Store { at, value }
                        if stale[value.index()] && self.leads_into_target(value) && !self.is_part_of_the_copy(op) =>
                    {
                        let is_local = |&holder: &Object| function.storage(holder) == Storage::Local;
                        holders.extend(solution.objects(solution.at(at)).filter(is_local));
                    }
                    Step::Read { at, .. }
                        if stale[at.index()] && self.leads_into_target(at) && !self.is_part_of_the_copy(op) =>
                    {
                        return Some(op);
                    }
                    _ => {}
                }
            }
        }
        None
    }

    fn is_part_of_the_copy(&self, other: usize) -> bool {
        let function = self.solved.function;
        function.statement_number(self.op) == function.statement_number(other)
            && !matches!(function.ops[other].0, Op::Unknown { .. })
    }
}

/// The operations from the earliest that can run after `op` to the last that jumps back to it or before it.
fn loop_around(function: &Function, op: usize) -> Option<Range<usize>> {
    let own = function.blocks.partition_point(|block| block.ops.end as usize <= op);
    let (mut pending, mut seen) = (vec![own], FxHashSet::default());
    let (mut first, mut last) = (usize::MAX, own);
    while let Some(block) = pending.pop() {
        for next in function.blocks[block].successors.iter().map(|&next| next as usize) {
            if next <= own {
                (first, last) = (first.min(next), last.max(block));
            }
            if seen.insert(next) {
                pending.push(next);
            }
        }
    }
    Some(function.blocks.get(first)?.ops.start as usize..function.blocks[last].ops.end as usize)
}
