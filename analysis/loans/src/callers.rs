//! The parameters that a function owns only in name, since some caller can still reach the argument.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_facts::{
    Argument, Certificate, Expanded, FunctionId, Need, Object, Op, Passing, Program, Step, Storage, Symbol,
};

use crate::Solved;
use crate::exposure::Exposure;
use crate::solve::reach;

type Parameter = (Symbol, usize);

/// An argument that is passed on is traced back through at most this many callers.
const MOST_CALLERS: usize = 3;

/// Why each parameter is shared, as a graph from each cause to the parameters that it makes shared.
#[derive(Debug, Default)]
pub(crate) struct Sharing {
    dependents: FxHashMap<Cause, FxHashSet<Parameter>>,
    /// The shared ones whose argument is a variable that its caller goes on to use.
    pub reused: FxHashSet<Parameter>,
    /// The shared ones whose argument can be reached by a caller that was read.
    pub reached: FxHashSet<Parameter>,
}

/// What makes a parameter shared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Cause {
    /// Its argument is a variable that is used after the call.
    Reuse,
    /// Something may reach its argument.
    Reach,
    /// It has a caller that wasn't read.
    Unread,
    /// Its argument is this other parameter, if that is shared.
    Parameter(Parameter),
}

impl Sharing {
    /// Adds what the calls in these functions share to `certificate`. In a closed program, they have to be all.
    pub fn extend(&mut self, program: &Program, certificate: &mut Certificate, ids: &[FunctionId]) {
        let (mut wanted, mut rounds) = (FxHashSet::default(), 0);
        let (found, unexamined) = loop {
            let found: Vec<_> =
                ids.par_iter().flat_map_iter(|&id| conditions(program, certificate, &wanted, id)).collect();
            let causes =
                found.iter().filter_map(|&(cause, _)| if let Cause::Parameter(it) = cause { Some(it) } else { None });
            let unexamined =
                Vec::from_iter(causes.filter(|&cause| is_outside(program, cause) && !wanted.contains(&cause)));
            rounds += 1;
            if unexamined.is_empty() || rounds > MOST_CALLERS {
                break (found, unexamined);
            }
            wanted.extend(unexamined);
        };
        for (cause, parameter) in found {
            self.dependents.entry(cause).or_default().insert(parameter);
        }
        self.dependents.entry(Cause::Reach).or_default().extend(unexamined);
        let mut shared = self.shared_because_of(vec![Cause::Reuse, Cause::Reach, Cause::Unread]);
        wanted.retain(|parameter| !shared.contains(parameter));
        shared.retain(|&parameter| !is_outside(program, parameter));
        certificate.shared = shared;
        certificate.given_up = wanted;
        self.reused = self.shared_because_of(vec![Cause::Reuse]);
        self.reached = self.shared_because_of(vec![Cause::Reuse, Cause::Reach]);
    }

    fn shared_because_of(&self, mut pending: Vec<Cause>) -> FxHashSet<Parameter> {
        let mut found = FxHashSet::default();
        while let Some(cause) = pending.pop() {
            let next = self.dependents.get(&cause).into_iter().flatten().copied();
            pending.extend(next.filter(|&next| found.insert(next)).map(Cause::Parameter));
        }
        found
    }
}

fn is_outside(program: &Program, (symbol, slot): Parameter) -> bool {
    let storage = |&id: &FunctionId| Expanded::storage(program.function(id), Object::of_slot(slot)[0]);
    program.bodies(symbol).first().map(storage) == Some(Storage::Outside)
}

/// The parameters that the function's calls make shared, each with the cause.
fn conditions(
    program: &Program,
    certificate: &Certificate,
    wanted: &FxHashSet<Parameter>,
    id: FunctionId,
) -> Vec<(Cause, Parameter)> {
    let function = program.function(id);
    let is_shared = |&slot: &usize| {
        program.is_shared_with_unread_callers(function, slot)
            || (wanted.contains(&(function.symbol, slot)) && program.has_unread_callers(function))
    };
    let mut found =
        Vec::from_iter((0..function.slots).filter(is_shared).map(|slot| (Cause::Unread, (function.symbol, slot))));
    let mut handovers = Vec::new();
    for (index, (op, _)) in function.ops.iter().enumerate() {
        let Op::Call(call) = op else { continue };
        let Some(symbol) = program.callee(call.callee).and_then(|callee| callee.symbol()) else { continue };
        let given = call
            .given()
            .filter(|&(slot, argument)| is_handed_over(argument) || wanted.contains(&(symbol, slot.into())));
        handovers.extend(given.map(|(slot, argument)| (index, (symbol, slot as usize), argument)));
    }
    let solved = if handovers.is_empty() { None } else { Solved::of(program, certificate, id) };
    let exposure = solved.as_ref().map(Exposure::of);
    for (op, parameter, argument) in handovers {
        match solved.as_ref().zip(exposure.as_ref()) {
            Some((solved, exposure)) if !is_within_reach(solved, exposure, op, parameter.1, argument) => {
                let objects = solved.solution.objects(solved.solution.at(argument.at));
                let is_cause = |object: Object, slot: usize| {
                    function.slot_of(object) == Some(slot) || !is_outside(program, (function.symbol, slot))
                };
                for object in objects {
                    let own = parameters_within(solved, object).into_iter().filter(|&slot| is_cause(object, slot));
                    found.extend(own.map(|slot| (Cause::Parameter((function.symbol, slot)), parameter)));
                }
            }
            Some((solved, _)) if is_reused(solved, op, argument) => found.push((Cause::Reuse, parameter)),
            _ => found.push((Cause::Reach, parameter)),
        }
    }
    found
}

fn is_spelled_call(solved: &Solved<'_>, op: usize) -> bool {
    matches!(&solved.function.ops[op].0, Op::Call(call) if call.is_spelled)
}

fn is_handed_over(argument: &Argument) -> bool {
    matches!(argument.passing, Passing::Given | Passing::Offered)
}

/// The slots of the parameters that `object` is, or has taken over parts of.
pub(crate) fn parameters_within(solved: &Solved<'_>, object: Object) -> Vec<usize> {
    let Solved { function, solution, .. } = solved;
    let is_within = |&slot: &usize| {
        let parameter = Object::of_slot(slot)[0];
        let is_inherited = solution.objects(&solution.heirs[parameter.index()]).any(|heir| heir == object);
        parameter == object || is_inherited
    };
    (0..function.slots).filter(is_within).collect()
}

fn is_within_reach(solved: &Solved<'_>, exposure: &Exposure<'_>, op: usize, slot: usize, argument: &Argument) -> bool {
    let Solved { program, function, solution, expanded } = solved;
    let may_be_reached = solution.at(argument.at).iter().any(|location| {
        let object = solution.object(location);
        let overlaps = |other: sysm_facts::Location| solution.overlap(other.place(), location.place());
        let others = expanded.reaches(op).iter().enumerate().filter(|&(other, _)| other != slot);
        let is_dead = match Expanded::storage(function, object) {
            // A library may call back any number of times.
            _ if !is_handed_over(argument) && !is_spelled_call(solved, op) => false,
            Storage::Temporary if is_handed_over(argument) => {
                !is_spelled_call(solved, op) || !is_read_in_rest_of_statement(solved, op, object)
            }
            Storage::Outside if !program.is_closed || function.slot_of(object).is_none() => false,
            Storage::Local | Storage::Temporary | Storage::Given | Storage::Offered | Storage::Outside => {
                use_after(solved, op, location.place()).is_none()
            }
            _ => false,
        };
        !is_dead
            || exposure.escape(object).is_some()
            || others.filter_map(|(_, &reached)| reached).any(|reached| solution.at(reached).iter().any(overlaps))
            || reach(solution, &solution.holds[object.index()]).iter().any(overlaps)
    });
    may_be_reached && !solution.is_untouched((program, function), argument)
}

/// Most compilers keep an argument until the end of the statement, so a pointer to what was moved into it works there.
fn is_read_in_rest_of_statement(
    Solved { function, solution, expanded, .. }: &Solved<'_>,
    op: usize,
    argument: Object,
) -> bool {
    let next = function.statements.partition_point(|&(first, _)| first as usize <= op);
    let end = function.statements.get(next).map_or(function.ops.len() as u32, |&(first, _)| first);
    let reads = |step: &Step| match *step {
        Step::Read { at, need: Need::Possible | Need::Certain(_) } => {
            let mut objects = solution.objects(solution.at(at));
            objects.clone().any(|it| it == argument)
                && objects.any(|it| solution.objects(&solution.heirs[it.index()]).any(|heir| heir == argument))
        }
        _ => false,
    };
    expanded.of_ops(op as u32 + 1..end).iter().any(reads)
}

/// Whether the argument is one object, which outlasts the function or is read after the call for its value.
fn is_reused(solved: &Solved<'_>, op: usize, argument: &Argument) -> bool {
    let Solved { function, solution, .. } = solved;
    let Some(source) = solution.at(argument.at).only() else { return false };
    if !source.is_exact() || !is_spelled_call(solved, op) {
        return false;
    }
    let reads_it = |_, step: Step| match step {
        Step::Read { need, .. } if need.only_keeps_alive() => false,
        Step::Read { at, .. } | Step::Copy { from: at, .. } => {
            solution.at(at).iter().any(|location| solution.overlap(location.place(), source.place()))
        }
        _ => false,
    };
    Expanded::storage(function, solution.object(source)) == Storage::Outside
        || reaches_before_refill(solved, op, source.place(), &reads_it).is_some()
}

/// An operation after `op` that may use the value in `place`.
pub(crate) fn use_after(solved: &Solved<'_>, op: usize, place: usize) -> Option<usize> {
    let solution = solved.solution;
    let is_use = |_, step: Step| match step {
        Step::Read { at, .. } | Step::Copy { from: at, .. } | Step::Refill { at, .. } => {
            solution.at(at).iter().any(|location| solution.overlap(location.place(), place))
        }
        _ => false,
    };
    reaches_before_refill(solved, op, place, &is_use)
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
        let only =
            solution.at(at).only().filter(|only| only.is_exact() && solution.type_of(function, only.place()) == ty);
        only.is_some_and(|only| solution.ancestry(place).any(|around| around == only.place()))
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
