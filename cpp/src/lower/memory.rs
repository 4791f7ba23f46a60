//! The objects that a function can name, and what each may point to.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use sysm_calculus::Span;

use super::{Input, Slot};
use crate::clang::{Cursor, Type};
use crate::linkage::Reliance;

/// Globals, the heap, and whatever else lies outside. What it points to has escaped.
pub(super) const WORLD: usize = 0;
/// What functions without a visible body may have kept.
pub(super) const UNSEEN: usize = 1;
/// What is named where the lowering can't follow.
pub(super) const HIDDEN: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    Whole,
    /// One of its base classes.
    Base,
    /// Something that it contains or owns.
    Inside,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Loc {
    pub place: usize,
    pub fit: Fit,
}

pub(super) type Locs = BTreeSet<Loc>;

pub(super) fn inside(locs: impl IntoIterator<Item = Loc>) -> Locs {
    locs.into_iter().map(|loc| Loc { fit: Fit::Inside, ..loc }).collect()
}

pub(super) fn outside(root: usize) -> Locs {
    Locs::from([Loc { place: root, fit: Fit::Inside }])
}

/// What is known of an expression.
#[derive(Clone, Debug, Default)]
pub(super) struct Value {
    /// The objects that it may designate. A temporary has none.
    pub at: Locs,
    /// The objects that it may point to.
    pub to: Locs,
    /// It was reached through a pointer, which might have led elsewhere.
    pub is_indirect: bool,
    /// Its text, if it is a variable or a field of one.
    pub name: Option<Span>,
    /// The name is the object's own, and not a reference to it.
    pub is_direct: bool,
    /// The `std::move` or the cast around it.
    pub moved_by: Option<Span>,
    /// What stands in for an object that has no place of its own.
    pub stand_in: Option<Loc>,
}

impl Value {
    pub fn pointing_to(to: Locs) -> Self {
        Value { to, ..Value::default() }
    }

    /// The one object that it designates.
    pub fn only(&self) -> Option<Loc> {
        self.at.first().copied().filter(|loc| self.at.len() == 1 && loc.fit != Fit::Inside)
    }

    /// The place whose moves and uses are those of the object.
    pub fn followed(&self) -> Option<Loc> {
        self.only().or(self.stand_in)
    }

    /// The place that it designates on every run.
    pub fn certain_place(&self) -> Option<usize> {
        let loc = self.stand_in.or(self.only().filter(|_| !self.is_indirect))?;
        (loc.fit == Fit::Whole).then_some(loc.place)
    }

    pub fn sources(&self) -> Locs {
        &self.at | &self.to
    }

    pub fn or(self, other: Value) -> Value {
        Value { at: &self.at | &other.at, to: &self.to | &other.to, is_indirect: true, ..Value::default() }
    }
}

/// A variable, or a stand-in for memory that isn't the function's.
#[derive(Default)]
pub(super) struct Root<'u> {
    pub name: String,
    pub ty: Option<Type<'u>>,
    pub declaration: Option<Cursor<'u>>,
    pub declared: Span,
    pub place: usize,
    /// What it stands for in the caller, unless it is local.
    pub slot: Option<Slot<'u>>,
    pub is_owned: bool,
    pub holds: Locs,
    /// What a reference is bound to.
    pub binding: Option<Value>,
    /// It is one of the names of a structured binding.
    pub is_part: bool,
    pub uses: Uses,
    /// It is a `shared_ptr` whose last release nothing could notice.
    pub is_quiet_share: bool,
    /// Code that wasn't followed has made or changed it.
    pub is_foreign: bool,
}

/// Counts from the current walk.
#[derive(Clone, Copy, Default)]
pub(super) struct Uses {
    pub all: u32,
    /// Those that only go through a smart pointer, or lend it to a function that does no more.
    pub through: u32,
    pub is_made_quietly: bool,
}

pub(super) struct Place<'u> {
    pub root: usize,
    pub parent: Option<usize>,
    pub field: Option<Cursor<'u>>,
    pub ty: Option<Type<'u>>,
}

pub(super) struct Memory<'u> {
    pub roots: Vec<Root<'u>>,
    pub places: Vec<Place<'u>>,
    pub variables: FxHashMap<Cursor<'u>, usize>,
    slots: FxHashMap<Slot<'u>, usize>,
    fields: FxHashMap<(usize, Cursor<'u>), usize>,
    has_changed: bool,
    /// What has been given to functions of other translation units.
    pub handed: BTreeMap<Reliance, Locs>,
    /// The places whose elements may have passed to another owner, each with the type that gave them up.
    pub relocated: Vec<(usize, Type<'u>)>,
    /// The counts of the walk that has just ended, by root.
    pub last_uses: Vec<Uses>,
    /// The roots that had escaped by the end of that walk.
    escaped: BTreeSet<usize>,
}

impl<'u> Memory<'u> {
    pub fn new() -> Self {
        let (roots, places, variables, slots, fields, has_changed, handed, last_uses, escaped) = Default::default();
        let relocated = Vec::new();
        let mut memory =
            Memory { roots, places, variables, slots, fields, has_changed, handed, relocated, last_uses, escaped };
        for slot in [Slot::World, Slot::Unseen, Slot::Unseen] {
            memory.add(Root { name: "<outside>".into(), slot: Some(slot), ..Root::default() });
        }
        memory
    }

    pub fn add(&mut self, root: Root<'u>) -> usize {
        let index = self.roots.len();
        self.places.push(Place { root: index, parent: None, field: None, ty: root.ty });
        self.roots.push(Root { place: self.places.len() - 1, ..root });
        index
    }

    /// All that the caller's `input` points to, at any distance.
    pub fn beyond(&mut self, input: Input<'u>) -> Loc {
        let root = self.stand_in(Slot::Beyond(input), || Root { name: "<beyond>".into(), ..Root::default() });
        let loc = Loc { place: self.roots[root].place, fit: Fit::Inside };
        self.roots[root].holds.insert(loc);
        loc
    }

    /// The caller's object that `input` refers to.
    pub fn referent(&mut self, input: Input<'u>, root: impl FnOnce() -> Root<'u>) -> usize {
        let (beyond, root) = (self.beyond(input), self.stand_in(Slot::Referent(input), root));
        self.roots[root].holds.insert(beyond);
        root
    }

    fn stand_in(&mut self, slot: Slot<'u>, root: impl FnOnce() -> Root<'u>) -> usize {
        if let Some(&known) = self.slots.get(&slot) {
            return known;
        }
        let index = self.add(Root { slot: Some(slot), ..root() });
        self.slots.insert(slot, index);
        index
    }

    pub fn whole(&self, root: usize) -> Loc {
        Loc { place: self.roots[root].place, fit: Fit::Whole }
    }

    pub fn root_of(&self, loc: Loc) -> usize {
        self.places[loc.place].root
    }

    pub fn field(&mut self, parent: usize, field: Cursor<'u>) -> usize {
        let root = self.places[parent].root;
        *self.fields.entry((parent, field)).or_insert_with(|| {
            self.places.push(Place { root, parent: Some(parent), field: Some(field), ty: Some(field.ty()) });
            self.places.len() - 1
        })
    }

    /// `place`, then each place that it is part of.
    pub fn ancestry(&self, place: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(place), |&place| self.places[place].parent)
    }

    pub fn overlap(&self, one: usize, other: usize) -> bool {
        self.places[one].root == self.places[other].root
            && (self.ancestry(one).any(|place| place == other) || self.ancestry(other).any(|place| place == one))
    }

    /// What the pointers within the objects `at` point to. What has escaped is lost in the world.
    pub fn contents(&self, at: &Locs) -> Locs {
        let roots = at.iter().map(|&loc| self.root_of(loc));
        roots.flat_map(|root| if root <= HIDDEN { outside(WORLD) } else { self.roots[root].holds.clone() }).collect()
    }

    /// `from`, and all that can be reached from there.
    pub fn reach(&self, from: &Locs) -> Locs {
        let (mut reached, mut pending) = (from.clone(), Vec::from_iter(from.iter().copied()));
        while let Some(root) = pending.pop().map(|loc| self.root_of(loc)) {
            if root > HIDDEN {
                pending.extend(self.roots[root].holds.iter().filter(|&&loc| reached.insert(loc)));
            }
        }
        reached
    }

    pub fn hold(&mut self, root: usize, pointees: impl IntoIterator<Item = Loc>) {
        for pointee in pointees {
            self.has_changed |= self.roots[root].holds.insert(pointee) && root > HIDDEN;
        }
    }

    pub fn hand_over(&mut self, reliance: Reliance, given: &Locs) {
        let own: Vec<Loc> = given.iter().copied().filter(|&loc| self.root_of(loc) > HIDDEN).collect();
        if !own.is_empty() {
            self.handed.entry(reliance).or_default().extend(own);
        }
    }

    /// Notes a move, swap or splice, after which pointers to the elements of `from` lead into something else.
    pub fn relocate(&mut self, from: &Locs, ty: Type<'u>) {
        for loc in from {
            if !self.relocated.contains(&(loc.place, ty)) {
                self.relocated.push((loc.place, ty));
            }
        }
    }

    /// Whether some pointer or reference may lead to an element of `place`.
    pub fn is_pointed_into(&self, place: usize) -> bool {
        let others = self.roots.iter().enumerate().filter(|&(index, _)| index != self.places[place].root);
        let mut pointees = others.flat_map(|(_, root)| {
            root.holds.iter().chain(root.binding.iter().flat_map(|bound| bound.at.iter().chain(&bound.to)))
        });
        place == HIDDEN || pointees.any(|loc| loc.fit == Fit::Inside && self.overlap(loc.place, place))
    }

    /// Whether code elsewhere could name the object.
    pub fn is_exposed(&self, loc: Loc) -> bool {
        self.roots[self.root_of(loc)].slot.is_some() || self.escaped.contains(&self.root_of(loc))
    }

    /// Ends a walk, and says whether another would see more.
    pub fn settle(&mut self) -> bool {
        let kept = self.roots.iter().filter(|root| root.slot.is_some()).flat_map(|root| &root.holds).copied().collect();
        self.escaped = self.reach(&kept).into_iter().map(|loc| self.root_of(loc)).collect();
        self.last_uses = self.roots.iter_mut().map(|root| std::mem::take(&mut root.uses)).collect();
        for (root, uses) in self.roots.iter_mut().zip(&self.last_uses) {
            let is_quiet = uses.is_made_quietly && uses.all == uses.through;
            self.has_changed |= std::mem::replace(&mut root.is_quiet_share, is_quiet) != is_quiet;
        }
        std::mem::take(&mut self.has_changed)
    }
}
