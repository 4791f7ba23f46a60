//! The graph's names for objects and their fields.

use sysm_base::flow::PlaceId;
use sysm_facts::{Field, Pointer, Symbol};

use super::emitter::Emitter;
use crate::moves::named_place;
use crate::solved::Solved;

impl Emitter<'_> {
    pub(super) fn new_variable(&mut self, name: &str, ty: Symbol) -> PlaceId {
        let place = self.graph.variable(name);
        self.graph.supply_on_entry(place);
        self.places.known.insert(place, (None, ty));
        place
    }

    pub(super) fn field(&mut self, parent: PlaceId, field: &Field) -> PlaceId {
        let new = || self.graph.distinct_field(parent, &field.name);
        let place = *self.places.fields.entry((parent, field.symbol)).or_insert_with(new);
        self.places.known.insert(place, (Some(parent), field.ty));
        place
    }

    /// The graph's name for a place of the solution.
    pub(super) fn place(&mut self, place: usize) -> PlaceId {
        if let Some(&known) = self.places.solved.get(&place) {
            return known;
        }
        let Solved { function, solution, .. } = self.solved;
        let named = match solution.places()[place].parent {
            Some((parent, field)) => {
                let parent = self.place(parent);
                self.field(parent, &function.fields[field.index()])
            }
            None => {
                let name = function.objects.get(place).map_or("", |variable| &variable.name);
                self.new_variable(name, solution.type_of(function, place))
            }
        };
        self.places.solved.insert(place, named);
        named
    }

    /// The tracked places that `at` may point to or into.
    pub(super) fn places_at(&mut self, at: Pointer) -> Vec<PlaceId> {
        let solution = self.solved.solution;
        let tracked = solution.at(at).iter().filter(|&location| self.tracked.contains(&solution.object(location)));
        let mut places: Vec<usize> = tracked.map(|location| location.place()).collect();
        places.dedup();
        places.into_iter().map(|place| self.place(place)).collect()
    }

    /// The one place that `at` points to, or its proxy.
    pub(super) fn exactly(&mut self, at: Pointer) -> Option<PlaceId> {
        match named_place(self.solved, at) {
            Some(place) => Some(self.place(place)),
            None => self.proxy(at),
        }
    }
}
