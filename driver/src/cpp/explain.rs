//! What becomes of each copy that costs something, and why.

use std::fmt::Write;

use sysm_calculus::{Source, Span};
use sysm_facts::Reason;

use super::{CopySite, CppFile, Verdict};
use crate::moves::spell;

/// One copy. It has a name to move from, a variable that might be `const&`, or both.
#[derive(Clone, Debug)]
#[non_exhaustive]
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
#[non_exhaustive]
pub struct Fate {
    /// The name that it is about.
    pub name: String,
    /// Where that is.
    pub span: Span,
    /// Why it can't be made, if it can't.
    pub reason: Option<Reason>,
    /// The same as a sentence; empty if it can.
    pub sentence: String,
    /// The places that lead to that, in order.
    pub chain: Vec<Span>,
    /// The library functions that it takes to keep no pointer.
    pub assumptions: Vec<String>,
}

impl Explained {
    /// Its source and its variable.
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

impl CppFile {
    /// Its copies, in order. Those that a move wouldn't make cheaper are only there if `with_cheap`.
    pub fn explained(&self, with_cheap: bool) -> Vec<Explained> {
        let (variables, copies): (Vec<&CopySite>, Vec<&CopySite>) = self.sites().partition(|site| site.is_variable());
        let entry = |site: &CopySite| Explained {
            type_name: site.type_name.clone(),
            in_loop: site.in_loop,
            source: None,
            variable: None,
        };
        let copies = copies.into_iter().filter(|copy| with_cheap || !copy.is_cheap);
        let mut entries = Vec::from_iter(copies.map(|copy| Explained { source: Some(self.fate(copy)), ..entry(copy) }));
        let ends = Vec::from_iter(entries.iter().flat_map(Explained::fates).map(|fate| fate.span.end));
        for variable in variables {
            let shared = variable.copied.and_then(|copied| ends.binary_search(&copied.end).ok());
            match shared.map(|index| &mut entries[index].variable).filter(|slot| slot.is_none()) {
                Some(slot) => *slot = Some(self.fate(variable)),
                None => entries.push(Explained { variable: Some(self.fate(variable)), ..entry(variable) }),
            }
        }
        entries.sort_by_key(|entry| entry.fates().next().map(|fate| fate.span));
        entries
    }

    pub(crate) fn fate(&self, site: &CopySite) -> Fate {
        // A macro's own copies have no name in this file.
        let name = spell(self.source(), site.span);
        let name = if name.is_empty() { "(unnamed)".into() } else { name };
        let sentence = match (&site.verdict, &site.keeper) {
            (Verdict::Stays(reason), Some((_, keeper))) => format!("{reason}: {keeper}"),
            _ => self.why_it_stays(site),
        };
        let (chain, assumptions) = (site.chain.clone(), site.assumptions.clone());
        Fate { name: name.into(), span: site.span, reason: site.reason, sentence, chain, assumptions }
    }
}
