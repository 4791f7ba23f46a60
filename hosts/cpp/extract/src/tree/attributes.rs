//! The attributes by which a declaration says what it keeps. libclang names none of them, so their spelling is read.

use clang_sys::*;

use crate::tree::{Cursor, Text};

/// How many bytes of an attribute's spelling are read. They hold its scope, its name and its first arguments.
const LONGEST_SPELLING: usize = 96;

fn text_from(cursor: Cursor<'_>) -> Text {
    let (_, rest) = cursor.spelling_around().unwrap_or_default();
    Text::new(&rest[..rest.len().min(LONGEST_SPELLING)])
}

/// Whether `attribute` has exactly this name, with or without its scope and the underscores that GCC allows.
pub(crate) fn is_named(attribute: Cursor<'_>, name: &str) -> bool {
    if attribute.kind() != CXCursor_UnexposedAttr {
        return false;
    }
    let text = text_from(attribute);
    let words: Vec<&str> = text.tokens.iter().take(3).map(|token| text.of(token)).collect();
    matches!(words[..], [_, "::", own] | [own, ..] if own.trim_matches('_') == name)
}

pub(crate) fn has(declaration: Cursor<'_>, name: &str) -> bool {
    declaration.has_attributes() && declaration.children().into_iter().any(|child| is_named(child, name))
}

/// Whether `lifetime_capture_by` says that something other than the call's own operands keeps the parameter.
/// libclang 19 drops that attribute, so it is looked for in the text after the parameter's name.
pub(crate) fn is_captured_elsewhere(parameter: Cursor<'_>) -> bool {
    let text = text_from(parameter);
    let words: Vec<&str> = text.tokens.iter().map(|token| text.of(token)).collect();
    let own = words.iter().position(|&word| matches!(word, "," | ")" | "lifetime_capture_by"));
    let keepers = own.filter(|&at| words[at] == "lifetime_capture_by").map_or(&[][..], |at| &words[at..]);
    keepers.iter().take_while(|&&word| word != ")").any(|&word| matches!(word, "global" | "unknown"))
}

pub(crate) fn never_returns(function: Cursor<'_>) -> bool {
    let signature = || function.ty().name();
    function.ty().result().is_void()
        && (has(function, "noreturn")
            || has(function.canonical(), "noreturn")
            || signature().ends_with("((noreturn))")
            || signature().contains(") __attribute__((noreturn)) noexcept"))
}

/// Whether a class or a method is `final` in every build, which it may not be if a macro says so.
pub(crate) fn is_final(declaration: Cursor<'_>) -> bool {
    declaration.children().into_iter().any(is_written_final)
}

pub(crate) fn is_written_final(attribute: Cursor<'_>) -> bool {
    attribute.kind() == CXCursor_CXXFinalAttr && attribute.location().is_some_and(|at| !at.is_in_macro)
}
