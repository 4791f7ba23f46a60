//! What becomes of each copy, and why.

use std::fmt::Write;

use crate::{Diagnostic, Reason, Source, Span};

/// The analysis of a file, for people to read.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// One section for each body that could be analysed. Its layout may change.
    pub text: String,
    /// The errors, as `check` reports them.
    pub findings: Vec<Diagnostic>,
}

/// One copy. It has a name to move from, a variable that might be `const&`, or both.
#[derive(Clone, Debug)]
pub struct Explained {
    /// The type that is copied; empty in System M.
    pub type_name: String,
    /// Whether it is made in each round of a loop.
    pub in_loop: bool,
    /// Whether its source can be moved from.
    pub source: Option<Fate>,
    /// Whether the variable that it makes can be `const&`.
    pub variable: Option<Fate>,
}

/// Whether one edit can be made.
#[derive(Clone, Debug)]
pub struct Fate {
    pub name: String,
    pub span: Span,
    /// Why it can't be made, if it can't.
    pub reason: Option<Reason>,
    /// The reason as a sentence; empty if there is none.
    pub sentence: String,
    /// The places that lead to that, in order.
    pub chain: Vec<Span>,
    /// The library functions that it takes to keep no pointer.
    pub assumptions: Vec<String>,
}

impl Explained {
    pub fn fates(&self) -> impl Iterator<Item = &Fate> {
        self.source.iter().chain(&self.variable)
    }

    /// A line for each of its fates.
    pub fn text(&self, source: &Source) -> String {
        let mut text = String::new();
        let ty = if self.type_name.is_empty() { String::new() } else { format!("({}) ", self.type_name) };
        let words =
            [(&self.source, "can be a move", "stays a copy"), (&self.variable, "can be `const&`", "can't be `const&`")];
        for (fate, can, cannot) in words {
            let Some(fate) = fate else { continue };
            let (at, name) = (source.position(fate.span.start), &fate.name);
            let _ = if text.is_empty() {
                write!(text, "{}:{}: `{name}` {ty}", at.line, at.column)
            } else {
                write!(text, "    `{name}` ")
            };
            let _ = match fate.reason {
                Some(reason) => writeln!(text, "{cannot}: {} [{}]", fate.sentence, reason.name()),
                None => writeln!(text, "{can}"),
            };
        }
        text
    }
}
