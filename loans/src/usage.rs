//! What a function is seen to read, write and take of its arguments. This finds uses after a move, and allows no edit.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_facts::{Certificate, Field, FunctionId, Hint, Need, Op, Passing, Pointer, Program, Step, Symbol};

use crate::Solved;
use crate::link::CallGraph;

/// Fields, each within the one before.
pub(crate) type FieldPath = Vec<Field>;

/// Paths stop at this depth, so that recursion ends.
const LONGEST_PATH: usize = 4;

/// What a function does with the object of one argument.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Usage {
    /// The parts that it needs before it has written them, each with the type that it needs.
    pub reads: Vec<(FieldPath, Symbol)>,
    /// The parts that it moves from and doesn't refill.
    pub takes: Vec<FieldPath>,
    pub writes: bool,
    /// Some path through it takes nothing.
    pub may_decline: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Usages(FxHashMap<Symbol, BTreeMap<usize, Usage>>);

impl Usages {
    pub fn extend(&mut self, program: &Program, certificate: &Certificate, call_graph: &CallGraph, ids: &[FunctionId]) {
        let visit = |known: &Usages, id: FunctionId| {
            let is_only_body = program.bodies(program.function(id).symbol) == [id];
            if !is_only_body {
                return None;
            }
            Solved::of(program, certificate, id).map(|solved| Reader::read(known, &solved))
        };
        // A recursive call sees what was found first, which is enough for an alarm.
        call_graph.run_to_fixpoint(program, ids, self, visit, |usages, id, found| {
            usages.0.extend(found.map(|found| (program.function(id).symbol, found)));
            false
        });
    }

    /// `None` if what a call of `key` runs isn't one known body.
    pub fn get(&self, program: &Program, key: Symbol) -> Option<&BTreeMap<usize, Usage>> {
        self.0.get(&program.summarised_by(key)?)
    }
}

struct Reader<'a> {
    solved: &'a Solved<'a>,
    usages: BTreeMap<usize, Usage>,
    written: Vec<(usize, FieldPath)>,
    /// The slots and the operations of the moves.
    taken_at: Vec<(usize, usize)>,
}

fn overlap(one: &FieldPath, other: &FieldPath) -> bool {
    one.iter().zip(other).all(|(one, other)| one.symbol == other.symbol)
}

impl<'a> Reader<'a> {
    fn read(known: &Usages, solved: &'a Solved<'a>) -> BTreeMap<usize, Usage> {
        let mut reader = Reader { solved, usages: BTreeMap::new(), written: Vec::new(), taken_at: Vec::new() };
        for (index, (op, _)) in solved.function.ops.iter().enumerate() {
            let mut taken = Vec::new();
            match op {
                &Op::Read { at, need: Need::Certain(ty) } => reader.need(at, &[], ty),
                &Op::Copy { from, .. } => reader.need(from, &[], Symbol::ANY),
                &Op::Hint(Hint::Taken { at, .. }) => reader.take(index, at, &[]),
                Op::Call(call) => {
                    let callee = known.get(solved.program, call.callee);
                    for (slot, argument) in call.given().filter(|(_, argument)| argument.name.is_some()) {
                        let usage = callee.and_then(|usages| usages.get(&slot.into()));
                        for (path, ty) in usage.iter().flat_map(|usage| &usage.reads) {
                            reader.need(argument.at, path, *ty);
                        }
                        if argument.cast.is_some() && argument.passing == Passing::Offered {
                            if callee.is_none() {
                                taken.push((argument.at, FieldPath::new()));
                            } else if let Some(usage) = usage {
                                taken.extend(usage.takes.iter().map(|path| (argument.at, path.clone())));
                            }
                        }
                    }
                }
                _ => {}
            }
            if !matches!(op, Op::Move { .. } | Op::Destroy { .. }) {
                for &step in solved.expanded.of_op(index) {
                    if let Step::Change { at, .. } | Step::Refill { at, .. } = step {
                        reader.write(at);
                    }
                }
            }
            for (at, path) in taken {
                reader.take(index, at, &path);
            }
        }
        for (&slot, usage) in &mut reader.usages {
            let takes: Vec<usize> =
                reader.taken_at.iter().filter(|taken| taken.0 == slot).map(|taken| taken.1).collect();
            usage.may_decline = !takes.is_empty() && can_end_without(solved, &takes);
        }
        reader.usages
    }

    /// The slot and the path of `place`, if it is an argument's object or lies in one.
    fn path_of(&self, place: usize) -> Option<(usize, FieldPath)> {
        let Solved { function, solution, .. } = self.solved;
        let fields = solution.ancestry(place).filter_map(|place| solution.places()[place].parent);
        let mut path: FieldPath = fields.map(|(_, field)| function.fields[field.index()].clone()).collect();
        path.reverse();
        Some((function.slot_of(solution.places()[place].object)?, path))
    }

    fn exactly(&self, at: Pointer, below: &[Field]) -> Option<(usize, FieldPath)> {
        let (slot, mut path) =
            self.path_of(self.solved.solution.at(at).only().filter(|only| only.is_exact())?.place())?;
        path.extend_from_slice(below);
        (path.len() <= LONGEST_PATH).then_some((slot, path))
    }

    fn need(&mut self, at: Pointer, below: &[Field], ty: Symbol) {
        let Some((slot, path)) = self.exactly(at, below) else { return };
        let reads = &mut self.usages.entry(slot).or_default().reads;
        let is_written = self.written.iter().any(|(other, written)| *other == slot && overlap(written, &path));
        if !is_written && reads.iter().all(|(known, _)| *known != path) {
            reads.push((path, ty));
        }
    }

    fn take(&mut self, op: usize, at: Pointer, below: &[Field]) {
        let Some((slot, path)) = self.exactly(at, below) else { return };
        self.taken_at.push((slot, op));
        let takes = &mut self.usages.entry(slot).or_default().takes;
        if !takes.contains(&path) {
            takes.push(path);
        }
    }

    fn write(&mut self, at: Pointer) {
        for location in self.solved.solution.at(at).iter() {
            let Some((slot, path)) = self.path_of(location.place()) else { continue };
            let usage = self.usages.entry(slot).or_default();
            usage.writes = true;
            usage.takes.retain(|taken| !overlap(taken, &path));
            if !self.written.contains(&(slot, path.clone())) {
                self.written.push((slot, path));
            }
        }
    }
}

/// Whether some path reaches the end without any of these operations.
fn can_end_without(solved: &Solved<'_>, ops: &[usize]) -> bool {
    let (mut pending, mut seen) = (vec![0], FxHashSet::default());
    while let Some(block) = pending.pop().map(|block: u32| &solved.function.blocks[block as usize]) {
        if ops.iter().all(|&op| !block.ops.contains(&(op as u32))) {
            if block.successors.is_empty() {
                return true;
            }
            pending.extend(block.successors.iter().filter(|&&next| seen.insert(next)));
        }
    }
    false
}
