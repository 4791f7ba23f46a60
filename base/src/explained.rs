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

/// What compiling does with a list that a loop fills.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ListFate {
    /// Where it is made.
    pub span: Span,
    pub is_fused: bool,
    pub sentence: String,
}

/// One copy. It has a name to move from, a variable that might be `const&`, or both.
#[derive(Clone, Debug, Default)]
pub struct Explained {
    /// In a language with no way to write a move, what is handed over, such as `argument`. Its one fate is then what a
    /// run does, and always has a sentence.
    pub handed: Option<&'static str>,
    /// The type that is copied; empty in System M.
    pub type_name: String,
    /// Whether it is made in each round of a loop.
    pub in_loop: bool,
    /// Whether its source can be moved from.
    pub source: Option<Fate>,
    /// Whether the variable that it makes can be `const&`.
    pub variable: Option<Fate>,
    /// A sentence on what makes the copy, where the text doesn't show that; or else empty.
    pub note: String,
    /// The change that would remove it, where sysm has no edit; or else empty.
    pub help: String,
    /// The whole expression that makes it. A profile may charge any of its lines.
    pub expression: Option<Span>,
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
    /// Those of `copies` that are named on `line`. If none is, those whose expressions reach over it.
    pub fn on_line(mut copies: Vec<Explained>, source: &Source, line: u32) -> Vec<Explained> {
        let is_named = |copy: &Explained| copy.fates().any(|fate| source.line(fate.span.start) == line);
        let reaches = |span: Span| (source.line(span.start)..=source.line(span.end)).contains(&line);
        let has_named = copies.iter().any(is_named);
        copies.retain(|copy| if has_named { is_named(copy) } else { copy.expression.is_some_and(reaches) });
        copies
    }

    pub fn fates(&self) -> impl Iterator<Item = &Fate> {
        self.source.iter().chain(&self.variable)
    }

    /// A line for each of its fates, then its note and its help.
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
            let _ = match (self.handed, fate.reason) {
                (Some(kind), Some(reason)) => writeln!(text, "({kind}) {} [{}]", fate.sentence, reason.name()),
                (Some(kind), None) => writeln!(text, "({kind}) {}", fate.sentence),
                (None, Some(reason)) => writeln!(text, "{cannot}: {} [{}]", fate.sentence, reason.name()),
                (None, None) => writeln!(text, "{can}"),
            };
        }
        for (label, sentence) in [("note", &self.note), ("help", &self.help)] {
            if !sentence.is_empty() {
                let _ = writeln!(text, "    {label}: {sentence}");
            }
        }
        text
    }
}
