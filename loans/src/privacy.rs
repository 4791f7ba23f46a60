//! The parameters of a closed program whose objects the callee can reach by no other name, at any call.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_facts::{Call, Certificate, Expanded, FunctionId, Location, Op, Program, Storage, Symbol};

use crate::Solved;
use crate::exposure::Exposure;
use crate::obstacles::is_shared;
use crate::solve::reach;

type Parameter = (Symbol, usize);

pub(crate) fn private_parameters(program: &Program, certificate: &Certificate) -> FxHashSet<Parameter> {
    let functions = (0..if program.is_closed { program.functions().len() } else { 0 }).into_par_iter().map(FunctionId);
    let found: Vec<_> = functions.flat_map_iter(|id| conditions(program, certificate, id)).collect();
    let (mut private, mut followers) = (FxHashSet::default(), FxHashMap::<Parameter, Vec<Parameter>>::default());
    let mut exposed = Vec::new();
    for (parameter, causes) in found {
        private.insert(parameter);
        exposed.extend(causes.is_none().then_some(parameter));
        causes.into_iter().flatten().for_each(|cause| followers.entry(cause).or_default().push(parameter));
    }
    // A function that nothing calls is called from outside.
    exposed.extend(followers.keys().filter(|cause| !private.contains(cause)));
    while let Some(parameter) = exposed.pop() {
        private.remove(&parameter);
        exposed.extend(followers.remove(&parameter).into_iter().flatten());
    }
    private
}

/// For each argument of each call, the function's own parameters that have to be private for it to be. `None` if it isn't.
fn conditions(
    program: &Program,
    certificate: &Certificate,
    id: FunctionId,
) -> Vec<(Parameter, Option<Vec<Parameter>>)> {
    let (solved, mut found) = (Solved::of(program, certificate, id), Vec::new());
    let exposure = solved.as_ref().map(Exposure::of);
    for (op, (call, _)) in program.function(id).ops.iter().enumerate() {
        let Op::Call(call) = call else { continue };
        let Some(callee) = program.summarised_by(call.callee) else { continue };
        for (slot, _) in call.given() {
            let known = solved.as_ref().zip(exposure.as_ref()).filter(|_| call.is_spelled);
            let causes =
                known.and_then(|(solved, exposure)| causes(solved, certificate, exposure, (op, call), slot.into()));
            found.push(((callee, slot.into()), causes));
        }
    }
    found
}

fn causes(
    solved: &Solved<'_>,
    certificate: &Certificate,
    exposure: &Exposure<'_>,
    (op, call): (usize, &Call),
    slot: usize,
) -> Option<Vec<Parameter>> {
    let (Solved { function, solution, expanded, .. }, mut causes) = (solved, Vec::new());
    let others = call.given().filter(|&(other, _)| usize::from(other) != slot);
    let others =
        Vec::from_iter(others.map(|(other, argument)| expanded.reaches(op)[usize::from(other)].unwrap_or(argument.at)));
    for location in solution.at(call.arguments[slot].as_ref()?.at).iter() {
        let object = solution.object(location);
        let is_there = |other: Location| solution.overlap(other.place(), location.place());
        match Expanded::storage(function, object) {
            Storage::Local | Storage::Temporary | Storage::Given if !is_shared(solved, certificate, object) => {}
            Storage::Outside => causes.push((function.symbol, function.slot_of(object)?)),
            _ => return None,
        }
        let is_reached = others.iter().any(|&reached| solution.at(reached).iter().any(is_there))
            || reach(solution, &solution.holds[object.index()]).iter().any(is_there);
        if is_reached || exposure.escape(object).is_some() {
            return None;
        }
    }
    Some(causes)
}
