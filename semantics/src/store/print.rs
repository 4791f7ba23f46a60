//! Printing stored values, without recursion.

use std::fmt::{self, Write};

use super::{Ledger, Seen, Store, Word};
use crate::code::Symbol;
use crate::value::{write_quoted, write_real};

const BYTES_SHOWN: usize = 160;

/// A text that refuses to grow past `limit` bytes.
pub(crate) struct Bounded<'t> {
    pub text: &'t mut String,
    pub limit: usize,
}

impl Write for Bounded<'_> {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        let fitting = piece.floor_char_boundary(self.limit.saturating_sub(self.text.len()));
        self.text.push_str(&piece[..fitting]);
        if fitting == piece.len() { Ok(()) } else { Err(fmt::Error) }
    }
}

/// What `write` writes, cut short if it is long.
pub(crate) fn abridged(write: impl FnOnce(&mut Bounded) -> std::fmt::Result) -> String {
    let mut text = String::new();
    if write(&mut Bounded { text: &mut text, limit: BYTES_SHOWN }).is_err() {
        text.push_str("...");
    }
    text
}

/// What remains to be printed of a value that has been begun.
enum Rest<'s, 'n> {
    Value(Word),
    Elements(&'s [Word]),
    Entry(&'static str, Word),
    Dependents(Word),
    Field(&'static str, &'n str, Word),
    Close(&'static str),
}

impl<L: Ledger> Store<L> {
    pub fn print<'n>(&self, word: Word, name_of: impl Fn(Symbol) -> &'n str, out: &mut Bounded) -> fmt::Result {
        let mut rest = vec![Rest::Value(word)];
        while let Some(next) = rest.pop() {
            match next {
                Rest::Value(word) => {
                    let has_dependents = word.identity().is_some_and(|cell| !self.cell(cell).dependents.is_empty());
                    if has_dependents {
                        rest.push(Rest::Dependents(word));
                    }
                    match self.seen(word) {
                        Seen::Scalar(Word::Unit) if has_dependents => {}
                        Seen::Scalar(scalar) => write!(out, "{scalar}")?,
                        Seen::String(text) => write_quoted(text, out)?,
                        Seen::Dict(entries) if entries.len() == 0 => out.write_str("[:]")?,
                        Seen::Dict(entries) => {
                            rest.push(Rest::Close("]"));
                            for (entry, index) in entries.iter().rev().zip((0..entries.len()).rev()) {
                                let before = if index == 0 { "[" } else { ", " };
                                rest.extend([Rest::Entry(": ", entry.value), Rest::Entry(before, entry.key)]);
                            }
                        }
                        Seen::List([]) => out.write_str("[]")?,
                        Seen::List([first, others @ ..]) => {
                            out.write_str("[")?;
                            rest.extend([Rest::Elements(others), Rest::Value(*first)]);
                        }
                    }
                }
                Rest::Elements([]) => out.write_str("]")?,
                Rest::Elements([first, others @ ..]) => {
                    out.write_str(", ")?;
                    rest.extend([Rest::Elements(others), Rest::Value(*first)]);
                }
                Rest::Entry(before, word) => {
                    out.write_str(before)?;
                    rest.push(Rest::Value(word));
                }
                Rest::Dependents(word) => {
                    let dependents = word.identity().into_iter().flat_map(|cell| &self.cell(cell).dependents);
                    let mut fields: Vec<_> = dependents.map(|&(name, word)| (name_of(name), word)).collect();
                    fields.sort_unstable_by_key(|&(name, _)| name);
                    rest.push(Rest::Close("}"));
                    for (index, (name, word)) in fields.into_iter().enumerate().rev() {
                        rest.push(Rest::Field(if index == 0 { "{" } else { ", " }, name, word));
                    }
                }
                Rest::Field(before, name, word) => {
                    write!(out, "{before}{name} = ")?;
                    rest.push(Rest::Value(word));
                }
                Rest::Close(bracket) => out.write_str(bracket)?,
            }
        }
        Ok(())
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Word::Integer(value) => write!(f, "{value}"),
            &Word::Real(bits) => write_real(f64::from_bits(bits), f),
            Word::True => f.write_str("true"),
            Word::False => f.write_str("false"),
            Word::Unit => f.write_str("{}"),
            Word::Function(_) => f.write_str("<fn>"),
            Word::Cell(identity) | Word::View(identity) => write!(f, "#{identity}"),
            Word::Hole(_) => f.write_str("hole"),
        }
    }
}
