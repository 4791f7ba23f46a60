//! The places in K3 where a value is handed over.

use sysm_k3_syntax::tree::At;

/// An index into a program's sites.
pub type SiteId = usize;

#[derive(Clone, Debug)]
pub struct Site {
    pub kind: SiteKind,
    /// The expression that is handed over, or else the name that gets it.
    pub at: At,
    /// Whether the value is made on the spot, so that nothing else holds it.
    pub is_temporary: bool,
    /// Whether a copy costs no more than a move.
    pub is_scalar: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum SiteKind {
    /// By `let`, `bind`, `case`, an assignment or a parameter.
    Binding,
    Argument,
    Capture,
    Message,
    /// Of a record, a tuple, an option, an indirection or a collection that is being made.
    Part,
}
