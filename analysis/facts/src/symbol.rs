//! Names that are the same in every unit.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Symbol(pub(crate) u64);

impl Symbol {
    /// As a type: any type at all.
    pub const ANY: Symbol = Symbol(0);

    /// The symbol for `name`, which may be any value.
    pub fn named(name: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        name.hash(&mut hasher);
        Symbol(hasher.finish())
    }
}

/// A function's symbol, and one of its slots.
pub type Parameter = (Symbol, usize);
