//! What a front end knows about integers. It can show that a path is impossible, and never allows a move.

use super::PlaceId;

/// A sum of multiples of places, and a constant.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Linear {
    /// Each place with its factor.
    pub terms: Vec<(PlaceId, i64)>,
    /// The constant.
    pub constant: i64,
}

impl Linear {
    /// The value of `place`.
    pub fn of(place: PlaceId) -> Self {
        Linear { terms: vec![(place, 1)], constant: 0 }
    }

    /// This plus a constant.
    #[must_use]
    pub fn plus(self, constant: i64) -> Self {
        Linear { constant: self.constant.saturating_add(constant), ..self }
    }

    /// This plus `factor` times `other`.
    #[must_use]
    pub fn add(mut self, factor: i64, other: Linear) -> Self {
        self.terms.extend(other.terms.iter().map(|&(place, own)| (place, own.saturating_mul(factor))));
        self.plus(other.constant.saturating_mul(factor))
    }
}

/// How a number compares with zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    AtLeast,
    Greater,
    AtMost,
}

impl Relation {
    /// The relation that holds where this one doesn't.
    #[must_use]
    pub fn negated(self) -> Self {
        use Relation::*;
        match self {
            Equal => Unequal,
            Unequal => Equal,
            Less => AtLeast,
            AtLeast => Less,
            Greater => AtMost,
            AtMost => Greater,
        }
    }
}

/// Something that is true at one point of a body, until one of its places is written.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Fact {
    /// Control gets here only if this holds.
    Holds(Linear, Relation),
    /// The place gets this value.
    Becomes(PlaceId, Linear),
}
