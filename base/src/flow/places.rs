//! The places of one body, as a tree.
//!
//! Its nodes, or *cells*, are numbered in preorder. So "`x` and all its fields" is a range of numbers, and two places
//! overlap when their ranges do. A closure's captures are fields of one place, so `c` and `self.c` can't be confused.

use std::ops::Range;

use rustc_hash::FxHashMap;

/// A variable, or a field of another place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PlaceId(u32);

impl PlaceId {
    /// A number below [`Places::len`], for tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
struct Place {
    parent: Option<PlaceId>,
    /// Its last segment, in `Places::names`.
    name: Range<u32>,
    /// A capture is a field of its closure, but is spelled as a variable.
    spelled_alone: bool,
    cells: Range<u32>,
}

/// Every place that a body mentions.
///
/// Each place has one *cell*, which also stands for any fields of it that the body never names.
/// Cells are numbered in preorder, so a place and all below it are one range, and two places
/// overlap exactly when their ranges do.
#[derive(Clone, Debug, Default)]
pub struct Places {
    places: Vec<Place>,
    names: String,
    by_cell: Vec<PlaceId>,
}

impl Places {
    /// How many places, and so cells, there are.
    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    /// All of them, each after its parent.
    pub fn iter(&self) -> impl Iterator<Item = PlaceId> + use<> {
        (0..self.places.len() as u32).map(PlaceId)
    }

    pub fn parent(&self, place: PlaceId) -> Option<PlaceId> {
        self.places[place.index()].parent
    }

    /// The variable that `place` is, or lies below.
    pub fn root(&self, place: PlaceId) -> PlaceId {
        std::iter::successors(Some(place), |&place| self.parent(place)).last().unwrap_or(place)
    }

    /// The cells of `place` and of all below it. Its own cell is the first.
    pub fn cells(&self, place: PlaceId) -> Range<u32> {
        self.places[place.index()].cells.clone()
    }

    /// The place whose own cell is `cell`.
    pub fn at_cell(&self, cell: u32) -> PlaceId {
        self.by_cell[cell as usize]
    }

    /// Whether `inner` is `outer` or lies below it.
    pub fn contains(&self, outer: PlaceId, inner: PlaceId) -> bool {
        self.cells(outer).contains(&self.cells(inner).start)
    }

    /// Whether one of the two contains the other.
    pub fn overlap(&self, one: PlaceId, other: PlaceId) -> bool {
        self.contains(one, other) || self.contains(other, one)
    }

    /// The last part of its name.
    pub(super) fn segment(&self, place: PlaceId) -> &str {
        let name = &self.places[place.index()].name;
        &self.names[name.start as usize..name.end as usize]
    }

    /// The place as a program spells it.
    pub fn name(&self, place: PlaceId) -> String {
        let mut segments = Vec::new();
        let mut next = Some(place);
        while let Some(place) = next.map(|place| &self.places[place.index()]) {
            segments.push(&self.names[place.name.start as usize..place.name.end as usize]);
            next = if place.spelled_alone { None } else { place.parent };
        }
        segments.reverse();
        segments.join(".")
    }
}

/// [`Places`] while a body is still being lowered.
#[derive(Debug, Default)]
pub(super) struct PlaceTable {
    places: Places,
    fields: FxHashMap<(PlaceId, Box<str>), PlaceId>,
}

impl PlaceTable {
    pub fn add(&mut self, parent: Option<PlaceId>, name: &str, spelled_alone: bool) -> PlaceId {
        let Places { places, names, .. } = &mut self.places;
        let start = names.len() as u32;
        names.push_str(name);
        places.push(Place { parent, name: start..names.len() as u32, spelled_alone, cells: 0..1 });
        PlaceId(places.len() as u32 - 1)
    }

    pub fn field(&mut self, parent: PlaceId, name: &str, spelled_alone: bool) -> PlaceId {
        let fresh = PlaceId(self.places.len() as u32);
        let place = *self.fields.entry((parent, name.into())).or_insert(fresh);
        if place == fresh {
            self.add(Some(parent), name, spelled_alone);
        }
        place
    }

    pub fn parent(&self, place: PlaceId) -> Option<PlaceId> {
        self.places.parent(place)
    }

    /// Numbers the cells. Children come after parents, so neither pass needs recursion.
    pub fn finish(self) -> Places {
        let mut all = self.places;
        let places = &mut all.places;
        for index in (0..places.len()).rev() {
            if let Some(parent) = places[index].parent {
                places[parent.index()].cells.end += places[index].cells.end;
            }
        }
        all.by_cell = vec![PlaceId(0); places.len()];
        let mut next_below = vec![0; places.len()];
        let mut next_variable = 0;
        for index in 0..places.len() {
            let size = places[index].cells.end;
            let next = places[index].parent.map_or(&mut next_variable, |parent| &mut next_below[parent.index()]);
            let start = std::mem::replace(next, *next + size);
            places[index].cells = start..start + size;
            next_below[index] = start + 1;
            all.by_cell[start as usize] = PlaceId(index as u32);
        }
        all
    }
}
