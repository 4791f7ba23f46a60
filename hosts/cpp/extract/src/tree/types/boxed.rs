//! Private `unique_ptr`s that their class keeps to itself. What such a field points to counts as a part of the object.

use clang_sys::*;

use crate::tree::{Cursor, Text, Type, field_initialiser, library, members};

/// The fields of `ty` that are boxes, each with the type that it owns.
pub(super) fn boxes<'u>(ty: Type<'u>, class: Cursor<'u>) -> Vec<(Cursor<'u>, Type<'u>)> {
    let members = members(class);
    let is_function = |member: &&Cursor<'u>| member.is_function() || member.kind() == CXCursor_FunctionTemplate;
    let is_closed = members.iter().all(|it| it.kind() != CXCursor_FriendDecl && !it.is_class())
        && members.iter().filter(is_function).all(|it| it.is_definition() || it.is_defaulted() || it.is_deleted());
    let boxed = |field: Cursor<'u>| {
        let pointer = field.ty().declaration().filter(|it| it.qualified_name() == "std::unique_ptr")?;
        let [payload, deleter] = field.ty().template_arguments()[..] else { return None };
        let deleter = deleter.declaration().filter(|it| it.qualified_name() == "std::default_delete")?;
        let is_usual = [pointer, deleter].into_iter().all(library::is_standard_class) && payload.element().is_none();
        let mut others = members.iter().filter(is_function).filter(|it| !it.is_copy_or_move());
        let is_kept = others.all(|it| it.bytes().is_some_and(|bytes| !may_give_up(bytes, &field.name())));
        (is_usual && is_kept && field.is_private() && field_initialiser(field).is_none()).then_some((field, payload))
    };
    if is_closed { ty.fields().into_iter().filter_map(boxed).collect() } else { Vec::new() }
}

/// Whether the text of a method does anything with the field `name` but give it a new object, test it or look through
/// it. Whoever hands over an older object may still point to that.
fn may_give_up(method: &[u8], name: &str) -> bool {
    let text = Text::new(method);
    let words = Vec::from_iter(text.tokens.iter().map(|token| text.of(token)));
    text.occurrences(name).iter().any(|&at| {
        let before = match &words[..at] {
            [before @ .., _, "." | "->"] => before,
            before => before,
        };
        match (before, &words[at + 1..]) {
            (_, ["->" | "?" | "==" | "!=", ..] | [".", "get", ..])
            | ([.., "*"], ["=", ..])
            | ([.., "*" | "!"] | [.., "if" | "assert", "("], [")" | ";" | "," | "}", ..]) => false,
            (_, ["(" | "{" | "=", value @ ..] | [".", "reset", "(", value @ ..]) => !is_new(value),
            _ => true,
        }
    })
}

/// Whether the expression that starts with these words is null, or makes its object.
fn is_new(words: &[&str]) -> bool {
    let words = words.strip_prefix(&["std", "::"]).unwrap_or(words);
    matches!(words, [")" | "}" | "nullptr" | "new" | "make_unique", ..])
}
