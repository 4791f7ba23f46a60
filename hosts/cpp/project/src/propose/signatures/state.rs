//! What is to become of each group, and what follows from that for the files.

use std::collections::BTreeSet;
use std::path::Path;

use sysm_base::{Reason, Span};
use sysm_cpp_extract::{Origin, Part, Referent};
use sysm_facts::{FunctionId, Op, Program};

use super::groups::{Cause, Group, Groups};
use crate::link::Linked;
use crate::report::{Change, CopySite, Detail, Results, Verdict};

/// What is to become of one group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum State {
    /// A `const&`, whose argument each caller shows to be unchanged throughout the call.
    Guarded,
    /// A `const&`, which each body shows to be right for any argument.
    Free,
    /// A result that becomes a `const&` to something that lies there.
    Getter(Referent),
    /// A const reference that becomes something to move from. Each body shows that the argument is unchanged up to its
    /// copy, or else each caller that lends an object shows that it is throughout the call.
    Stored {
        is_guarded: bool,
    },
    Stays(Reason),
}

pub(crate) struct Signatures<'l> {
    pub(super) program: &'l Program,
    pub(super) groups: Groups<'l>,
    pub(super) states: Vec<State>,
    /// The parameters that become references with no `const`.
    pub(super) mutable: BTreeSet<usize>,
    /// For each group, the change that it is a part of.
    pub(super) changes: Vec<usize>,
    /// An accepted doubt that each group rests on.
    pub(super) doubts: Vec<Option<Reason>>,
    /// What each group was given up for.
    pub(super) causes: Vec<Option<Cause<'l>>>,
}

impl<'l> Signatures<'l> {
    pub(super) fn is_live(&self, group: usize) -> bool {
        !matches!(self.states[group], State::Stays(_))
    }

    /// Why the parameter in this slot of the function stays as it is, if it does.
    pub(super) fn reason(&self, id: FunctionId, slot: usize) -> Option<Reason> {
        match self.groups.at(self.program.function(id).symbol, slot).map(|group| self.states[group]) {
            Some(State::Stays(reason)) => Some(reason),
            Some(_) => None,
            None => Some(Reason::Signature),
        }
    }

    /// What leads to that reason, and where.
    pub(super) fn cause(&self, linked: &Linked<'_>, id: FunctionId, slot: usize) -> Option<Detail> {
        self.detail(linked, self.groups.at(self.program.function(id).symbol, slot)?, self.groups.texts[&id].0)
    }

    /// What keeps a group as it is, for a reader of the file `own`.
    fn detail(&self, linked: &Linked<'_>, group: usize, own: &Path) -> Option<Detail> {
        let name = |path: &Path| Some(path.file_name()?.to_string_lossy().into_owned());
        let line = |(path, span): (&Path, Span)| {
            Some((name(path)?, linked.files[path].text.as_ref()?.0.line(span.start) as usize))
        };
        let (what, place) = match self.causes[group]? {
            Cause::Pinned(pin) => (Some(&*pin.what), pin.place.clone()),
            Cause::Text(what, text) => (what, text.and_then(line)),
        };
        let place = place.map(|(file, line)| {
            if Some(&file) == name(own).as_ref() { format!("line {line}") } else { format!("{file}:{line}") }
        });
        let parts = Vec::from_iter(what.into_iter().chain(place.as_deref()));
        (!parts.is_empty()).then(|| Detail::Line(parts.join(", at ")))
    }

    /// A template's result has a type only in its instantiations.
    fn type_name(&self, group: &Group<'l>, part: &'l Part) -> &'l str {
        let copied = |id: &FunctionId| {
            let site = self.groups.texts.get(id)?.1.returned.first().filter(|_| group.slot == 0)?;
            Some(&self.program.function(*id).sites[site.index()].type_name)
        };
        group.bodies.iter().find_map(copied).unwrap_or(&part.type_name)
    }

    /// Reports each result that is always a copy, and stays one.
    fn add_declined_results(&self, linked: &Linked<'_>, results: &mut Results) {
        for (index, group) in self.groups.all.iter().enumerate().filter(|(_, group)| group.slot == 0) {
            let State::Stays(reason) = self.states[index] else { continue };
            let texts = group.bodies.iter().filter_map(|id| self.groups.texts.get(id));
            for &(path, text) in texts.filter(|(_, text)| text.is_getter && !text.returned.is_empty()) {
                let own = group.parts.iter().find(|(own, part)| *own == path && text.span.covers(part.span));
                let Some(&(_, part)) = own else { continue };
                let verdict = Verdict::Stays(reason, self.detail(linked, index, path));
                let site = CopySite::new(part.span, self.type_name(group, part), verdict, Change::Getter);
                results.entry(path.to_owned()).or_default().declined.insert(part.span.start, site);
            }
        }
    }

    /// For each group, the first of those that are one change with it. A result that is handed on would dangle, and a
    /// parameter that is handed on would cost a copy more, if the callee stayed as it is.
    pub(super) fn join_changes(&self) -> Vec<usize> {
        let mut changes = Vec::from_iter(0..self.states.len());
        for (index, group) in self.groups.all.iter().enumerate().filter(|&(index, _)| self.is_live(index)) {
            let dependents = group.calls.iter().filter_map(|call| match call.origin {
                Origin::Returned(_) => self.groups.at(self.program.function(call.caller).symbol, 0),
                _ => self.forwarder(call.caller, call.op, group.slot),
            });
            for dependent in dependents.filter(|&it| self.is_live(it)) {
                let (first, last) = (changes[index].min(changes[dependent]), changes[index].max(changes[dependent]));
                changes.iter_mut().filter(|it| **it == last).for_each(|it| *it = first);
            }
        }
        changes
    }

    /// The changes to the functions that `id` calls in this part of its text.
    pub fn called_by(&self, id: FunctionId, part: Span) -> Vec<usize> {
        let callees = self.program.function(id).ops.iter().filter_map(|(op, span)| match op {
            Op::Call(call) if part.covers(*span) => self.program.callee(call.callee)?.symbol(),
            _ => None,
        });
        callees
            .flat_map(|callee| self.groups.of_function(callee))
            .filter(|&group| self.is_live(group))
            .map(|group| self.changes[group])
            .collect()
    }

    /// Says at the last copy of each const reference parameter why that stays a reference.
    fn explain_stored(&self, linked: &Linked<'_>, results: &mut Results) {
        for (index, group) in self.groups.all.iter().enumerate().filter(|(_, group)| !group.is_value) {
            let State::Stays(reason) = self.states[index] else { continue };
            for (&id, &(path, text)) in group.bodies.iter().filter_map(|id| self.groups.texts.get_key_value(id)) {
                let Some(stored) = text.stored.iter().find(|stored| stored.slot == group.slot) else { continue };
                let at = self.program.function(id).sites[stored.copy.index()].span.start;
                let copy = results.get_mut(path).and_then(|result| result.copies.get_mut(&at));
                let Some(Verdict::Stays(_, detail @ None)) = copy.map(|copy| &mut copy.verdict) else { continue };
                let why = match (self.detail(linked, index, path), reason) {
                    (Some(Detail::Line(cause)), Reason::Signature | Reason::NoGain) => cause,
                    (Some(Detail::Line(cause)), _) => format!("{}: {cause}", reason.text()),
                    _ => reason.text().into(),
                };
                *detail = Some(Detail::Line(format!("the parameter stays a reference, since {why}")));
            }
        }
    }

    /// Puts the edits of each change in the results of its files.
    pub fn add_edits(&self, linked: &Linked<'_>, results: &mut Results) {
        self.add_declined_results(linked, results);
        self.explain_stored(linked, results);
        let mut add = |path: &Path, group: usize, copy: CopySite| {
            let result = results.entry(path.to_owned()).or_default();
            result.declined.remove(&copy.span.start);
            result.copies.insert(
                copy.span.start,
                CopySite { group: Some(self.changes[group]), doubt: self.doubts[group], ..copy },
            );
        };
        for (index, group) in self.groups.all.iter().enumerate().filter(|&(index, _)| self.is_live(index)) {
            let change = match self.states[index] {
                State::Getter(_) => Change::Getter,
                State::Stored { .. } => Change::Stored,
                _ if self.mutable.contains(&index) => Change::MutableReference,
                _ => Change::Reference,
            };
            for &(path, part) in &group.parts {
                let edits = if change == Change::MutableReference { &part.mutable_edits } else { &part.edits };
                let verdict = Verdict::Edited(edits.clone().unwrap_or_default());
                add(path, index, CopySite::new(part.span, self.type_name(group, part), verdict, change));
            }
            for (id, (path, text)) in group.bodies.iter().map(|id| (*id, self.groups.texts[id])) {
                let stored = text.stored.iter().find(|stored| stored.slot == group.slot && change == Change::Stored);
                let Some((stored, (source, _))) = stored.zip(linked.files[path].text.as_ref()) else { continue };
                let site = &self.program.function(id).sites[stored.copy.index()];
                let edits = text.sites[stored.copy.index()].move_edits(source, site.span);
                add(path, index, CopySite::new(site.span, &site.type_name, Verdict::Edited(edits), Change::Cast));
            }
        }
    }
}
