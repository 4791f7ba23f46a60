//! Which of a function's own objects other code can reach.

use sysm_base::{Reason, Span};
use sysm_facts::{Location, Locations, Object, Step, Storage};

use crate::obstacle::Obstacle;
use crate::solve::reach;
use crate::solved::Solved;

#[derive(Clone, Copy, Default)]
struct EscapeState {
    has_escaped: bool,
    is_given_to_unseen_code: bool,
    /// It may have taken over parts of an object that outlasts the call.
    is_heir: bool,
}

pub(crate) struct Exposure<'a> {
    solved: &'a Solved<'a>,
    states: Vec<EscapeState>,
}

impl<'a> Exposure<'a> {
    pub fn of(solved: &'a Solved<'a>) -> Self {
        let (program, function, solution) = (solved.program, solved.function, solved.solution);
        let (mut states, mut held) = (vec![EscapeState::default(); solution.holds.len()], Locations::default());
        let is_outside = |&object: &Object| function.storage(object) == Storage::Outside;
        for object in (0..function.objects.len() as u32).map(Object).filter(is_outside) {
            if object != Object::UNSEEN {
                for heir in solution.objects(&solution.heirs[object.index()]) {
                    states[heir.index()].is_heir = program.has_followed_parts(solution.type_of(function, heir.index()));
                }
                held.add(&solution.holds[object.index()]);
            }
        }
        for object in solution.objects(&reach(solution, &held)) {
            states[object.index()].has_escaped = true;
        }
        for object in solution.objects(&solution.holds[Object::UNSEEN.index()]) {
            states[object.index()].is_given_to_unseen_code = true;
        }
        for (object, floor) in function.objects.iter().enumerate().filter_map(|(at, each)| Some((at, each.floor?))) {
            states[object].has_escaped |= solution.held_by((0..floor.0).map(Object)).contains(&Object(object as u32));
        }
        Exposure { solved, states }
    }

    /// How `object` escapes, if code that isn't given its address may use it or its parts.
    pub fn escape(&self, object: Object) -> Option<Reason> {
        let state = self.states[object.index()];
        if state.has_escaped || state.is_heir {
            Some(Reason::Escaped)
        } else {
            state.is_given_to_unseen_code.then_some(Reason::MayEscape)
        }
    }

    /// Whether a write to some object outside the function could be a write to `object`.
    pub fn is_exposed(&self, object: Object) -> bool {
        matches!(self.solved.function.storage(object), Storage::Outside | Storage::Offered)
            || self.escape(object).is_some()
    }

    /// Its [`Self::escape`], with the stores that take the address from one object to the next.
    pub fn obstacle(&self, object: Object) -> Option<Obstacle> {
        const LONGEST_CHAIN: usize = 8;
        let (reason, mut chain, mut passed) = (self.escape(object)?, Vec::new(), vec![object]);
        while chain.len() < LONGEST_CHAIN
            && let Some((span, holder)) = self.next_holder(&passed)
        {
            chain.push(span);
            if self.solved.function.storage(holder) == Storage::Outside {
                break;
            }
            passed.push(holder);
        }
        chain.dedup();
        Some(Obstacle::new(reason, chain))
    }

    fn next_holder(&self, passed: &[Object]) -> Option<(Span, Object)> {
        let Solved { function, solution, expanded, .. } = self.solved;
        let is_last = |location: Location| Some(&solution.object(location)) == passed.last();
        let holders = expanded.by_op().filter_map(|(op, step)| match step {
            Step::Store { at, value } if solution.at(value).iter().any(is_last) => {
                let onward = |holder: &Object| !passed.contains(holder) && self.is_exposed(*holder);
                Some((function.ops[op].1, solution.objects(solution.at(at)).filter(onward).min()?))
            }
            _ => None,
        });
        holders.min_by_key(|&(_, holder)| function.storage(holder) != Storage::Outside)
    }
}
