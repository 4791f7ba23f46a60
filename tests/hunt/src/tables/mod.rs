//! The parts that cases are made of, as C++ patterns. Each table says what its own placeholders mean.
//!
//! Everywhere, `$N` is a name that belongs to the entry's definition, `$S` is the source's type, and `$K` is `const`
//! for a pointer that only reads. Each source has one *leaf*, a string or vector of type `$L` and elements `$E`, which
//! is what `show` prints and `change` alters in place.

pub mod carriers;
pub mod later_uses;
pub mod routes;
pub mod sites;
pub mod sources;
pub mod ways;

/// How long a sound analysis may take a pointer to be held. It decides which twins are fair.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hold {
    UntilLastUse,
    /// Its destructor is code that might read the pointer.
    UntilDestroyed,
    /// It went to a global, an integer, a thread or code that can't be followed.
    ForGood,
}

impl Hold {
    pub fn longer(self, other: Hold) -> Hold {
        match (self, other) {
            (Hold::ForGood, _) | (_, Hold::ForGood) => Hold::ForGood,
            (Hold::UntilDestroyed, _) | (_, Hold::UntilDestroyed) => Hold::UntilDestroyed,
            (Hold::UntilLastUse, Hold::UntilLastUse) => Hold::UntilLastUse,
        }
    }
}
