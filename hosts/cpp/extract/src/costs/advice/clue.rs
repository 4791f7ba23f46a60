//! What one unit knows that advice in another depends on.

use sysm_base::Diagnostic;
use sysm_facts::Symbol;

use crate::notes::Lead;
use crate::tree::Cursor;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Clue {
    /// A loop calls the function, perhaps by way of others.
    Repeated,
    /// Such a call gives the parameter at this position an object that already exists.
    GivenObject(usize),
    /// A call gives that parameter something that doesn't last unchanged.
    GivenFleeting(usize),
    /// Some code may change the field.
    Changed,
    /// A caller only reads what the function returns in a box.
    Read,
    /// One does more with it.
    Kept,
    /// The method only returns a field.
    Getter,
}

impl Clue {
    pub fn of(self, declaration: Cursor<'_>) -> Symbol {
        Symbol::named(("clue", self, declaration.unique_name()))
    }
}

/// What one function gives.
#[derive(Default)]
pub(super) struct Findings {
    pub leads: Vec<Lead>,
    pub traits: Vec<Symbol>,
    /// The traits that hold if a loop calls the function.
    pub if_repeated: Vec<Symbol>,
}

impl Findings {
    pub fn advise(&mut self, advice: Diagnostic) {
        self.advise_if(advice, Vec::new(), Vec::new());
    }

    pub fn advise_if(&mut self, advice: Diagnostic, needs: Vec<Symbol>, unless: Vec<Symbol>) {
        self.leads.push(Lead { advice, needs, unless });
    }
}
