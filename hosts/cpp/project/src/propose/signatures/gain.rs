//! Whether a change that can be proved saves anything.

use std::collections::BTreeSet;

use sysm_cpp_extract::{Origin, Store, StoredParameter};
use sysm_facts::{FunctionId, Op};

use super::groups::Use;
use super::judge::always_runs;
use super::state::{Signatures, State};
use crate::propose::loops::repeats;
use crate::propose::prover::Prover;

/// A call in a loop counts as so many.
const LOOP_WEIGHT: usize = 8;
/// A copy costs at least as much as so many moves, each with its destructor.
const MOVES_PER_COPY: usize = 4;

/// Where a caller may pay for a whole copy, more than so many have to save one.
const MOVERS_PER_COPIER: usize = 9;

impl Signatures<'_> {
    /// The remaining groups whose change wouldn't pay, each with a clause that says why.
    pub(super) fn useless(&self, prover: &Prover<'_>) -> impl Iterator<Item = (usize, &'static str)> {
        let getters = self.useful_results(prover);
        (0..self.states.len()).filter_map(move |group| match self.states[group] {
            State::Getter(_) if !getters.contains(&group) => Some((group, "each caller keeps a copy of its own")),
            State::Stored { .. } if !self.is_worth_a_value(prover, group) => {
                Some((group, "too few callers could move into it"))
            }
            State::Guarded | State::Free if !self.may_be_copied_into(group) => {
                Some((group, "no caller copies into it"))
            }
            _ => None,
        })
    }

    /// The results that some caller only reads, and those that these hand on.
    fn useful_results(&self, prover: &Prover<'_>) -> BTreeSet<usize> {
        let is_only_read = |group: usize| {
            let State::Getter(referent) = self.states[group] else { return false };
            let calls = &self.groups.all[group].calls;
            let could_be_reference = |call: &Use<'_>| {
                let Origin::Kept(referents) = call.origin else { return false };
                let (site, mut wishes) = (referents.of(referent), self.wishes(call.caller));
                wishes.skipped.retain(|&other| other != site);
                prover.edits(call.caller, &wishes).is_made(site)
            };
            calls.iter().any(|call| matches!(call.origin, Origin::Borrowed(_))) || calls.iter().any(could_be_reference)
        };
        let (mut pending, mut useful) =
            (Vec::from_iter((0..self.states.len()).filter(|&it| is_only_read(it))), BTreeSet::new());
        while let Some(group) = pending.pop() {
            if useful.insert(group) {
                let calls = self.groups.all[group].bodies.iter().flat_map(|&id| self.returned_calls(id));
                pending.extend(calls.filter_map(|(callee, _)| callee));
            }
        }
        useful
    }

    /// Whether an argument is a copy, or would be one if the function that makes it returned a reference.
    fn may_be_copied_into(&self, group: usize) -> bool {
        let is_getter = |result: usize| {
            let group = &self.groups.all[result];
            group.obstacle.is_none() && group.bodies.iter().all(|id| self.groups.texts[id].1.is_getter)
        };
        let copies = |call: &Use<'_>| {
            !matches!(call.origin, Origin::New { .. })
                || call.makers().iter().filter_map(|&maker| self.groups.at(maker, 0)).any(is_getter)
        };
        let group = &self.groups.all[group];
        group.calls.is_empty() || group.calls.iter().any(copies)
    }

    /// A caller that can move saves a copy. What one that can't has to pay depends on the [`Store`].
    fn is_worth_a_value(&self, prover: &Prover<'_>, group: usize) -> bool {
        let (mut moving, mut copying) = (0, 0);
        for call in &self.groups.all[group].calls {
            let moves = match *call.origin {
                // A decorator hands on what its own callers give.
                _ if self.forwarder(call.caller, call.op, self.groups.all[group].slot) == Some(group) => continue,
                Origin::Lent { is_offered: false, as_move, .. } => {
                    let is_movable =
                        |site| prover.edits(call.caller, &self.wishes(call.caller)).movable.contains(&site);
                    self.forwarder(call.caller, call.op, self.groups.all[group].slot).is_some()
                        || as_move.is_some_and(is_movable)
                }
                _ => !call.makers().iter().filter_map(|&maker| self.groups.at(maker, 0)).any(|it| self.is_live(it)),
            };
            let weight = if repeats(self.program.function(call.caller), call.op) { LOOP_WEIGHT } else { 1 };
            *(if moves { &mut moving } else { &mut copying }) += weight;
        }
        match self.dearest_store(group) {
            Store::Made => moving > 0 && moving * MOVES_PER_COPY >= copying,
            Store::Assigned => moving > copying,
            Store::Possible => moving > copying * MOVERS_PER_COPIER,
        }
    }

    /// The remaining group of the parameter that the function `id` only hands on to this slot of the call at `op`.
    pub(super) fn forwarder(&self, id: FunctionId, op: u32, slot: usize) -> Option<usize> {
        let stored = self.groups.texts.get(&id)?.1.stored.iter().find(|it| it.forwarded == Some((op, slot)))?;
        self.groups.at(self.program.function(id).symbol, stored.slot).filter(|&it| self.is_live(it))
    }

    /// The group that a parameter of the function `id` is handed on to.
    pub(super) fn receiver(&self, id: FunctionId, stored: &StoredParameter) -> Option<usize> {
        let (op, slot) = stored.forwarded?;
        let Op::Call(call) = &self.program.function(id).ops[op as usize].0 else { return None };
        self.groups.at(self.program.callee(call.callee)?.symbol()?, slot)
    }

    /// Of the group's bodies, and of those that they hand the parameter on to.
    fn dearest_store(&self, group: usize) -> Store {
        let (mut pending, mut seen, mut dearest) = (vec![group], BTreeSet::from([group]), Store::Made);
        while let Some(group) = pending.pop().map(|group| &self.groups.all[group]) {
            for &id in &group.bodies {
                let all = self.groups.texts.get(&id).into_iter().flat_map(|(_, text)| &text.stored);
                for stored in all.filter(|stored| stored.slot == group.slot) {
                    let is_certain = always_runs(self.program.function(id), stored.copy);
                    dearest = dearest.max(if is_certain { stored.store } else { Store::Possible });
                    pending.extend(self.receiver(id, stored).filter(|&it| seen.insert(it)));
                }
            }
        }
        dearest
    }
}
