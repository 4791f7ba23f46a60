//! What is to become of each group, and what follows from that for the files.

use std::path::Path;

use sysm_base::{Reason, Span};
use sysm_facts::{FunctionId, Op, Program};

use super::groups::Groups;
use crate::link::Linked;
use crate::report::{Change, CopySite, Detail, Results, Verdict};

/// What is to become of one group.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum State {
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

pub(crate) struct Signatures<'l> {
    pub(super) program: &'l Program,
    pub(super) groups: Groups<'l>,
    pub(super) states: Vec<State>,
    /// An accepted doubt that each group rests on.
    pub(super) doubts: Vec<Option<Reason>>,
    /// The function that each group was given up for, and the text there that leads to the reason.
    pub(super) causes: Vec<Option<(FunctionId, Option<Span>)>>,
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

    /// Where that reason lies, as the end of a sentence.
    pub(super) fn cause(&self, linked: &Linked<'_>, id: FunctionId, slot: usize) -> Option<Detail> {
        let (function, span) = self.causes[self.groups.at(self.program.function(id).symbol, slot)?]?;
        let path = self.groups.texts[&function].0;
        let line = linked.files[path].text.as_ref()?.0.line(span?.start);
        Some(Detail::Line(if path == self.groups.texts[&id].0 {
            format!("line {line}")
        } else {
            format!("{}:{line}", path.file_name()?.display())
        }))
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
    pub fn add_edits(&self, linked: &Linked<'_>, results: &mut Results) {
        let mut add = |path: &Path, group: usize, copy: CopySite| {
            let result = results.entry(path.to_owned()).or_default();
            result.declined.remove(&copy.span.start);
            result.copies.insert(copy.span.start, CopySite { group: Some(group), doubt: self.doubts[group], ..copy });
        };
        for (index, group) in self.groups.all.iter().enumerate().filter(|&(index, _)| self.is_live(index)) {
            let change = match self.states[index] {
                State::Getter => Change::Getter,
                State::Stored => Change::Stored,
                _ => Change::Reference,
            };
            for &(path, part) in &group.parts {
                let verdict = Verdict::Edited(part.edits.clone().unwrap_or_default());
                add(path, index, CopySite::new(part.span, &part.type_name, verdict, change));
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
