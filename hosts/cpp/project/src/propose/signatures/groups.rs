//! The declarations that have to change together, and the calls that each such change would reach.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::Reason;
use sysm_cpp_extract::{BodyText, Declaration, Origin, Part};
use sysm_facts::{FunctionId, Symbol};

use crate::link::Linked;

/// One parameter, or the result, of a function and of all that override it or that it overrides.
pub(super) struct Group<'l> {
    pub slot: usize,
    /// It is a value that might be a `const&`, and not the other way round.
    pub is_value: bool,
    /// Its text in each declaration.
    pub parts: Vec<(&'l Path, &'l Part)>,
    pub bodies: Vec<FunctionId>,
    /// Each call, by its caller.
    pub calls: Vec<(FunctionId, &'l Origin)>,
    /// Why the declarations rule out a change, whatever the bodies do.
    pub obstacle: Option<Reason>,
    /// Code that no unit compiles may call it, though it doesn't name it.
    pub has_nameless_caller: bool,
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
        let fixed: FxHashSet<Symbol> = notes().flat_map(|(_, notes)| &notes.fixed).copied().collect();
        let readings = linked.files.iter().flat_map(|(&path, file)| file.readings.iter().map(move |it| (path, it)));
        let texts =
            readings.flat_map(|(path, reading)| reading.iter().map(move |(id, text)| (*id, (path, text)))).collect();
        let mut groups = Groups { all: Vec::new(), texts, families: families(&declarations), by_slot: BTreeMap::new() };
        let clashing = clashing(&declarations);
        for &(path, declaration) in &declarations {
            let bodies = linked.program.bodies(declaration.function);
            let is_read = |id: &FunctionId| groups.texts.contains_key(id);
            let is_defined = (declaration.is_pure || !bodies.is_empty()) && bodies.iter().all(is_read);
            let is_fixed =
                [declaration.function].iter().chain(&declaration.family).any(|symbol| fixed.contains(symbol));
            for part in &declaration.parts {
                let obstacles = [
                    ban(path, part.span.start),
                    (!linked.program.premises().is_closed).then_some(Reason::UnreadIncluder),
                    (is_fixed || !is_defined || (part.slot > 0 && clashing.contains(&declaration.function)))
                        .then_some(Reason::Signature),
                    linked.program.has_any(&declaration.unread_mentions).then_some(Reason::Hidden),
                    part.edits.is_none().then_some(Reason::Declaration),
                ];
                let group = groups.entry(declaration.function, part);
                group.obstacle = group.obstacle.or(obstacles.into_iter().flatten().next());

                group.has_nameless_caller |= linked.program.has_any(declaration.nameless_calls.as_slice());
                let new = Vec::from_iter(bodies.iter().filter(|id| !group.bodies.contains(id)));
                group.bodies.extend(new);
                match group.parts.iter().find(|(known, other)| *known == path && other.span == part.span) {
                    Some((_, other)) if other.edits != part.edits => group.obstacle = Some(Reason::Disagreement),
                    Some(_) => {}
                    None => group.parts.push((path, part)),
                }
            }
        }
        groups.find_calls(linked);
        groups.refuse_shared_text();
        groups
    }

    fn entry(&mut self, function: Symbol, part: &Part) -> &mut Group<'l> {
        let index = *self.by_slot.entry((self.families[&function], part.slot)).or_insert(self.all.len());
        if index == self.all.len() {
            self.all.push(Group {
                slot: part.slot,
                is_value: part.is_value,
                parts: Vec::new(),
                bodies: Vec::new(),
                calls: Vec::new(),
                obstacle: None,
                has_nameless_caller: false,
            });
        }
        &mut self.all[index]
    }

    /// The index of the group that has this slot of `function`.
    pub fn at(&self, function: Symbol, slot: usize) -> Option<usize> {
        self.by_slot.get(&(*self.families.get(&function)?, slot)).copied()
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
                    let crossing = crossings.iter().find(|each| each.op as usize == op && each.slot == group.slot);
                    group.calls.push((caller, crossing.map_or(&Origin::Unknown, |crossing| &crossing.origin)));
                }
            }
        }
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
            self.all[index].obstacle = Some(Reason::Disagreement);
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
    let mut alike = FxHashMap::<Symbol, FxHashSet<Symbol>>::default();
    for (overload, declaration) in declarations.iter().filter_map(|(_, it)| Some((it.overload?, it))) {
        alike.entry(overload).or_default().insert(declaration.function);
    }
    alike.into_values().filter(|functions| functions.len() > 1).flatten().collect()
}
