//! Chooses, for a whole program, which parameters and results are to be passed another way.
//!
//! This is an optimistic fixpoint: each change starts as a candidate, and is dropped as soon as a body or a call can't
//! be proved with it. The functions that this affects are then checked again.

mod groups;
mod judge;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use groups::{Group, Groups};
use rayon::prelude::*;
use sysm_base::{Reason, Span};
use sysm_cpp_extract::Origin;
use sysm_facts::{FunctionId, Op, Program, SiteId};

use super::decide::Prover;
use super::link::Linked;
use super::site::Change;
use super::{CopySite, FileResult, Verdict};

/// What is to become of one group.
#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    /// A `const&`, whose argument each caller shows to be unchanged throughout the call.
    Guarded,
    /// A `const&`, which each body shows to be right for any argument.
    Free,
    /// A result that becomes a `const&`.
    Getter,
    /// A const reference that becomes something to move from.
    Stored,
    Stays(Reason),
}

pub(super) struct Signatures<'l> {
    program: &'l Program,
    groups: Groups<'l>,
    states: Vec<State>,
    /// An accepted doubt that each group rests on.
    doubts: Vec<Option<Reason>>,
    /// The function that each group was given up for, and the text there that leads to the reason.
    causes: Vec<Option<(FunctionId, Option<Span>)>>,
}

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

    fn is_live(&self, group: usize) -> bool {
        !matches!(self.states[group], State::Stays(_))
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
            Origin::Lent { is_offered: false, as_move, .. } => as_move.is_some_and(|site| {
                prover.edits(caller, &prover.analysis.flow(caller), &self.wishes(caller)).movable.contains(&site)
            }),
            _ => true,
        };
        self.states[group] == State::Stored && !self.groups.all[group].calls.iter().any(gains)
    }

    /// Why the parameter in this slot of the function stays as it is, if it does.
    pub fn reason(&self, id: FunctionId, slot: usize) -> Option<Reason> {
        match self.groups.at(self.program.function(id).symbol, slot).map(|group| self.states[group]) {
            Some(State::Stays(reason)) => Some(reason),
            Some(_) => None,
            None => Some(Reason::Signature),
        }
    }

    /// Where that reason lies, as the end of a sentence.
    pub fn cause(&self, linked: &Linked<'_>, id: FunctionId, slot: usize) -> Option<String> {
        let (function, span) = self.causes[self.groups.at(self.program.function(id).symbol, slot)?]?;
        let path = self.groups.texts[&function].0;
        let line = linked.files[path].text.as_ref()?.0.line(span?.start);
        Some(if path == self.groups.texts[&id].0 {
            format!("line {line}")
        } else {
            format!("{}:{line}", path.file_name()?.display())
        })
    }

    /// The changes to the functions that `id` calls in this part of its text.
    pub fn called_by(&self, id: FunctionId, part: Span) -> Vec<usize> {
        let callees = self.program.function(id).ops.iter().filter_map(|(op, span)| match op {
            Op::Call(call) if part.covers(*span) => self.program.callee(call.callee)?.symbol(),
            _ => None,
        });
        callees.flat_map(|callee| self.groups.of_function(callee)).filter(|&group| self.is_live(group)).collect()
    }

    /// Puts the edits of each change in the results of its files.
    pub fn add_edits(&self, linked: &Linked<'_>, results: &mut BTreeMap<PathBuf, FileResult>) {
        let mut add = |path: &Path, group: usize, copy: CopySite| {
            let result = results.entry(path.to_owned()).or_default();
            let doubt = self.doubts[group].map(|doubt| doubt.text().into());
            result.declined.remove(&copy.span.start);
            result.copies.insert(copy.span.start, CopySite { group: Some(group), doubt, ..copy });
        };
        for (index, group) in self.groups.all.iter().enumerate().filter(|&(index, _)| self.is_live(index)) {
            let (change, verdict): (_, fn(_) -> Verdict) = match self.states[index] {
                State::Getter => (Change::Getter, Verdict::Alias),
                State::Stored => (Change::Stored, Verdict::Move),
                _ => (Change::Reference, Verdict::Alias),
            };
            for &(path, part) in &group.parts {
                let verdict = verdict(part.edits.clone().unwrap_or_default());
                add(path, index, CopySite::new(part.span, &part.type_name, verdict, change));
            }
            for (id, (path, text)) in group.bodies.iter().map(|id| (*id, self.groups.texts[id])) {
                let stored = text.stored.iter().find(|stored| stored.slot == group.slot && change == Change::Stored);
                let Some((stored, (source, _))) = stored.zip(linked.files[path].text.as_ref()) else { continue };
                let site = &self.program.function(id).sites[stored.copy.index()];
                let edits = text.sites[stored.copy.index()].move_edits(source, site.span);
                add(path, index, CopySite::new(site.span, &site.type_name, Verdict::Move(edits), Change::Cast));
            }
        }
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
