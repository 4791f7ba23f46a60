//! The parameters of a closed program whose objects the callee can reach by no other name, at any call.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_facts::{Call, Certificate, FunctionId, Parameter, Program, Storage};

use crate::exposure::Exposure;
use crate::solved::Solved;

pub(crate) fn private_parameters(program: &Program, certificate: &Certificate) -> FxHashSet<Parameter> {
    let of_function = |id| program.recall(("privacy", program.contents(id)), || conditions(program, certificate, id));
    let found: Vec<_> = program.ids().into_par_iter().flat_map_iter(of_function).collect();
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
    for (op, call) in function.calls() {
        let Some(callee) = program.summarised_by(call.callee) else { continue };
        for (slot, _) in call.given() {
            let causes = match (&solved, &exposure) {
                (Some(solved), Some(exposure)) if call.is_spelled => causes(solved, exposure, (op, call), slot.into()),
                _ => None,
            };
            found.push(((callee, slot.into()), causes));
        }
    }
    found
}

fn causes(
    solved: &Solved<'_>,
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

        match function.storage(object) {
            Storage::Local | Storage::Temporary | Storage::Given if !solved.is_shared(object) => {}
            Storage::Outside => causes.push((function.symbol, function.slot_of(object)?)),
            _ => return None,
        }
        let is_reached = others.iter().any(|&reached| solved.meets(solution.at(reached), location.place()))
            || solved.leads_to_itself(location);
        if is_reached || exposure.escape(object).is_some() {
            return None;
        }
    }
    Some(causes)
}
