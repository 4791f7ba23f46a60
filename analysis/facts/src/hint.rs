//! What helps to find uses after a move. None of it allows an edit.

use serde::{Deserialize, Serialize};
use sysm_base::Span;
pub use sysm_base::flow::Comparison;

use crate::{Call, Pointer, Symbol};

/// An integer that conditions test: a variable, or an expression such as `list.size()`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Number {
    /// Its spelling.
    pub name: String,
    /// A write through one of these invalidates what is known of it.
    pub depends_on: Vec<Pointer>,
    /// It says how many values an object holds.
    pub is_count: bool,
}

impl Number {
    /// A number.
    pub fn new(name: String, depends_on: Vec<Pointer>) -> Self {
        Number { name, depends_on, is_count: false }
    }
}

/// A constant, plus multiples of numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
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

/// What calls a function object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Invoker {
    /// This function, once.
    Once,
    /// A library, for each element of a range.
    Often,
    /// The callee with this key, which gets it in this slot.
    Callee(Symbol, u16),
}

/// One hint.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Hint {
    /// The text moves from the object at this address, by the cast at this span.
    Taken { at: Pointer, ty: Symbol, cast: Span },
    /// The object may have a value again.
    MayRefill { at: Pointer },
    /// Its fields may have values again, unless all of it was moved from.
    MayRefillFields { at: Pointer },
    /// The text or the element at this address, within some object, is read.
    Viewed { at: Pointer },
    /// A reference of this name is bound to one object, until this runs again.
    Bound { at: Pointer, name: String },
    /// Control gets here only if the comparison has this truth.
    Holds(Sum, Comparison, bool),
    /// The number gets this value, by the next write or call.
    Becomes(u32, Sum),
    /// The number has this value from here on.
    Is(u32, Sum),
    /// The function object at this address is called.
    Invokes { at: Pointer, invoker: Invoker },
    /// A closure is called, and each time does to its captures what this call would.
    Runs { call: Box<Call>, invoker: Invoker },
    /// The path ends here, with an exception.
    Throws,
    /// Only another build of the program comes this way.
    OtherBuild,
}
