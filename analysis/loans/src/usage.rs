//! What a function is seen to read, write and take of its arguments. This finds uses after a move, and allows no edit.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use sysm_facts::{Field, Hint, Invoker, Need, Op, Passing, Pointer, Program, Step, Symbol, Table, Target};

use crate::solved::Solved;

/// Fields, each within the one before.
pub(crate) type FieldPath = Vec<Field>;

/// Paths stop at this depth, so that recursion ends.
const LONGEST_PATH: usize = 4;

/// What a function does with the object of one argument.
#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub(crate) struct Usage {
    /// The parts that it needs before it has written them, each with the type that it needs.
    pub reads: Vec<(FieldPath, Symbol)>,
    /// The parts that it moves from and doesn't refill.
    pub takes: Vec<FieldPath>,
    /// Those of them that it gives a value first, so that it doesn't need the one they had.
    pub renews: Vec<FieldPath>,
    pub writes: bool,
    /// It may return without taking anything.
    pub may_decline: bool,
    /// It may throw before it has taken anything.
    pub may_throw_first: bool,
    /// The argument is a function object, and it may call that more than once.
    pub is_called_again: bool,
}

#[derive(Debug)]
pub(crate) struct Usages(pub Table<Symbol, BTreeMap<usize, Usage>>);

impl Usages {
    pub fn of_body(&self, solved: &Solved<'_>) -> BTreeMap<usize, Usage> {
        Reader::read(self, solved)
    }

    /// `None` if what a call of `key` runs isn't one known body.
    pub fn get(&self, program: &Program, key: Symbol) -> Option<&BTreeMap<usize, Usage>> {
        self.0.get(&program.summarised_by(key)?)
    }

    /// Whether `invoker` may call its function object more than once.
    pub fn is_repeated(&self, program: &Program, invoker: Invoker) -> bool {
        let Invoker::Callee(key, slot) = invoker else { return invoker == Invoker::Often };
        self.get(program, key).and_then(|usages| usages.get(&slot.into())).is_some_and(|usage| usage.is_called_again)
    }
}

struct Reader<'a> {
    solved: &'a Solved<'a>,
    usages: BTreeMap<usize, Usage>,
    /// The operation being read.
    op: usize,
    /// The slot and the path of each part that is written, and the first operation that does so.
    written: Vec<(usize, FieldPath, usize)>,
    /// The slots and the operations of the moves.
    taken_at: Vec<(usize, usize)>,
    /// The slots and the operations of the calls of function objects.
    invoked_at: Vec<(usize, usize)>,
}

fn overlap(one: &FieldPath, other: &FieldPath) -> bool {
    one.iter().zip(other).all(|(one, other)| one.symbol == other.symbol)
}

impl<'a> Reader<'a> {
    fn read(known: &Usages, solved: &'a Solved<'a>) -> BTreeMap<usize, Usage> {
        let (usages, written, taken_at, invoked_at) = Default::default();
        let mut reader = Reader { solved, usages, op: 0, written, taken_at, invoked_at };
        for (index, (op, _)) in solved.function.ops.iter().enumerate() {
            let mut taken = Vec::new();
            reader.op = index;
            match op {
                &Op::Read { at, need: Need::Certain(ty) } => reader.need(at, &[], ty),
                &Op::Copy { from, .. } => reader.need(from, &[], Symbol::ANY),
                &Op::Hint(Hint::Taken { at, .. }) => reader.take(at, &[], false),
                &Op::Hint(Hint::Invokes { at, invoker }) => reader.invoke(known, at, invoker),
                Op::Call(call) => {
                    let callee = known.get(solved.program, call.callee);
                    for (slot, argument) in call.given().filter(|(_, argument)| argument.name.is_some()) {
                        let usage = callee.and_then(|usages| usages.get(&slot.into()));
                        for (path, ty) in usage.iter().flat_map(|usage| &usage.reads) {
                            reader.need(argument.at, path, *ty);
                        }
                        if argument.cast.is_some() && argument.passing == Passing::Offered {
                            if callee.is_none() {
                                taken.push((argument.at, FieldPath::new(), false));
                            } else if let Some(usage) = usage {
                                taken.extend(
                                    usage.takes.iter().map(|path| (argument.at, path.clone(), usage.may_throw_first)),
                                );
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
            for (at, path, may_throw_first) in taken {
                reader.take(at, &path, may_throw_first);
            }
        }
        for (&slot, usage) in &mut reader.usages {
            let own = |all: &[(usize, usize)]| Vec::from_iter(all.iter().filter(|it| it.0 == slot).map(|it| it.1));
            let (takes, calls) = (own(&reader.taken_at), own(&reader.invoked_at));
            if !takes.is_empty() {
                let (ops, returns) = reachable(solved, 0, &takes);
                usage.may_decline = returns;
                usage.may_throw_first |= ops.into_iter().any(|op| may_throw(solved, op));
            }
            usage.is_called_again |=
                calls.iter().any(|&call| reachable(solved, call + 1, &[]).0.iter().any(|op| calls.contains(op)));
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
        let is_written = self.written.iter().any(|(other, written, _)| *other == slot && overlap(written, &path));
        if !is_written && reads.iter().all(|(known, _)| *known != path) {
            reads.push((path, ty));
        }
    }

    fn take(&mut self, at: Pointer, below: &[Field], may_throw_first: bool) {
        let Some((slot, path)) = self.exactly(at, below) else { return };
        self.taken_at.push((slot, self.op));
        let usage = self.usages.entry(slot).or_default();
        usage.may_throw_first |= may_throw_first;
        // The move itself counts as a write, so only an earlier statement can have refilled the part.
        let statement = self.solved.function.statements.iter().rfind(|&&(first, _)| first as usize <= self.op);
        let is_refill = |(other, written, op): &(usize, FieldPath, usize)| {
            *other == slot && overlap(written, &path) && statement.is_some_and(|&(first, _)| *op < first as usize)
        };
        if self.written.iter().any(is_refill) && usage.reads.iter().all(|(read, _)| !overlap(read, &path)) {
            usage.renews.push(path.clone());
        }
        if !usage.takes.contains(&path) {
            usage.takes.push(path);
        }
    }

    fn invoke(&mut self, known: &Usages, at: Pointer, invoker: Invoker) {
        let Some((slot, _)) = self.exactly(at, &[]) else { return };
        self.usages.entry(slot).or_default().is_called_again |= known.is_repeated(self.solved.program, invoker);
        if invoker == Invoker::Once {
            self.invoked_at.push((slot, self.op));
        }
    }

    fn write(&mut self, at: Pointer) {
        for location in self.solved.solution.at(at).iter() {
            let Some((slot, path)) = self.path_of(location.place()) else { continue };
            let usage = self.usages.entry(slot).or_default();
            usage.writes = true;
            usage.takes.retain(|taken| !overlap(taken, &path));
            if self.written.iter().all(|(other, written, _)| (*other, written) != (slot, &path)) {
                self.written.push((slot, path, self.op));
            }
        }
    }
}

/// The operations on the paths that start at `first` and stop short of `stops`, and whether one of those paths returns.
fn reachable(Solved { function, .. }: &Solved<'_>, first: usize, stops: &[usize]) -> (Vec<usize>, bool) {
    let start = function.blocks.partition_point(|block| (block.ops.end as usize) < first);
    let (mut pending, mut seen) = (vec![(start, first)], FxHashSet::default());
    let (mut ops, mut returns) = (Vec::new(), false);
    while let Some((block, first)) = pending.pop() {
        let block = &function.blocks[block];
        let stop = (first..block.ops.end as usize).find(|op| stops.contains(op));
        ops.extend(first..stop.unwrap_or(block.ops.end as usize));
        if stop.is_none() {
            let throws =
                function.ops[first..block.ops.end as usize].iter().any(|(op, _)| *op == Op::Hint(Hint::Throws));
            returns |= block.successors.is_empty() && !throws;
            let next = block.successors.iter().map(|&next| next as usize).filter(|&next| seen.insert(next));
            pending.extend(next.map(|next| (next, function.blocks[next].ops.start as usize)));
        }
    }
    (ops, returns)
}

/// Whether the operation is a `throw`, or a call of something other than a modelled library.
fn may_throw(Solved { program, function, .. }: &Solved<'_>, op: usize) -> bool {
    match &function.ops[op].0 {
        Op::Call(call) => !matches!(program.callee(call.callee).map(|it| &it.target), Some(Target::Modelled(_))),
        op => *op == Op::Hint(Hint::Throws),
    }
}
