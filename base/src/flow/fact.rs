//! What a front end knows about integers. It can show that a path is impossible.

use serde::{Deserialize, Serialize};

/// The values of a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Bounds {
    pub least: i64,
    pub greatest: u64,
}

/// An integer variable. It starts with any value, and only a [`Fact::Becomes`] changes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Scalar {
    /// Tells it from the others of its body.
    pub index: u32,
    /// The values that it can hold, if those are known.
    pub bounds: Option<Bounds>,
}

/// How a number compares with zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtLeast,
    Greater,
    AtMost,
}

/// An integer of any size. As a condition, it is true unless it is 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Term {
    /// Any value, and another each time.
    Unknown,
    Constant(i64),
    /// The value that the variable has now.
    Scalar(Scalar),
    /// The sum of these multiples.
    Sum(Vec<(i64, Term)>),
    /// 1 if the term compares so with zero, and otherwise 0.
    Compare(Comparison, Box<Term>),
    /// The second if the first is true, and otherwise the third.
    If(Box<[Term; 3]>),
    /// The term if it is within the bounds. Otherwise it wraps around, to a value that depends on it alone.
    Wrapped(Bounds, Box<Term>),
    /// A function of which only the name is known. It gives equal values for equal operands.
    Opaque(String, Vec<Term>),
}

impl Term {
    #[must_use]
    pub fn plus(self, constant: i64) -> Term {
        self.plus_times(1, Term::Constant(constant))
    }

    #[must_use]
    pub fn plus_times(self, factor: i64, other: Term) -> Term {
        let mut multiples = if let Term::Sum(multiples) = self { multiples } else { vec![(1, self)] };
        multiples.push((factor, other));
        Term::Sum(multiples)
    }

    /// The variables that it reads.
    pub fn scalars(&self) -> Vec<Scalar> {
        match self {
            Term::Unknown | Term::Constant(_) => Vec::new(),
            Term::Scalar(scalar) => vec![*scalar],
            Term::Sum(multiples) => multiples.iter().flat_map(|(_, term)| term.scalars()).collect(),
            Term::Compare(_, term) | Term::Wrapped(_, term) => term.scalars(),
            Term::If(terms) => terms.iter().flat_map(Term::scalars).collect(),
            Term::Opaque(_, terms) => terms.iter().flat_map(Term::scalars).collect(),
        }
    }
}

/// Something that is known at one point of a body.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Fact {
    /// Control gets here only if the condition has this truth.
    Holds(Term, bool),
    /// The variable gets this value.
    Becomes(Scalar, Term),
}
