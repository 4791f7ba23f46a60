//! What the machine records about its aliases.

use rustc_hash::FxHashMap;
use sysm_base::Span;

use crate::code::{Register, Symbol};
use crate::store::Word;

#[derive(Clone)]
pub(super) enum Lender {
    /// A place in the holder's frame. The path is cut where no name could tell the difference.
    Local { root: Register, path: Vec<Symbol> },
    /// Something that can't change until the frame returns.
    Caller,
    /// A caller's value in a `fwd` parameter, which counts as an owner.
    Forwarded,
}

impl Lender {
    /// Whether it contains, or lies in, this place of the holder's frame.
    #[inline]
    pub fn overlaps(&self, variable: Register, fields: &[Symbol]) -> bool {
        let Lender::Local { root, path } = self else { return false };
        *root == variable && path.iter().zip(fields).all(|(one, other)| one == other)
    }
}

pub(super) struct Loan {
    /// An index into the whole stack.
    pub holder: usize,
    pub lender: Lender,
    pub made_at: Span,
}

/// Why an alias became a hole.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Severing<'r> {
    pub alias: Span,
    /// The instruction that changed the owner.
    pub change: usize,
    /// The variable that got its result, if that was the change.
    pub assigned: Option<&'r str>,
}

#[derive(Default)]
pub(super) struct Aliases<'r> {
    /// Sorted by holder, so the current frame's come last.
    pub loans: Vec<Loan>,
    /// The values given to `ref` parameters, each with the base of its frame.
    pub slots: Vec<(usize, Word)>,
    /// Holes number these after the program's addresses.
    pub severings: Vec<Severing<'r>>,
    pub numbers: FxHashMap<Severing<'r>, usize>,
}
