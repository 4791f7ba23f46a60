//! The fixpoint, and the state that each group starts in.

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;
use sysm_base::Reason;
use sysm_cpp_extract::{Origin, Referent};
use sysm_facts::{FunctionId, Program, SiteId, Symbol};

use super::groups::{Cause, Group, Groups};
use super::state::{Signatures, State};
use crate::link::Linked;
use crate::propose::loops::repeating_sites;
use crate::propose::prover::Prover;

const UNREAD_CALLER: &str = "code that this build doesn't compile may call it with no name";

impl<'l> Signatures<'l> {
    /// `ban` says why the text at an offset of a file can't be edited.
    pub fn choose(linked: &'l Linked<'l>, prover: &Prover<'_>, ban: &dyn Fn(&Path, u32) -> Option<Reason>) -> Self {
        let groups = Groups::of(linked, ban);
        let first = groups.all.iter().map(|group| match first_state(&linked.program, &groups, group) {
            Ok(state) => (state, None),
            Err((reason, cause)) => (State::Stays(reason), Some(cause)),
        });
        let (states, causes): (Vec<_>, _) = first.unzip();
        let mutable = (0..states.len()).filter(|&group| groups.needs_mutable(&groups.all[group])).collect();
        let mut chosen = Signatures {
            program: &linked.program,
            doubts: vec![None; states.len()],
            mutable,
            changes: Vec::new(),
            causes,
            groups,
            states,
        };
        let mut pending = chosen.functions_of((0..chosen.states.len()).filter(|&group| chosen.is_live(group)));
        while !pending.is_empty() {
            let outcomes: Vec<_> = pending.par_iter().flat_map_iter(|&id| chosen.judge(prover, id)).collect();
            // A body that keeps its copy gives its own calls a source that nothing else can change, so those wait.
            let has_own = outcomes.iter().any(|outcome| outcome.is_own && outcome.state.is_some());
            let (mut changed, mut waiting) = (BTreeSet::new(), BTreeSet::new());
            for mut outcome in outcomes {
                if outcome.state.is_some_and(|it| lacks_callers(&chosen.groups.all[outcome.group], it)) {
                    (outcome.state, outcome.what) = (Some(State::Stays(Reason::Hidden)), Some(UNREAD_CALLER));
                }
                chosen.doubts[outcome.group] = chosen.doubts[outcome.group].or(outcome.doubt);
                let Some(state) = outcome.state else { continue };
                if !chosen.is_live(outcome.group) {
                    continue;
                }
                if has_own && !outcome.is_own {
                    waiting.insert(outcome.function);
                    continue;
                }
                chosen.states[outcome.group] = match (chosen.states[outcome.group], state) {
                    (State::Getter(one), State::Getter(other)) => State::Getter(one.max(other)),
                    _ => state,
                };
                let cause = &mut chosen.causes[outcome.group];
                // The call that ruled out `Guarded` explains more than the body that then rules out `Free`.
                if !matches!(state, State::Getter(_) | State::Stored { .. })
                    && (cause.is_none() || state != State::Stays(Reason::SourceChanges))
                {
                    *cause = Some(chosen.groups.cause(outcome.what, outcome.function, outcome.cause));
                }
                changed.insert(outcome.group);
            }
            pending = &chosen.functions_of(changed) | &waiting;
            if pending.is_empty() {
                let useless = Vec::from_iter(chosen.useless(prover).map(|(group, what)| (group, Reason::NoGain, what)));
                let dropped = if useless.is_empty() { chosen.postponed() } else { useless };
                for &(group, reason, what) in &dropped {
                    (chosen.states[group], chosen.causes[group]) =
                        (State::Stays(reason), Some(Cause::Text(Some(what), None)));
                }
                pending = chosen.functions_of(dropped.into_iter().map(|(group, ..)| group));
            }
        }
        chosen.changes = chosen.join_changes();
        chosen
    }

    /// The changes that are each proved for the text as it is, and not together with another. They wait for a later round.
    fn postponed(&mut self) -> Vec<(usize, Reason, &'static str)> {
        let what = "it is used as non-const, and a caller's argument becomes `const`";
        let mut postponed = Vec::from_iter(self.spread_mutable().into_iter().map(|it| (it, Reason::Changed, what)));
        for (index, group) in self.groups.all.iter().enumerate().filter(|&(index, _)| self.is_live(index)) {
            let live_result = |function: Symbol| self.groups.at(function, 0).filter(|&it| self.is_live(it));
            match self.states[index] {
                // The result would be the reference that the parameter is bound to.
                State::Guarded | State::Free => {
                    let makers = group.calls.iter().flat_map(|it| it.makers()).filter_map(|&it| live_result(it));
                    postponed
                        .extend(makers.map(|it| (it, Reason::Signature, "it is passed to a parameter that changes")));
                }
                // The result might refer to the parameter.
                State::Stored { .. }
                    if group.bodies.iter().any(|&id| live_result(self.program.function(id).symbol).is_some()) =>
                {
                    postponed.push((index, Reason::Signature, "its result changes"))
                }
                _ => {}
            }
        }
        postponed
    }

    fn functions_of(&self, groups: impl IntoIterator<Item = usize>) -> BTreeSet<FunctionId> {
        let groups = groups.into_iter().map(|group| &self.groups.all[group]);
        let all = groups.flat_map(|group| group.bodies.iter().copied().chain(group.calls.iter().map(|it| it.caller)));
        all.filter(|id| self.groups.texts.contains_key(id)).collect()
    }
}

/// The best that a group's declarations, and the forms of its bodies and its calls, allow.
fn first_state<'l>(program: &Program, groups: &Groups<'l>, group: &Group<'l>) -> Result<State, (Reason, Cause<'l>)> {
    if let Some(obstacle) = group.obstacle {
        return Err(obstacle);
    }
    if group.bodies.is_empty() {
        return Err((Reason::Signature, Cause::Text(Some("it has no body"), None)));
    }
    let is_reference = group.slot > 0 && group.is_value;
    let is_possible = |&id: &FunctionId| {
        let (function, (_, text)) = (program.function(id), groups.texts[&id]);
        // The copy is of what the function doesn't own yet. Any other obstacle would stay.
        let is_movable = |copy: SiteId| {
            let site = &function.sites[copy.index()];
            let is_waived =
                |it| matches!(it, Reason::NotOwned | Reason::Const) || program.premises().accepted.covers(site, it);
            program.obstacles(site).all(is_waived)
        };
        let mut stored = text.stored.iter().filter(|stored| stored.slot == group.slot);
        match (group.slot, stored.next(), stored.next()) {
            (0, ..) => text.is_getter,
            (_, Some(it), None) => is_movable(it.copy) && !repeating_sites(function).contains(&it.copy),
            _ => is_reference,
        }
    };
    if let Some(&id) = group.bodies.iter().find(|id| !is_possible(id)) {
        let what = if group.slot == 0 { "a body has no copy to save" } else { "a body does more than store it" };
        return Err((Reason::Signature, groups.cause(Some(what), id, Some(program.function(id).span))));
    }
    for call in &group.calls {
        let what = match call.origin {
            Origin::Fixed if group.slot == 0 => "a caller depends on the type of its result",
            Origin::Fixed => "a caller moves or converts a named object into it",
            Origin::Unknown if !is_reference => "a library or a pointer calls it",
            _ => continue,
        };
        let span = program.function(call.caller).ops[call.op as usize].1;
        return Err((Reason::Signature, groups.cause(Some(what), call.caller, Some(span))));
    }
    if groups.needs_mutable(group) && !group.may_be_mutable() {
        return Err((Reason::Changed, Cause::Text(None, None)));
    }
    let has_unknown_call = group.has_unread_caller || group.calls.iter().any(|it| matches!(it.origin, Origin::Unknown));
    let state = match group.slot {
        0 => State::Getter(Referent::Object),
        _ if !is_reference => State::Stored { is_guarded: groups.is_stateful(program, group) },
        _ if has_unknown_call || group.calls.is_empty() => State::Free,
        _ => State::Guarded,
    };
    if lacks_callers(group, state) { Err((Reason::Hidden, Cause::Text(Some(UNREAD_CALLER), None))) } else { Ok(state) }
}

/// Whether `state` needs a proof from each caller, and some may not have been read.
fn lacks_callers(group: &Group<'_>, state: State) -> bool {
    group.has_unread_caller && matches!(state, State::Getter(_) | State::Stored { is_guarded: true })
}
