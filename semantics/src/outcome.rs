//! How a run ended, and what it cost.

use sysm_base::{Diagnostic, Span};

/// The result of a run, apart from its trace.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// What ended the run early, if anything did.
    pub fault: Option<Fault>,
    /// The costs up to the end or the fault.
    pub stats: Stats,
}

impl Outcome {
    pub fn ending(&self) -> Ending {
        self.fault.as_ref().map_or(Ending::Normal, |fault| fault.ending)
    }
}

/// The kinds of ending that equivalence tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// The program ran to its end.
    Normal,
    /// A place that was needed had a hole at, above or below it.
    Hole,
    /// A wrong kind, missing field, wrong arity, bad index, overflow or division by zero.
    Error,
    /// The run was cut short, so it decides nothing.
    Limit,
}

impl Ending {
    /// `ok`, `hole`, `error` or `limit`.
    pub fn name(self) -> &'static str {
        match self {
            Ending::Normal => "ok",
            Ending::Hole => "hole",
            Ending::Error => "error",
            Ending::Limit => "limit",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stats {
    /// Small steps begun.
    pub steps: u64,
    /// Copy bids carried out.
    pub copies: u64,
    /// Move bids carried out.
    pub moves: u64,
    /// Cells that copy bids and implicit copies duplicated.
    pub cells_copied: u64,
    /// The most cells alive at once.
    pub peak_cells: u64,
}

/// Why a run ended early.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// Its kind, which is never [`Ending::Normal`].
    pub ending: Ending,
    /// The step that failed. The move or `null` that made a hole is the first related label.
    pub diagnostic: Diagnostic,
    /// The name whose move or `null` made the hole.
    pub cause: Option<Span>,
    /// The callee's name in each call that was in progress, innermost first.
    pub stack: Vec<Span>,
}
