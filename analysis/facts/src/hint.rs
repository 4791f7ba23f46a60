//! What helps to find uses after a move. None of it allows an edit.

use serde::{Deserialize, Serialize};
use sysm_base::Span;
use sysm_base::flow::{Comparison, Fact, Scalar, Term};

use crate::{Call, Pointer, Symbol};

/// An integer that conditions test: a variable, or an expression such as `list.size()`. It is only hoped to keep its value.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Number {
    /// It has bounds if it says how many values an object holds.
    pub scalar: Scalar,
    /// A write through one of these invalidates what is known of it.
    pub depends_on: Vec<Pointer>,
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
    /// A fact about [`Number`]s.
    Hoped(Box<Fact>),
    /// The number gets this value, by the next write or call.
    Becomes(Box<(Scalar, Term)>),
    /// The function object at this address is called.
    Invokes { at: Pointer, invoker: Invoker },
    /// A closure is called, and each time does to its captures what this call would.
    Runs { call: Box<Call>, invoker: Invoker },
    /// The path ends here, with an exception.
    Throws,
    /// Only another build of the program comes this way.
    OtherBuild,
}

impl Hint {
    /// Control gets here only if comparing `term` with zero has this truth.
    pub fn holds(term: Term, comparison: Comparison, truth: bool) -> Self {
        Hint::Hoped(Box::new(Fact::Holds(Term::Compare(comparison, Box::new(term)), truth)))
    }
}
