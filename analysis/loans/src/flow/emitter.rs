//! What is kept track of while a graph is made.

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::flow::{Builder, Effect, PlaceId, Scalar};
use sysm_base::{Span, flow};
use sysm_facts::{FieldId, Locations, Object, Pointer, Symbol};

use crate::analysis::Derived;
use crate::exposure::Exposure;
use crate::obstacle::Obstacle;
use crate::solved::Solved;

/// An operation of the graph, with the index of the operation that it came from.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub op: u32,
    pub effect: Effect,
    pub place: PlaceId,
    pub span: Span,
}

pub(super) struct Emitter<'a> {
    pub derived: &'a Derived,
    pub solved: &'a Solved<'a>,
    pub exposure: Exposure<'a>,
    pub graph: Builder,
    pub places: Places,
    pub alarms: Alarms,
    /// The objects whose uses go into the graph.
    pub tracked: FxHashSet<Object>,
    pub accesses: Vec<Access>,
    /// The operation being emitted, and its text.
    pub op: usize,
    pub span: Span,
    pub sites: Vec<Option<flow::SiteId>>,
    pub obstacles: Vec<Option<Obstacle>>,
    /// For each site, the object that its edit would move from or turn into a reference.
    pub edited_objects: Vec<Option<Object>>,
    /// The places that are moved from though other code can reach them, and so may be read by other names.
    pub exposed: Vec<usize>,
}

/// The addresses at which a write bears on a number.
pub(super) struct Dependence {
    pub stale_at: Locations,
    /// The insides of the objects that it depends on.
    pub elements: Locations,
}

#[derive(Default)]
pub(super) struct Alarms {
    /// The function may move from something.
    pub are_possible: bool,
    /// The block before this one ended in a call that always throws.
    pub has_thrown: bool,
    /// The block before this one ended in a call that takes these places unless it throws, each with a type, a name and a cast.
    pub taken_on_return: Vec<(PlaceId, Symbol, Span, Span)>,
    pub casts: Vec<(Span, Span)>,
    /// For each named reference to an object with no place of its own, such as an element, a place that acts as one.
    pub proxies: FxHashMap<Pointer, PlaceId>,
    /// For each of those references, the addresses at which a write may refill its object.
    pub refilled_at: FxHashMap<Pointer, Locations>,
    /// The pointers that are fields of others.
    pub fields: FxHashMap<Pointer, (Pointer, FieldId)>,
    /// For each number.
    pub numbers: Vec<Dependence>,
    /// The number that the next write is known to assign.
    pub assigned: Option<Scalar>,
    /// The tracked objects that other code may refill.
    pub escaped: Vec<Object>,
}

#[derive(Default)]
pub(super) struct Places {
    /// By their places in the solution.
    pub solved: FxHashMap<usize, PlaceId>,
    pub fields: FxHashMap<(PlaceId, Symbol), PlaceId>,
    /// The parent and the type of each.
    pub known: FxHashMap<PlaceId, (Option<PlaceId>, Symbol)>,
}

impl Places {
    pub fn ancestry(&self, place: PlaceId) -> impl Iterator<Item = PlaceId> + '_ {
        std::iter::successors(Some(place), |place| self.known[place].0)
    }

    pub fn overlap(&self, one: PlaceId, other: PlaceId) -> bool {
        self.ancestry(one).any(|place| place == other) || self.ancestry(other).any(|place| place == one)
    }

    /// The fields of `place` that have been named so far.
    pub fn fields_of(&self, place: PlaceId) -> Vec<(Symbol, PlaceId)> {
        let own = self.fields.iter().filter(|((parent, _), _)| *parent == place);
        let mut fields = Vec::from_iter(own.map(|(&(_, symbol), &field)| (symbol, field)));
        fields.sort();
        fields
    }

    pub fn ty(&self, place: PlaceId) -> Symbol {
        self.known[&place].1
    }
}
