//! The symbols under which units register bodies that no call names.

use sysm_facts::Symbol;

use crate::tree::{Cursor, Type, symbol_of};

/// The symbol of every destructor that a type-erased owner may run.
pub(super) fn erased_destructors() -> Symbol {
    Symbol::named("erased destructors")
}

pub(super) fn thrown_destructors() -> Symbol {
    Symbol::named("thrown destructors")
}

/// The symbol of what the last share of the library's type `payload` may run, if it was made to own something else.
pub(super) fn destructors_behind(payload: Type<'_>) -> Symbol {
    Symbol::named(("destructors behind", payload.remove_cvref().name()))
}

/// The symbol of the destructors of all classes that derive from `class`.
pub(super) fn destructors_of(class: Type<'_>) -> Symbol {
    Symbol::named(("destructors", class.remove_cvref().declaration().map(Cursor::unique_name)))
}

/// The symbol of the program's overriders of any method of the library's class of this name.
pub(super) fn library_overriders(class: &str) -> Symbol {
    Symbol::named(("hooks", class))
}

pub(super) fn other_threads() -> Symbol {
    Symbol::named("other threads")
}

/// The symbol of a function that gives its object if `method` always does, and does nothing else.
pub(super) fn result_of(method: Cursor<'_>) -> Symbol {
    Symbol::named(("result of", symbol_of(method)))
}
