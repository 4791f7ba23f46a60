//! Finds the *shared* parameters: those whose argument some caller can still reach. Nothing may move from one.
//!
//! ```cpp
//! void sink(std::string&& s);
//! void relay(std::string&& r) { sink(std::move(r)); }
//! void start() { std::string x; relay(std::move(x)); print(x); }
//! ```
//!
//! Each call is looked at by itself, and gives a [`Cause`] for the parameters that it may make shared. `start` uses `x`
//! again, which shares `r`. `relay` has finished with `r`, but isn't its only holder: `s` is shared if `r` is. The
//! shared parameters are all that a chain of causes leads to.
//!
//! Only arguments that are *handed over*, by value or to be moved from, are looked at to begin with. In a closed
//! program, a function may also hand over what it has only *borrowed*, by a plain reference. The calls of that function
//! are then looked at too, and if none of them shares the borrowed parameter, it is *given up*.

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use sysm_facts::{
    Argument, Call, Certificate, FunctionId, Location, Memo, Need, Object, Parameter, Program, Step, Storage, Table,
};

use crate::exposure::Exposure;
use crate::later::{reaches_before_refill, use_after};
use crate::solved::Solved;

/// A borrowed argument is traced back through at most this many callers.
const MOST_CALLERS: usize = 3;

/// What makes a parameter shared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Cause {
    /// Its argument is a variable that is used after the call.
    Reuse,
    /// Something else may reach its argument.
    Reach,
    /// It has a caller that wasn't read.
    Unread,
    /// Its argument is this other parameter, if that is shared.
    Parameter(Parameter),
}

#[derive(Debug)]
pub(crate) struct Sharing {
    /// The parameters that each cause makes shared.
    effects: FxHashMap<Cause, FxHashSet<Parameter>>,
    /// The borrowed parameters whose arguments are looked at.
    traced: Table<Parameter>,
    /// The shared ones whose argument is a variable that its caller goes on to use.
    pub reused: Table<Parameter>,
    /// The shared ones whose argument can be reached by a caller that was read.
    pub reached: Table<Parameter>,
}

impl Sharing {
    pub fn new(memo: &Memo) -> Self {
        let [traced, reused, reached] = ["traced", "reused", "reached"].map(|name| memo.table(name));
        Sharing { effects: FxHashMap::default(), traced, reused, reached }
    }

    /// Adds what the calls in these functions share to `certificate`, and gives the parameters that are new there.
    /// In a closed program, the functions have to be all.
    pub fn extend(&mut self, program: &Program, certificate: &mut Certificate, ids: &[FunctionId]) -> Vec<Parameter> {
        let traced = self.find_causes(program, certificate, ids);
        let shared = self.effects_of(&[Cause::Reuse, Cause::Reach, Cause::Unread]);
        self.reused.extend(self.effects_of(&[Cause::Reuse]));
        self.reached.extend(self.effects_of(&[Cause::Reuse, Cause::Reach]));
        certificate.given_up.extend(traced.into_iter().filter(|parameter| !shared.contains(parameter)));
        let owned = shared.into_iter().filter(|&parameter| !is_borrowed(program, parameter));
        owned.filter(|&parameter| certificate.shared.insert(parameter, ())).collect()
    }

    /// Looks at the calls, and again for each borrowed parameter that turns up as a cause. Gives those parameters.
    fn find_causes(&mut self, program: &Program, certificate: &Certificate, ids: &[FunctionId]) -> Vec<Parameter> {
        let mut traced = Vec::new();
        for round in 0.. {
            let of_function = |&id: &FunctionId| {
                program.recall(("sharing", program.contents(id)), || causes(program, certificate, &self.traced, id))
            };
            let found: Vec<_> = ids.par_iter().flat_map_iter(of_function).collect();
            let untraced = Vec::from_iter(found.iter().filter_map(|&(cause, _)| match cause {
                Cause::Parameter(it) if is_borrowed(program, it) && !self.traced.contains(&it) => Some(it),
                _ => None,
            }));
            if untraced.is_empty() || round == MOST_CALLERS {
                for (cause, parameter) in found.into_iter().chain(untraced.into_iter().map(|it| (Cause::Reach, it))) {
                    self.effects.entry(cause).or_default().insert(parameter);
                }
                break;
            }
            self.traced.extend(untraced.iter().copied());
            traced.extend(untraced);
        }
        traced
    }

    /// The parameters that a chain leads to from one of `causes`.
    fn effects_of(&self, causes: &[Cause]) -> FxHashSet<Parameter> {
        let (mut pending, mut found) = (causes.to_vec(), FxHashSet::default());
        while let Some(cause) = pending.pop() {
            let next = self.effects.get(&cause).into_iter().flatten().copied();
            pending.extend(next.filter(|&next| found.insert(next)).map(Cause::Parameter));
        }
        found
    }
}

fn is_borrowed(program: &Program, (symbol, slot): Parameter) -> bool {
    let body = program.bodies(symbol).first().map(|&id| program.function(id));
    body.is_some_and(|body| body.storage(Object::of_slot(slot)[0]) == Storage::Outside)
}

/// The parameters that one function may make shared, each with the cause: its own, and those of its callees.
fn causes(
    program: &Program,
    certificate: &Certificate,
    traced: &Table<Parameter>,
    id: FunctionId,
) -> Vec<(Cause, Parameter)> {
    let function = program.function(id);
    let has_unread_holder = |&(symbol, slot): &Parameter| {
        program.is_shared_with_unread_callers(function, slot)
            || (traced.contains(&(symbol, slot)) && program.has_unread_callers(function))
    };
    let own = (0..function.slots).map(|slot| (function.symbol, slot));
    let mut found = Vec::from_iter(own.filter(has_unread_holder).map(|parameter| (Cause::Unread, parameter)));
    let mut handovers = Vec::new();
    for (op, call) in function.calls() {
        let Some(callee) = program.callee(call.callee).and_then(|callee| callee.symbol()) else { continue };
        let all = call.given().map(|(slot, argument)| Handover { op, call, argument, to: (callee, slot.into()) });
        handovers.extend(all.filter(|it| it.argument.is_handed_over() || traced.contains(&it.to)));
    }
    if handovers.is_empty() {
        return found;
    }
    let Some(solved) = Solved::of(program, certificate, id) else {
        return found.into_iter().chain(handovers.iter().map(|handover| (Cause::Reach, handover.to))).collect();
    };
    let exposure = Exposure::of(&solved);
    for handover in handovers {
        found.extend(handover.causes(&solved, &exposure).into_iter().map(|cause| (cause, handover.to)));
    }
    found
}

/// One argument of the call at `op`.
struct Handover<'f> {
    op: usize,
    call: &'f Call,
    argument: &'f Argument,
    to: Parameter,
}

impl Handover<'_> {
    fn causes(&self, solved: &Solved<'_>, exposure: &Exposure<'_>) -> Vec<Cause> {
        let Solved { program, function, solution, .. } = solved;
        let locations = solution.at(self.argument.at);
        let is_kept = |location| {
            !self.is_finished_with(solved, location)
                || exposure.escape(solution.object(location)).is_some()
                || self.is_reached_twice(solved, location)
        };
        if locations.iter().any(is_kept) && !solution.is_untouched((program, function), self.argument) {
            return vec![if self.is_reused(solved) { Cause::Reuse } else { Cause::Reach }];
        }
        // This function can't reach it, but its own callers may. Parts taken from a borrowed object count as escaped.
        let holders = solution.objects(locations).flat_map(|object| {
            solved.parameters_within(object).filter(move |&slot| {
                function.slot_of(object) == Some(slot) || !is_borrowed(program, (function.symbol, slot))
            })
        });
        holders.map(|slot| Cause::Parameter((function.symbol, slot))).collect()
    }

    /// Whether nothing in the caller uses the value at `location` after the call.
    fn is_finished_with(&self, solved: &Solved<'_>, location: Location) -> bool {
        let (Solved { program, function, .. }, object) = (solved, solved.solution.object(location));
        match function.storage(object) {
            // A library may call back any number of times.
            _ if !self.argument.is_handed_over() && !self.call.is_spelled => false,
            Storage::Temporary if self.argument.is_handed_over() => {
                !self.call.is_spelled || !self.is_read_in_rest_of_statement(solved, object)
            }
            Storage::Outside if !program.premises().is_closed || function.slot_of(object).is_none() => false,
            Storage::Heap | Storage::Pointee => false,
            _ => use_after(solved, self.op, location.place()).is_none(),
        }
    }

    /// Whether the callee can also get to `location` from another argument, or from the pointers in it.
    fn is_reached_twice(&self, solved: &Solved<'_>, location: Location) -> bool {
        let others = solved.expanded.reaches(self.op).iter().enumerate().filter(|&(slot, _)| slot != self.to.1);
        others.filter_map(|(_, &reached)| reached).any(|it| solved.meets(solved.solution.at(it), location.place()))
            || solved.leads_to_itself(location)
    }

    /// Most compilers keep an argument until the end of the statement, so a pointer to what was moved into it works there.
    fn is_read_in_rest_of_statement(&self, solved: &Solved<'_>, argument: Object) -> bool {
        let Solved { function, solution, expanded, .. } = solved;
        let next = function.statements.get(function.statement_number(self.op));
        let end = next.map_or(function.ops.len() as u32, |&(first, _)| first);
        expanded.of_ops(self.op as u32 + 1..end).iter().any(|step| match *step {
            Step::Read { at, need: Need::Possible | Need::Certain(_) } => {
                let mut objects = solution.objects(solution.at(at));
                objects.clone().any(|it| it == argument) && objects.any(|it| solved.is_heir(argument, it))
            }
            _ => false,
        })
    }

    /// Whether the argument is one object, which outlasts the function or is read after the call for its value.
    fn is_reused(&self, solved: &Solved<'_>) -> bool {
        let Solved { function, solution, .. } = solved;
        let only = solution.at(self.argument.at).only();
        let Some(source) = only.filter(|only| only.is_exact() && self.call.is_spelled) else { return false };
        let reads_it = |_, step: Step| match step {
            Step::Read { need, .. } if need.only_keeps_alive() => false,
            Step::Read { at, .. } | Step::Copy { from: at, .. } => solved.meets(solution.at(at), source.place()),
            _ => false,
        };
        function.storage(solution.object(source)) == Storage::Outside
            || reaches_before_refill(solved, self.op, source.place(), &reads_it).is_some()
    }
}
