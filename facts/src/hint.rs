//! What helps to find uses after a move. None of it allows an edit.

use serde::{Deserialize, Serialize};
use sysm_calculus::Span;

use crate::{Pointer, Symbol};

/// An integer that conditions test: a variable, or an expression such as `list.size()`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Number {
    /// Its spelling.
    pub name: String,
    /// A write through one of these invalidates what is known of it.
    pub depends_on: Vec<Pointer>,
}

impl Number {
    /// A number.
    pub fn new(name: String, depends_on: Vec<Pointer>) -> Self {
        Number { name, depends_on }
    }
}

/// A constant, plus multiples of numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Sum {
    /// Indices into [`crate::Function::numbers`], each with its factor.
    pub terms: Vec<(u32, i64)>,
    /// The constant.
    pub constant: i64,
}

impl Sum {
    /// One number.
    pub fn of(number: u32) -> Self {
        Sum { terms: vec![(number, 1)], constant: 0 }
    }

    /// This plus a constant.
    #[must_use]
    pub fn plus(self, constant: i64) -> Self {
        Sum { constant: self.constant.saturating_add(constant), ..self }
    }

    /// This plus `factor` times `other`.
    #[must_use]
    pub fn plus_times(mut self, factor: i64, other: Sum) -> Self {
        self.terms.extend(other.terms.iter().map(|&(number, own)| (number, own.saturating_mul(factor))));
        self.plus(other.constant.saturating_mul(factor))
    }
}

/// How a sum compares with zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtLeast,
    Greater,
    AtMost,
}

/// One hint.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Hint {
    /// The text moves from the object at this address, by the cast at this span.
    Taken { at: Pointer, ty: Symbol, cast: Span },
    /// The object may have a value again.
    MayRefill { at: Pointer },
    /// The same for its fields, unless all of it was moved from.
    MayRefillFields { at: Pointer },
    /// The text at this address, within some object, is read.
    Viewed { at: Pointer },
    /// A reference of this name is bound to one object, until this runs again.
    Bound { at: Pointer, name: String },
    /// Control gets here only if the comparison has this truth.
    Holds(Sum, Comparison, bool),
    /// The number gets this value, by the next write or call.
    Becomes(u32, Sum),
    /// The path ends here, with an exception.
    Throws,
}
