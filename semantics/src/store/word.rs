//! What a register or a part of a cell holds.

/// A cell's index in the identity pool. It stays the same when the cell is moved.
pub(crate) type Identity = usize;

/// What a register, a dependent or a list element holds. A scalar without dependents is the word itself.
///
/// Every payload is 64 bits wide, so that a word is passed in two machine registers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Word {
    Integer(i64),
    /// The bits of a finite number other than `-0.0`, so that equal reals have equal bits.
    Real(u64),
    True,
    False,
    Unit,
    Function(usize),
    /// Owns the cell.
    Cell(Identity),
    /// Refers to a cell that something else owns. Only registers hold these.
    View(Identity),
    /// With the address of the move or `null` that made it.
    Hole(usize),
}

impl Word {
    pub const UNASSIGNED: Word = Word::Hole(usize::MAX);

    #[inline(always)]
    pub fn boolean(value: bool) -> Word {
        if value { Word::True } else { Word::False }
    }

    /// `None` unless `value` is finite.
    #[inline(always)]
    pub fn real(value: f64) -> Option<Word> {
        value.is_finite().then(|| Word::Real((value + 0.0).to_bits()))
    }

    #[inline(always)]
    pub fn is_scalar(self) -> bool {
        !matches!(self, Word::Cell(_) | Word::View(_) | Word::Hole(_))
    }

    #[inline(always)]
    pub fn identity(self) -> Option<Identity> {
        match self {
            Word::Cell(identity) | Word::View(identity) => Some(identity),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn view(self) -> Word {
        self.identity().map_or(self, Word::View)
    }
}
