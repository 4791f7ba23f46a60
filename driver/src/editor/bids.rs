//! The view of a file's bids that is the same for every language.

use sysm_calculus::flow::Bid;
use sysm_calculus::{Diagnostic, Edit, Span};

/// One analysed version of a file, in any language.
pub trait Bids: Send + Sync {
    /// The errors, and a hint for each explicit copy that can be a move, in source order.
    fn findings(&self) -> Vec<Diagnostic>;

    /// The sites that touch `range`, in source order. This never runs the solver.
    fn sites(&self, range: Span) -> Vec<Site>;

    /// The edits that make `change` at `site`, or why there are none. A move is proved first, which may be slow.
    fn edits(&self, site: &Site, change: Change) -> Result<Vec<Edit>, String>;
}

/// What can be done at a site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Change {
    /// Write a move.
    Move,
    /// Write a copy. That is the canonical bid, so there is nothing to prove.
    Copy,
    /// Mark the line so that its copies stay.
    Keep,
}

/// A place in the text where a name is taken, and what the analysis makes of it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// The name in the text.
    pub span: Span,
    /// The name on one line.
    pub name: String,
    /// The bid's keyword, where the text has one.
    pub keyword: Option<Span>,
    /// The bid as written.
    pub written: Bid,
    /// The bid after inference; none in a body with an error.
    pub inferred: Option<Bid>,
    /// A sentence that says why, with source text between backticks.
    pub reason: String,
    /// The later use that keeps a copy.
    pub keeper: Option<Span>,
    /// Whether the value is known to cost no more to copy than to move.
    pub is_scalar: bool,
}

impl Site {
    /// The name with its keyword.
    pub fn extent(&self) -> Span {
        self.keyword.map_or(self.span, |keyword| keyword.to(self.span))
    }

    /// Whether this is a copy that can be a move.
    pub fn can_move(&self) -> bool {
        self.written == Bid::Copy && self.inferred == Some(Bid::Move)
    }
}

/// Whether two spans overlap or meet, as a cursor meets the end of a word.
pub(super) fn touches(one: Span, other: Span) -> bool {
    one.start <= other.end && other.start <= one.end
}
