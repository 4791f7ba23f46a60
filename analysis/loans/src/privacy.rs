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
    if !program.is_closed {
        return FxHashSet::default();
    }
    let functions = (0..program.functions().len()).into_par_iter().map(FunctionId);
    let found: Vec<_> = functions.flat_map_iter(|id| conditions(program, certificate, id)).collect();
    let (mut private, mut dependents) = (FxHashSet::default(), FxHashMap::<Parameter, Vec<Parameter>>::default());
    let mut exposed = Vec::new();
    for (parameter, causes) in found {
        private.insert(parameter);
        let Some(causes) = causes else {
            exposed.push(parameter);
            continue;
        };
        for cause in causes {
            dependents.entry(cause).or_default().push(parameter);
        }
    }
    // A function that nothing calls is called from outside.
    exposed.extend(dependents.keys().filter(|cause| !private.contains(cause)));
    while let Some(parameter) = exposed.pop() {
        private.remove(&parameter);
        exposed.extend(dependents.remove(&parameter).into_iter().flatten());
    }
    private
}

/// For each argument of each call, which of the caller's parameters must be private for the callee's to be.
/// `None` if it can't be private.
fn conditions(
    program: &Program,
    certificate: &Certificate,
    id: FunctionId,
) -> Vec<(Parameter, Option<Vec<Parameter>>)> {
    let (solved, mut found) = (Solved::of(program, certificate, id), Vec::new());
    let exposure = solved.as_ref().map(Exposure::of);
    let function = program.function(id);
    if program.has_unread_callers(function) {
        found.extend((0..function.slots).map(|slot| ((function.symbol, slot), None)));
    }
    for (op, (call, _)) in function.ops.iter().enumerate() {
        let Op::Call(call) = call else { continue };
        let Some(callee) = program.summarised_by(call.callee) else { continue };
        for (slot, _) in call.given() {
            let causes = match (&solved, &exposure) {
                (Some(solved), Some(exposure)) if call.is_spelled => {
                    causes(solved, certificate, exposure, (op, call), slot.into())
                }
                _ => None,
            };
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
        let overlaps = |other: Location| solution.overlap(other.place(), location.place());
        match Expanded::storage(function, object) {
            Storage::Local | Storage::Temporary | Storage::Given if !is_shared(solved, certificate, object) => {}
            Storage::Outside => causes.push((function.symbol, function.slot_of(object)?)),
            _ => return None,
        }
        let is_reached = others.iter().any(|&reached| solution.at(reached).iter().any(overlaps))
            || reach(solution, &solution.holds[object.index()]).iter().any(overlaps);
        if is_reached || exposure.escape(object).is_some() {
            return None;
        }
    }
    Some(causes)
}
