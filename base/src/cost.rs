//! What a profile charges.

use std::iter::Sum;
use std::ops::{AddAssign, Sub};

use serde::{Deserialize, Serialize};
use thousands::Separable;

/// Allocating and freeing take about as long as copying this many bytes.
const BYTES_PER_ALLOCATION: u64 = 256;

/// A run counts either allocations and their size together, or instructions. The rest is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cost {
    pub allocations: u64,
    pub bytes: u64,
    #[serde(default)]
    pub instructions: u64,
}

/// What costs are ranked by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Metric {
    /// Allocations and bytes together.
    #[default]
    Heap,
    Allocations,
    Bytes,
    Instructions,
}

impl Metric {
    pub fn of(self, cost: Cost) -> u64 {
        match self {
            Metric::Heap => cost.allocations.saturating_mul(BYTES_PER_ALLOCATION).saturating_add(cost.bytes),
            Metric::Allocations => cost.allocations,
            Metric::Bytes => cost.bytes,
            Metric::Instructions => cost.instructions,
        }
    }
}

impl Cost {
    /// How many allocations or instructions it is.
    pub fn count(self) -> u64 {
        self.allocations.max(self.instructions)
    }

    /// `1 allocation`, `1,234 instructions`.
    pub fn in_words(self) -> String {
        let noun = if self.instructions > 0 { "instruction" } else { "allocation" };
        format!("{} {noun}{}", self.count().separate_with_commas(), if self.count() == 1 { "" } else { "s" })
    }

    /// Applies `change` to each of its numbers.
    pub fn map(self, change: impl Fn(u64) -> u64) -> Cost {
        self.zip(self, |own, _| change(own))
    }

    fn zip(self, other: Cost, join: impl Fn(u64, u64) -> u64) -> Cost {
        Cost {
            allocations: join(self.allocations, other.allocations),
            bytes: join(self.bytes, other.bytes),
            instructions: join(self.instructions, other.instructions),
        }
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Cost) {
        *self = self.zip(other, u64::saturating_add);
    }
}

impl Sub for Cost {
    type Output = Cost;

    fn sub(self, other: Cost) -> Cost {
        self.zip(other, u64::saturating_sub)
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Cost>>(costs: I) -> Cost {
        costs.fold(Cost::default(), |sum, cost| sum.zip(cost, u64::saturating_add))
    }
}
