//! The fixpoint, and the state that each group starts in.

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;
use sysm_base::Reason;
use sysm_cpp_extract::Origin;
use sysm_facts::{FunctionId, Program, SiteId};

use super::groups::{Group, Groups};
use super::judge;
use super::state::{Signatures, State};
use crate::link::Linked;
use crate::propose::prover::Prover;

impl<'l> Signatures<'l> {
    /// `ban` says why the text at an offset of a file can't be edited.
    pub fn choose(linked: &'l Linked<'l>, prover: &Prover<'_>, ban: &dyn Fn(&Path, u32) -> Option<Reason>) -> Self {
        let groups = Groups::of(linked, ban);
        let states = Vec::from_iter(groups.all.iter().map(|group| first_state(&linked.program, &groups, group)));
        let mut chosen = Signatures {
            program: &linked.program,
            doubts: vec![None; states.len()],
            causes: vec![None; states.len()],
            groups,
            states,
        };
        let mut pending = chosen.functions_of((0..chosen.states.len()).filter(|&group| chosen.is_live(group)));
        while !pending.is_empty() {
            let outcomes: Vec<_> = pending.par_iter().flat_map_iter(|&id| chosen.judge(prover, id)).collect();
            // A body that keeps its copy gives its own calls a source that nothing else can change, so those wait.
            let has_own = outcomes.iter().any(|outcome| outcome.is_own && outcome.state.is_some());
            let (mut changed, mut waiting) = (BTreeSet::new(), BTreeSet::new());
            for outcome in outcomes {
                chosen.doubts[outcome.group] = chosen.doubts[outcome.group].or(outcome.doubt);
                let Some(state) = outcome.state else { continue };
                if !chosen.is_live(outcome.group) {
                    continue;
                }
                if has_own && !outcome.is_own {
                    waiting.insert(outcome.function);
                    continue;
                }
                chosen.states[outcome.group] = state;
                let cause = &mut chosen.causes[outcome.group];
                // The call that ruled out `Guarded` explains more than the body that then rules out `Free`.
                if cause.is_none() || state != State::Stays(Reason::SourceChanges) {
                    *cause = Some((outcome.function, outcome.cause));
                }
                changed.insert(outcome.group);
            }
            pending = &chosen.functions_of(changed) | &waiting;
            if pending.is_empty() {
                let useless =
                    Vec::from_iter((0..chosen.states.len()).filter(|&group| chosen.is_useless(prover, group)));
                useless.iter().for_each(|&group| chosen.states[group] = State::Stays(Reason::NoGain));
                pending = chosen.functions_of(useless);
            }
        }
        chosen
    }

    fn functions_of(&self, groups: impl IntoIterator<Item = usize>) -> BTreeSet<FunctionId> {
        let groups = groups.into_iter().map(|group| &self.groups.all[group]);
        let all =
            groups.flat_map(|group| group.bodies.iter().copied().chain(group.calls.iter().map(|&(caller, _)| caller)));
        all.filter(|id| self.groups.texts.contains_key(id)).collect()
    }

    /// Whether a parameter is to be moved from, though no caller has an argument that it could move into it.
    fn is_useless(&self, prover: &Prover<'_>, group: usize) -> bool {
        let gains = |&(caller, origin): &(FunctionId, &Origin)| match *origin {
            Origin::Lent { is_offered: false, as_move, .. } => {
                as_move.is_some_and(|site| prover.edits(caller, &self.wishes(caller)).movable.contains(&site))
            }
            _ => true,
        };
        self.states[group] == State::Stored && !self.groups.all[group].calls.iter().any(gains)
    }
}

/// The best that a group's declarations, and the forms of its calls, allow.
fn first_state(program: &Program, groups: &Groups<'_>, group: &Group<'_>) -> State {
    let has = |test: fn(&Origin) -> bool| group.calls.iter().any(|(_, origin)| test(origin));
    let mut texts = group.bodies.iter().map(|&id| (program.function(id), groups.texts.get(&id).map(|&(_, text)| text)));
    let has_unknown_call = has(|origin| matches!(origin, Origin::Unknown));
    let is_possible = match (group.slot, group.is_value) {
        (0, _) => {
            has(|origin| matches!(origin, Origin::Borrowed(_)))
                && texts.all(|(_, text)| text.is_some_and(|it| it.is_getter))
        }
        (_, true) => true,
        // An assignment from a reference can reuse its target's buffer, and one from a new copy can't.
        (slot, false) => texts.all(|(function, text)| {
            let stored = text.and_then(|text| text.stored.iter().find(|stored| stored.slot == slot));
            let lends = || has(|origin| matches!(origin, Origin::Lent { is_offered: false, .. }));
            // The copy is of what the function doesn't own yet. Any other obstacle would stay.
            let is_movable = |copy: SiteId| {
                program
                    .obstacles(&function.sites[copy.index()])
                    .all(|it| matches!(it, Reason::NotOwned | Reason::Const))
            };
            stored.is_some_and(|it| {
                is_movable(it.copy) && judge::runs_exactly_once(function, it.copy) && !(it.is_assigned && lends())
            })
        }),
    };
    match group.obstacle {
        Some(reason) => State::Stays(reason),
        None if !is_possible || group.bodies.is_empty() || has(|origin| matches!(origin, Origin::Fixed)) => {
            State::Stays(Reason::Signature)
        }
        None if group.slot > 0 && group.is_value => {
            if has_unknown_call || group.has_nameless_caller || group.calls.is_empty() {
                State::Free
            } else {
                State::Guarded
            }
        }
        None if has_unknown_call => State::Stays(Reason::Signature),
        None if group.slot == 0 => State::Getter,
        None => State::Stored,
    }
}
