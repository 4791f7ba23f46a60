//! One copy, and what becomes of it.

use serde::{Deserialize, Serialize};
use sysm_base::{Edit, Reason, Span};
use sysm_cpp_extract::NoReference;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Verdict {
    /// These edits make its [`Change`], but for any `#include`.
    Edited(Vec<Edit>),
    Stays(Reason, Option<Detail>),
}

/// What more there is to say of why a copy stays.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
pub enum Detail {
    /// A sentence on the later use that keeps it.
    Use(String),
    /// The line that rules out a change to a signature, which may be in another file.
    Line(String),
    /// What lies behind the reason.
    Cause(String),
}

/// The kind of edit that a site is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    /// `std::move` around its name.
    Cast,
    /// That cast, and its variable loses its `const`.
    CastOfConstant,
    /// Only the latter, since it is returned or thrown.
    Constant,
    /// Move iterators, and perhaps the loss of a `const`.
    Iterators,
    /// A variable or a parameter becomes `const&`.
    Reference,
    /// A parameter that nothing changes becomes a reference with no `const`, which its uses wouldn't take.
    MutableReference,
    /// A lambda captures it by reference.
    Capture,
    /// A temporary that is changed and returned becomes a variable, so that it isn't copied.
    Result,
    /// A temporary copy gives way to its source.
    Temporary,
    /// A copy that is changed and stored back becomes a reference.
    WriteBack,
    /// A string is changed in place, and not assigned a changed copy of itself.
    Update,
    /// A thread borrows its argument, by `std::cref`.
    Loan,
    /// A method returns `const&`.
    Getter,
    /// A const reference parameter becomes one to move from.
    Stored,
    /// A field loses its `const`.
    ConstField,
    /// A field that nothing reads is removed.
    DeadField,
    /// A write to such a field is removed.
    DeadWrite,
    /// A move constructor becomes `noexcept`.
    NoThrow,
}

impl Change {
    /// The standard header that declares what the edit calls.
    pub(crate) fn header(self) -> Option<&'static str> {
        match self {
            Change::Cast | Change::CastOfConstant => Some("utility"),
            Change::Iterators => Some("iterator"),
            Change::Loan => Some("functional"),
            Change::Constant
            | Change::Reference
            | Change::MutableReference
            | Change::Capture
            | Change::Getter
            | Change::Stored => None,
            Change::Temporary | Change::WriteBack | Change::Update | Change::Result => None,

            Change::ConstField | Change::DeadField | Change::DeadWrite | Change::NoThrow => None,
        }
    }
}

/// A copy from a variable or a field.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CopySite {
    /// The name of its source.
    pub span: Span,
    pub type_name: String,
    pub in_loop: bool,
    pub verdict: Verdict,
    /// Why its edit is, or would be, an unsafe fix.
    pub doubt: Option<Reason>,
    /// The places that lead to its reason or its doubt, in order.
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
    /// The instantiation or the unit that its verdict is from, if there may be others.
    pub reader: Option<String>,
    /// Another of those would have made the edit.
    pub is_contested: bool,
}

impl CopySite {
    pub(crate) fn new(span: Span, type_name: &str, verdict: Verdict, change: Change) -> Self {
        CopySite {
            span,
            type_name: type_name.into(),
            in_loop: false,
            verdict,
            doubt: None,
            chain: Vec::new(),
            assumptions: Vec::new(),
            is_cheap: false,
            is_in_macro: false,
            has_share: false,
            change,
            group: None,
            copied: None,
            reader: None,
            is_contested: false,
        }
    }

    pub(crate) fn of_variable(variable: &NoReference) -> Self {
        let verdict = Verdict::Stays(variable.reason, variable.cause.clone().map(Detail::Cause));
        CopySite {
            copied: variable.source,
            ..CopySite::new(variable.name, &variable.type_name, verdict, Change::Reference)
        }
    }

    /// Whether it names something that might be a reference, and not a source.
    pub fn is_variable(&self) -> bool {
        matches!(self.change, Change::Reference | Change::MutableReference | Change::Capture | Change::Getter)
            || matches!(self.change, Change::Temporary | Change::WriteBack | Change::Loan)
    }

    pub(crate) fn changes_type(&self) -> bool {
        self.is_edited() && (self.change != Change::Cast || self.group.is_some())
    }

    pub(crate) fn set_edits(&mut self, new: Vec<Edit>) {
        if let Verdict::Edited(edits) = &mut self.verdict {
            *edits = new;
        }
    }

    pub fn is_edited(&self) -> bool {
        self.reason().is_none()
    }

    /// Why it stays.
    pub fn reason(&self) -> Option<Reason> {
        if let Verdict::Stays(reason, _) = self.verdict { Some(reason) } else { None }
    }

    /// Makes this verdict hold for another reading of the same text too.
    pub(crate) fn agree_with(&mut self, other: &CopySite) {
        let is_contested = self.is_contested || self.is_edited() != other.is_edited();
        if self.is_edited() && !other.is_edited() {
            *self = other.clone();
        } else if self.is_edited() && self.verdict != other.verdict {
            self.keep(Reason::Instantiations);
        }
        if self.is_variable() && self.is_cheap && !other.is_cheap {
            (self.is_cheap, self.type_name, self.copied) = (false, other.type_name.clone(), other.copied);
        }
        self.is_contested |= is_contested;
        self.assumptions.extend_from_slice(&other.assumptions);
        self.assumptions.sort();
        self.assumptions.dedup();
        self.doubt = self.doubt.or(other.doubt);
    }

    /// Takes on the doubt of a site that it needs, or its reason if that is all that holds this one back.
    pub(crate) fn depend_on(&mut self, need: CopySite) {
        if self.reason() == Some(Reason::Replaced) && !need.is_edited() {
            (self.verdict, self.chain) = (need.verdict, need.chain);
        }
        self.doubt = self.doubt.or(need.doubt);
        let new = Vec::from_iter(need.assumptions.into_iter().filter(|name| !self.assumptions.contains(name)));
        self.assumptions.extend(new);
    }

    pub(crate) fn keep(&mut self, reason: Reason) {
        self.keep_for(reason, None);
    }

    pub(crate) fn keep_for(&mut self, reason: Reason, cause: Option<String>) {
        if self.is_edited() {
            self.verdict = Verdict::Stays(reason, cause.map(Detail::Cause));
            self.chain.clear();
        }
    }
}
