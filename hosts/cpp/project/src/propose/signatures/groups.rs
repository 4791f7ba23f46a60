//! The declarations that have to change together, and the calls that each such change would reach.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::{Reason, Span};
use sysm_cpp_extract::{BodyText, Declaration, Origin, Part, Pin, never_runs};
use sysm_facts::{FunctionId, Program, Symbol};

use crate::link::Linked;

/// What keeps a group as it is.
#[derive(Clone, Copy)]
pub(super) enum Cause<'l> {
    Pinned(&'l Pin),
    /// A clause about the function, and the text that it holds for.
    Text(Option<&'static str>, Option<(&'l Path, Span)>),
}

/// One argument, or the result, of the call at `op`.
#[derive(Clone, Copy)]
pub(super) struct Use<'l> {
    pub caller: FunctionId,
    pub op: u32,
    pub origin: &'l Origin,
}

impl<'l> Use<'l> {
    /// The functions whose result the argument may be.
    pub fn makers(&self) -> &'l [Symbol] {
        if let Origin::New { by } = self.origin { by } else { &[] }
    }
}

/// One parameter, or the result, of a function, of all that override it or that it overrides, and of all instantiations.
pub(super) struct Group<'l> {
    pub slot: usize,
    /// It is a value that might be a `const&`, and not the other way round.
    pub is_value: bool,
    is_pack: bool,
    /// Its text in each declaration.
    pub parts: Vec<(&'l Path, &'l Part)>,
    pub bodies: Vec<FunctionId>,
    pub calls: Vec<Use<'l>>,
    /// Why the declarations rule out a change, whatever the bodies do.
    pub obstacle: Option<(Reason, Cause<'l>)>,
    /// Code that no unit compiles may call it.
    pub has_unread_caller: bool,
}

impl Group<'_> {
    /// Its slots in a function or a call that has `count`.
    pub fn slots(&self, count: usize) -> Range<usize> {
        self.slot..if self.is_pack { count } else { self.slot + 1 }
    }
}

pub(super) struct Groups<'l> {
    pub all: Vec<Group<'l>>,
    pub texts: FxHashMap<FunctionId, (&'l Path, &'l BodyText)>,
    /// For each function, the representative of its family: all that it overrides or that override it.
    families: FxHashMap<Symbol, Symbol>,
    by_slot: BTreeMap<(Symbol, usize), usize>,
}

impl<'l> Groups<'l> {
    /// `ban` says why the text at an offset of a file can't be edited.
    pub fn of(linked: &'l Linked<'l>, ban: &dyn Fn(&Path, u32) -> Option<Reason>) -> Self {
        let notes = || linked.files.iter().flat_map(|(&path, file)| file.notes.iter().map(move |notes| (path, notes)));
        let declarations =
            Vec::from_iter(notes().flat_map(|(path, notes)| notes.declarations.iter().map(move |it| (path, it))));

        let readings = linked.files.iter().flat_map(|(&path, file)| file.readings.iter().map(move |it| (path, it)));
        let texts =
            readings.flat_map(|(path, reading)| reading.iter().map(move |(id, text)| (*id, (path, text)))).collect();
        let mut groups = Groups { all: Vec::new(), texts, families: families(&declarations), by_slot: BTreeMap::new() };
        for &(path, declaration) in &declarations {
            for part in &declaration.parts {
                let closed = (!linked.program.premises().is_closed).then_some(Reason::UnreadIncluder);
                let mut obstacle = ban(path, part.span.start).or(closed);
                let group = groups.entry(declaration.function, part);
                match group.parts.iter().find(|(known, other)| *known == path && other.span == part.span) {
                    Some((_, other)) if other.edits != part.edits => obstacle = Some(Reason::Disagreement),
                    Some(_) => {}
                    None => group.parts.push((path, part)),
                }
                let obstacle = obstacle.or(part.edits.is_none().then_some(Reason::Declaration));
                let cause = Cause::Text(None, Some((path, part.span)));
                group.obstacle = group.obstacle.or(obstacle.map(|reason| (reason, cause)));
            }
        }
        for pin in notes().flat_map(|(_, notes)| &notes.pins) {
            for index in Vec::from_iter(groups.of_function(pin.function)) {
                if pin.slot.is_none_or(|slot| groups.at(pin.function, slot) == Some(index)) {
                    groups.all[index].obstacle.get_or_insert((Reason::Signature, Cause::Pinned(pin)));
                }
            }
        }
        let clashing = clashing(&declarations);
        for &(_, declaration) in &declarations {
            groups.add_declaration(linked, declaration, clashing.contains(&declaration.function));
        }
        groups.find_calls(linked);
        groups.refuse_shared_text();
        groups
    }

    /// Gives each group of its family the bodies of `declaration`, and what that has against a change.
    fn add_declaration(&mut self, linked: &Linked<'_>, declaration: &Declaration, clashes: bool) {
        let (program, bodies) = (&linked.program, linked.program.bodies(declaration.function));
        let is_defined =
            (declaration.needs_no_body || !bodies.is_empty()) && bodies.iter().all(|id| self.texts.contains_key(id));
        for index in Vec::from_iter(self.of_function(declaration.function)) {
            let group = &mut self.all[index];
            let is_alike =
                |it: &Part| (it.slot, it.is_value, it.is_pack) == (group.slot, group.is_value, group.is_pack);
            let has_part = declaration.pattern.is_some() || declaration.parts.iter().any(is_alike);
            let is_mentioned = program.has_any(&declaration.unread_mentions);
            // A `const&` that is right for any argument is right for a call that wasn't read.
            let is_only_called = group.slot > 0
                && group.is_value
                && declaration.unread_pins.as_ref().is_some_and(|pins| !program.has_any(pins));
            let obstacles = [
                (!is_defined, Reason::Signature, Some("one of its bodies wasn't read")),
                (!has_part, Reason::Signature, Some("one of its declarations or overriders can't change with it")),
                (group.slot > 0 && clashes, Reason::Signature, Some("an overload differs only in how it takes this")),
                (
                    is_mentioned && !is_only_called,
                    Reason::Hidden,
                    Some("code that this build doesn't compile names the function"),
                ),
            ];
            let found = obstacles.into_iter().find(|&(applies, ..)| applies);
            group.obstacle = group.obstacle.or(found.map(|(_, reason, what)| (reason, Cause::Text(what, None))));
            group.has_unread_caller |= is_mentioned || program.has_any(declaration.nameless_calls.as_slice());
            let new = Vec::from_iter(bodies.iter().filter(|id| !group.bodies.contains(id)));
            group.bodies.extend(new);
        }
    }

    fn entry(&mut self, function: Symbol, part: &Part) -> &mut Group<'l> {
        let index = *self.by_slot.entry((self.families[&function], part.slot)).or_insert(self.all.len());
        if index == self.all.len() {
            self.all.push(Group {
                slot: part.slot,
                is_value: part.is_value,
                is_pack: part.is_pack,
                parts: Vec::new(),
                bodies: Vec::new(),
                calls: Vec::new(),
                obstacle: None,
                has_unread_caller: false,
            });
        }
        &mut self.all[index]
    }

    /// The index of the group that has this slot of `function`.
    pub fn at(&self, function: Symbol, slot: usize) -> Option<usize> {
        self.of_function(function).find(|&group| self.all[group].slots(usize::MAX).contains(&slot))
    }

    /// The indices of the groups of `function`.
    pub fn of_function(&self, function: Symbol) -> impl Iterator<Item = usize> {
        let ranges = self.families.get(&function).map(|&family| self.by_slot.range((family, 0)..(family, usize::MAX)));
        ranges.into_iter().flatten().map(|(_, &group)| group)
    }

    fn find_calls(&mut self, linked: &Linked<'_>) {
        for caller in linked.program.ids() {
            let function = linked.program.function(caller);
            let text = self.texts.get(&caller).map(|&(_, text)| text);
            if linked.program.has_any(&[never_runs(function.symbol)]) {
                continue;
            }
            for (op, call) in function.calls() {
                let Some(callee) = linked.program.callee(call.callee).and_then(|callee| callee.symbol()) else {
                    continue;
                };
                // What a virtual call runs only hands the arguments on to an overrider.
                if text.is_none() && self.families.get(&function.symbol) == self.families.get(&callee) {
                    continue;
                }
                for group in Vec::from_iter(self.of_function(callee)) {
                    let (group, crossings) = (&mut self.all[group], text.map_or(&[][..], |text| &text.crossings));
                    for slot in group.slots(call.arguments.len()) {
                        let crossing = crossings.iter().find(|each| each.op as usize == op && each.slot == slot);
                        let origin = crossing.map_or(&Origin::Unknown, |crossing| &crossing.origin);
                        group.calls.push(Use { caller, op: op as u32, origin });
                    }
                }
            }
        }
    }

    /// Whether a stored parameter may have a function object that changes when it is called.
    pub fn is_stateful(&self, program: &Program, group: &Group<'_>) -> bool {
        let mut stored = group.bodies.iter().flat_map(|id| &self.texts[id].1.stored);
        stored.any(|it| it.slot == group.slot && program.has_any(&it.stateful))
    }

    /// The text at `span` of a function, if that was read.
    pub fn cause(&self, what: Option<&'static str>, id: FunctionId, span: Option<Span>) -> Cause<'l> {
        Cause::Text(what, self.texts.get(&id).map(|&(path, _)| path).zip(span))
    }

    /// One piece of text may declare another function in each unit, by way of a macro.
    fn refuse_shared_text(&mut self) {
        let mut owners = BTreeMap::<_, BTreeSet<usize>>::new();
        for (index, group) in self.all.iter().enumerate() {
            for &(path, part) in &group.parts {
                owners.entry((path, part.span)).or_default().insert(index);
            }
        }
        for index in owners.into_values().filter(|owners| owners.len() > 1).flatten() {
            self.all[index].obstacle = Some((Reason::Disagreement, Cause::Text(None, None)));
        }
    }
}

fn families(declarations: &[(&Path, &Declaration)]) -> FxHashMap<Symbol, Symbol> {
    let mut relatives = BTreeMap::<Symbol, Vec<Symbol>>::new();
    for (_, Declaration { function, family, .. }) in declarations {
        relatives.entry(*function).or_default().extend(family);
        family.iter().for_each(|&other| relatives.entry(other).or_default().push(*function));
    }
    let mut families = FxHashMap::default();
    for &first in relatives.keys() {
        let mut pending = vec![first];
        while let Some(next) = pending.pop() {
            if let std::collections::hash_map::Entry::Vacant(entry) = families.entry(next) {
                entry.insert(first);
                pending.extend(&relatives[&next]);
            }
        }
    }
    families
}

/// The functions that a new signature might make one with another, which no single unit need declare too.
fn clashing(declarations: &[(&Path, &Declaration)]) -> FxHashSet<Symbol> {
    let mut alike = FxHashMap::<Symbol, Vec<&Declaration>>::default();
    for &(_, declaration) in declarations {
        declaration.overload.into_iter().for_each(|overload| alike.entry(overload).or_default().push(declaration));
    }
    let written = |it: &Declaration| it.pattern.unwrap_or(it.function);
    let differing = alike.into_values().filter(|all| all.iter().any(|it| written(it) != written(all[0])));
    differing.flatten().map(|it| it.function).collect()
}
