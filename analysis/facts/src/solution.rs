//! What the pointers of one function may reach.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::{FieldId, Function, Location, Locations, Object, Pointer, Program, Storage, Symbol};

/// An object, or a field at any depth below one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub object: Object,
    /// The index of the place that it is a field of, and which field.
    pub parent: Option<(usize, FieldId)>,
}

/// What each pointer of one [`crate::Expanded`] function may reach, at any time.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Solution {
    places: Vec<Place>,
    fields: FxHashMap<(usize, FieldId), usize>,
    /// The points-to set of each pointer.
    pub pointers: Vec<Locations>,
    /// For each object, where the pointers that are stored in it may point. For an escape root, that is transitive.
    pub holds: Vec<Locations>,
    /// For each object, where its parts may have been moved to.
    pub heirs: Vec<Locations>,
}

impl Solution {
    /// One in which nothing points anywhere.
    pub fn empty(objects: usize, pointers: usize) -> Self {
        let sets = |count| vec![Locations::default(); count];
        Solution {
            places: (0..objects as u32).map(|index| Place { object: Object(index), parent: None }).collect(),
            fields: FxHashMap::default(),
            pointers: sets(pointers),
            holds: sets(objects),
            heirs: sets(objects),
        }
    }

    /// The objects, then the fields that it tells apart.
    pub fn places(&self) -> &[Place] {
        &self.places
    }

    /// The place that is `field` of `parent`, if it has one.
    pub fn field(&self, parent: usize, field: FieldId) -> Option<usize> {
        self.fields.get(&(parent, field)).copied()
    }

    /// The place that is `field` of `parent`, which is added if it is new.
    pub fn add_field(&mut self, parent: usize, field: FieldId) -> usize {
        *self.fields.entry((parent, field)).or_insert_with(|| {
            self.places.push(Place { object: self.places[parent].object, parent: Some((parent, field)) });
            self.places.len() - 1
        })
    }

    pub fn at(&self, pointer: Pointer) -> &Locations {
        &self.pointers[pointer.index()]
    }

    pub fn object(&self, location: Location) -> Object {
        self.places[location.place()].object
    }

    /// The objects that `locations` lie in. One may come twice.
    pub fn objects<'s>(&'s self, locations: &'s Locations) -> impl Iterator<Item = Object> + Clone + 's {
        locations.iter().map(|location| self.object(location))
    }

    /// Every address in the objects that `picks` accepts.
    pub fn all_within(&self, picks: impl Fn(Object) -> bool) -> Locations {
        let places = (0..self.places.len()).filter(|&place| picks(self.places[place].object));
        places.flat_map(|place| [Location::exactly(place), Location::inside(place)]).collect()
    }

    /// `place`, then each place around it.
    pub fn ancestry(&self, place: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(place), |&place| Some(self.places[place].parent?.0))
    }

    /// Whether one of the two places is the other or lies in it.
    pub fn overlap(&self, one: usize, other: usize) -> bool {
        self.ancestry(one).any(|place| place == other) || self.ancestry(other).any(|place| place == one)
    }

    /// The objects that the pointers in `holders` lead to, at any distance.
    pub fn held_by(&self, holders: impl IntoIterator<Item = Object>) -> FxHashSet<Object> {
        let (mut pending, mut held) = (Vec::from_iter(holders), FxHashSet::default());
        while let Some(holder) = pending.pop() {
            let found = self.objects(&self.holds[holder.index()]);
            pending.extend(found.filter(|&object| held.insert(object) && !object.is_escape_root()));
        }
        held
    }

    /// Whether `other` lies in another object than `place` does, and callers could still have made the two overlap.
    pub fn may_alias(&self, program: &Program, function: &Function, place: usize, other: usize) -> bool {
        let (object, ty) = (self.places[other].object, self.type_of(function, other));
        // A global variable lies in nothing else.
        let mut around = self.ancestry(place).filter(|&around| around != Object::WORLD.index());
        object != self.places[place].object
            && matches!(function.storage(object), Storage::Outside | Storage::Offered)
            && (program.may_lie_in(ty, self.type_of(function, place))
                || around.any(|around| {
                    let own = self.type_of(function, around);
                    let is_base = program.may_lie_in(ty, own) && program.may_lie_in(self.type_of(function, place), ty);
                    let is_free_standing = around != place || self.places[place].parent.is_none();
                    is_base || (is_free_standing && program.may_lie_in(own, ty))
                }))
    }

    pub fn type_of(&self, function: &Function, place: usize) -> Symbol {
        let Place { object, parent } = self.places[place];
        match parent {
            Some((_, field)) => function.fields[field.index()].ty,
            None => function.objects.get(object.index()).map_or(Symbol::ANY, |variable| variable.ty),
        }
    }
}
