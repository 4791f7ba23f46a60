//! Edits that take a copy out of an expression or a statement. Each is `None` if the text has another form than the tree
//! suggests, or if a comment would be lost.

use std::iter::{once, repeat_n};

use sysm_base::{Edit, Span};

use super::declarations::{constant, reference_edits};
use crate::tree::Text;

/// Replaces `span`, which has just these `words`.
fn replace<'t>(text: &'t Text, span: Span, words: impl IntoIterator<Item = &'t str>, new: &str) -> Option<Edit> {
    (text.words(span).eq(words) && has_only_code(text, span)).then(|| Edit::new(span, new.to_owned()))
}

fn has_only_code(text: &Text, span: Span) -> bool {
    !["//", "/*", "#"].iter().any(|mark| text.source.slice(span).contains(mark))
}

fn between(first: Span, second: Span) -> Option<Span> {
    (first.end <= second.start).then(|| Span::new(first.end, second.start))
}

/// `target = target + first …` becomes `target += first …`.
pub(crate) fn append_edits(text: &Text, target: Span, first: Span) -> Option<Vec<Edit>> {
    let words = ["="].into_iter().chain(text.words(target)).chain(["+"]);
    Some(vec![replace(text, between(target, first)?, words, " += ")?])
}

/// `target = prefix + target`, which is `whole`, becomes `target.insert(0, prefix)`.
pub(crate) fn prepend_edits(
    text: &Text,
    whole: Span,
    target: Span,
    prefix: Span,
    is_letter: bool,
) -> Option<Vec<Edit>> {
    let call = if is_letter { ".insert(0, 1, " } else { ".insert(0, " };
    let rest = ["+"].into_iter().chain(text.words(target));
    Some(vec![
        method_call(text, target, prefix, call)?,
        replace(text, between(prefix, Span::at(whole.end))?, rest, ")")?,
    ])
}

/// `target = source.substr(first …` becomes `target.assign(source, first …`.
pub(crate) fn substring_edits(text: &Text, target: Span, source: Span, first: Span) -> Option<Vec<Edit>> {
    let comma = replace(text, between(source, first)?, [".", "substr", "("], ", ")?;
    Some(vec![method_call(text, target, source, ".assign(")?, comma])
}

/// Replaces the `=` between `target` and `next`.
fn method_call(text: &Text, target: Span, next: Span, call: &str) -> Option<Edit> {
    replace(text, between(target, next)?, ["="], call).filter(|_| text.words(target).next() != Some("*"))
}

/// Leaves only `source` of `whole`, which is `T(source …)`. Unless it `is_primary`, it may need its brackets.
pub(crate) fn unwrapping_edits(text: &Text, whole: Span, source: Span, is_primary: bool) -> Option<Vec<Edit>> {
    let (head, tail) = (between(Span::at(whole.start), source)?, between(source, Span::at(whole.end))?);
    let (before, after) = (text.words(Span::new(0, whole.start)).next_back()?, text.of(text.from(whole.end).first()?));
    let is_alone =
        matches!(before, "(" | "," | "=") && matches!(after, ")" | "," | ";") && text.words(source).all(|it| it != ",");
    let (open, close) = if is_primary || is_alone { ("", "") } else { ("(", ")") };
    let is_call = text.words(head).next_back() == Some("(") && text.words(tail).next_back() == Some(")");
    (is_call && has_only_code(text, head) && has_only_code(text, tail))
        .then(|| vec![Edit::new(head, open), Edit::new(tail, close)])
}

/// Deletes from the end of `kept` to that of `last`.
pub(crate) fn truncating_edits(text: &Text, kept: Span, last: Span) -> Option<Vec<Edit>> {
    let rest = between(kept, Span::at(last.end))?;
    has_only_code(text, rest).then(|| vec![Edit::new(rest, "")])
}

/// Makes the one template argument in `name` a const reference.
pub(crate) fn template_argument_edits(text: &Text, name: Span, is_const: bool) -> Option<Vec<Edit>> {
    let tokens = text.within(name);
    let (close, argument) = tokens[tokens.iter().position(|token| text.of(token) == "<")? + 1..].split_last()?;
    reference_edits(text, argument, is_const).filter(|_| text.of(close) == ">")
}

/// Declares an empty `ty` called `name` before `statement`, and puts that in place of `value`.
pub(crate) fn empty_value_edits(text: &Text, statement: Span, value: Span, ty: &str, name: &str) -> Option<Vec<Edit>> {
    let declaration = format!("{} {name}{{}};{}", constant(text, ty), separator(text, statement));
    has_only_code(text, value)
        .then(|| vec![Edit::new(Span::at(statement.start), declaration), Edit::new(value, name.to_owned())])
}

/// `return T(original) …` becomes `T name(original); name …; return name`.
pub(crate) fn result_variable_edits(
    text: &Text,
    [statement, call, temporary, original]: [Span; 4],
    name: &str,
) -> Option<Vec<Edit>> {
    let (head, tail) = (between(Span::at(statement.start), call)?, between(call, Span::at(statement.end))?);
    let [.., ty, open] = text.within(between(Span::at(temporary.start), original)?) else { return None };
    let (brackets, next) = (text.within(tail).len(), separator(text, statement));
    let is_plain = text.of(open) == "(" && call.start == temporary.start;
    Some(vec![
        replace(text, head, once("return").chain(repeat_n("(", brackets)), "").filter(|_| is_plain)?,
        replace(text, Span::new(ty.span.end, open.span.start), [], &format!(" {name}"))?,
        Edit::new(Span::at(temporary.end), format!(";{next}{name}")),
        replace(text, tail, repeat_n(")", brackets), &format!(";{next}return {name}"))?,
    ])
}

/// What goes between `statement` and a new one beside it: a line's end and its indent, if it begins a line.
fn separator(text: &Text, statement: Span) -> &str {
    let before = &text.source.text()[..statement.start as usize];
    let indent = before.trim_end_matches([' ', '\t']);
    indent.strip_suffix("\r\n").or(indent.strip_suffix('\n')).map_or(" ", |line| &before[line.len()..])
}

/// Deletes the statement that `expression` is, with its line if it has that to itself.
pub(crate) fn statement_removal(text: &Text, expression: Span) -> Option<Edit> {
    let end = text.from(expression.end).first().filter(|next| text.of(next) == ";")?.span.end;
    let previous = text.within(Span::new(0, expression.start)).last()?.span.end;
    let rest = text.source.text()[end as usize..].lines().next().unwrap_or_default();
    let is_bare = has_only_code(text, Span::new(previous, end + rest.len() as u32));
    let span = Span::new(if is_bare { previous } else { expression.start }, end);
    has_only_code(text, span).then(|| Edit::new(span, ""))
}
