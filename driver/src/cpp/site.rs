//! One copy, and what becomes of it.

use serde::{Deserialize, Serialize};
use sysm_calculus::{Edit, Span};
use sysm_cpp::NoReference;
use sysm_facts::Reason;

/// What becomes of a copy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Verdict {
    /// These edits make it a move.
    Move(Vec<Edit>),
    /// These edits make its target a `const&`.
    Alias(Vec<Edit>),
    /// It stays, for this reason.
    Stays(String),
}

/// A copy from a variable or a field.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CopySite {
    /// The name of its source.
    pub span: Span,
    /// The type that it copies.
    pub type_name: String,
    /// Whether it is in a loop.
    pub in_loop: bool,
    /// What becomes of it.
    pub verdict: Verdict,
    /// The later use that keeps it, and a sentence on that.
    pub keeper: Option<(Span, String)>,
    /// Why its move is an unsafe fix.
    pub doubt: Option<String>,
    /// Why it stays.
    pub reason: Option<Reason>,
    /// The places that lead to that, in order.
    pub chain: Vec<Span>,
    /// The library functions that its edit takes to keep no pointer to it.
    pub assumptions: Vec<String>,
    /// A move would save nothing.
    pub(crate) is_cheap: bool,
    pub(crate) is_in_macro: bool,
    /// It names a variable that might be `const&`, and not a source.
    pub(crate) is_variable: bool,
    /// The expression that such a variable is a copy of.
    pub(crate) copied: Option<Span>,
}

impl CopySite {
    pub(super) fn of_variable(variable: &NoReference) -> Self {
        CopySite {
            span: variable.name,
            type_name: variable.type_name.clone(),
            in_loop: false,
            verdict: Verdict::Stays(variable.reason.text().into()),
            keeper: None,
            doubt: None,
            reason: Some(variable.reason),
            chain: Vec::new(),
            assumptions: Vec::new(),
            is_cheap: false,
            is_in_macro: false,
            is_variable: true,
            copied: variable.source,
        }
    }

    pub(super) fn is_edited(&self) -> bool {
        !matches!(self.verdict, Verdict::Stays(_))
    }

    pub(super) fn edits(&self) -> &[Edit] {
        if let Verdict::Move(edits) | Verdict::Alias(edits) = &self.verdict { edits } else { &[] }
    }

    /// Makes this verdict hold for another reading of the same text too.
    pub(super) fn agree_with(&mut self, other: &CopySite) {
        if self.is_edited() && !other.is_edited() {
            *self = other.clone();
        }
        self.assumptions.extend_from_slice(&other.assumptions);
        self.assumptions.sort();
        self.assumptions.dedup();
        self.doubt = self.doubt.take().or(other.doubt.clone());
    }

    pub(super) fn keep(&mut self, reason: Reason) {
        if self.is_edited() {
            (self.verdict, self.reason) = (Verdict::Stays(reason.text().into()), Some(reason));
            self.chain.clear();
        }
    }
}
