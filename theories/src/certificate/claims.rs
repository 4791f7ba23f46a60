//! Claims about sets of addresses, each checked as it is made.

use sysm_facts::{Location, Locations};

/// Whether all that was claimed so far is true.
#[derive(Default)]
pub(super) struct Claims {
    is_broken: bool,
}

impl Claims {
    pub fn that(&mut self, is_true: bool) {
        self.is_broken |= !is_true;
    }

    pub fn subset(&mut self, part: &Locations, whole: &Locations) {
        self.that(part.words().iter().all(|&(index, bits)| bits & !whole.word(index) == 0));
    }

    pub fn member(&mut self, location: Location, whole: &Locations) {
        self.that(whole.contains(location));
    }

    pub fn disjoint(&mut self, one: &Locations, other: &Locations) {
        self.that(other.common(one).next().is_none());
    }

    pub fn hold(&self) -> bool {
        !self.is_broken
    }
}
