//! What a profile charges.

use std::ops::{AddAssign, Sub};

use serde::{Deserialize, Serialize};
use thousands::Separable;

/// A number of allocations, and their size together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cost {
    pub allocations: u64,
    pub bytes: u64,
}

impl Cost {
    /// `1 allocation`, `1,234 allocations`.
    pub fn allocations_in_words(self) -> String {
        let plural = if self.allocations == 1 { "" } else { "s" };
        format!("{} allocation{plural}", self.allocations.separate_with_commas())
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Cost) {
        self.allocations = self.allocations.saturating_add(other.allocations);
        self.bytes = self.bytes.saturating_add(other.bytes);
    }
}

impl Sub for Cost {
    type Output = Cost;

    fn sub(self, other: Cost) -> Cost {
        let allocations = self.allocations.saturating_sub(other.allocations);
        Cost { allocations, bytes: self.bytes.saturating_sub(other.bytes) }
    }
}
