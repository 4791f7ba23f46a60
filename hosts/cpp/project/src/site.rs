//! One copy, and what becomes of it.

use serde::{Deserialize, Serialize};
use sysm_base::{Edit, Reason, Span};
use sysm_cpp_extract::NoReference;

/// What becomes of a copy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    /// These edits make it a move.
    Move(Vec<Edit>),
    /// These edits make its target a `const&`.
    Alias(Vec<Edit>),
    /// It stays, for this reason.
    Stays(String),
}

/// The kind of edit that a site is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    /// `std::move` around its name.
    Cast,
    /// The same, and its variable loses its `const`.
    CastOfConstant,
    /// Only the latter, since it is returned or thrown.
    Constant,
    /// Move iterators, and perhaps the loss of a `const`.
    Iterators,
    /// A variable or a parameter becomes `const&`.
    Reference,
    /// A lambda captures it by reference.
    Capture,
    /// A method returns `const&`.
    Getter,
    /// A const reference parameter becomes one to move from.
    Stored,
}

/// A copy from a variable or a field.
#[derive(Clone, Debug, Serialize, Deserialize)]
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
    pub is_cheap: bool,
    pub is_in_macro: bool,
    /// Its value has a share in something, whose earlier release may be noticed anywhere.
    pub has_share: bool,
    pub change: Change,
    /// The change to a signature that it is a part of.
    pub group: Option<usize>,
    /// The expression that a variable is a copy of.
    pub copied: Option<Span>,
}

impl CopySite {
    pub(super) fn new(span: Span, type_name: &str, verdict: Verdict, change: Change) -> Self {
        CopySite {
            span,
            type_name: type_name.into(),
            in_loop: false,
            verdict,
            keeper: None,
            doubt: None,
            reason: None,
            chain: Vec::new(),
            assumptions: Vec::new(),
            is_cheap: false,
            is_in_macro: false,
            has_share: false,
            change,
            group: None,
            copied: None,
        }
    }

    pub(super) fn of_variable(variable: &NoReference) -> Self {
        let verdict = Verdict::Stays(variable.reason.text().into());
        let site = CopySite::new(variable.name, &variable.type_name, verdict, Change::Reference);
        CopySite { reason: Some(variable.reason), copied: variable.source, ..site }
    }

    /// Whether it names something that might be a reference, and not a source.
    pub fn is_variable(&self) -> bool {
        matches!(self.change, Change::Reference | Change::Capture | Change::Getter)
    }

    pub(super) fn changes_type(&self) -> bool {
        self.is_edited() && (self.change != Change::Cast || self.group.is_some())
    }

    pub(super) fn set_edits(&mut self, new: Vec<Edit>) {
        if let Verdict::Move(edits) | Verdict::Alias(edits) = &mut self.verdict {
            *edits = new;
        }
    }

    pub fn is_edited(&self) -> bool {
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

    /// Takes on the doubt of a site that it needs, or its reason if that is all that holds this one back.
    pub(super) fn depend_on(&mut self, need: CopySite) {
        if self.reason == Some(Reason::Replaced) && !need.is_edited() {
            (self.verdict, self.reason, self.keeper, self.chain) = (need.verdict, need.reason, need.keeper, need.chain);
        }
        self.doubt = self.doubt.take().or(need.doubt);
        let new = Vec::from_iter(need.assumptions.into_iter().filter(|name| !self.assumptions.contains(name)));
        self.assumptions.extend(new);
    }

    pub(super) fn keep(&mut self, reason: Reason) {
        if self.is_edited() {
            (self.verdict, self.reason) = (Verdict::Stays(reason.text().into()), Some(reason));
            self.chain.clear();
        }
    }
}
