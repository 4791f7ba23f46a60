//! A fault on its way out of the machine, before it is put into words.

use sysm_base::Span;

use crate::code::Symbol;

/// Boxed, so that the results of the hot paths stay small.
pub(crate) type Attempt<T = ()> = Result<T, Box<Trap>>;

#[derive(Debug)]
pub(crate) enum Trap {
    /// `made_by` is as in `Word::Hole`. Without an `operand`, the instruction's own place met the hole.
    Hole {
        made_by: usize,
        operand: Option<usize>,
    },
    /// An argument or a loop's list was an alias, and is now the hole with this number.
    Severed(usize),
    /// The instruction's place is in the alias made at `alias`.
    ReadOnly {
        alias: Span,
        verb: &'static str,
    },
    MissingField(Symbol),
    Error(String),
    /// An error, and what to do about it.
    Advised(String, &'static str),
    FileForbidden,
    Steps,
    Depth,
    Memory,
    Stopped,
}

impl Trap {
    #[cold]
    pub(crate) fn raise<T>(self) -> Attempt<T> {
        Err(Box::new(self))
    }
}
