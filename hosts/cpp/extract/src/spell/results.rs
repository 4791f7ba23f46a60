//! Edits to the type of a function's result.

use sysm_base::Edit;

use crate::spell::declarations::reference_edits;
use crate::tree::{Text, Token, TokenKind};

/// Makes the function whose name is at the offset `name` return a `const&`. Its `head` has all before that.
pub(crate) fn result_edits(text: &Text, head: &[Token], name: u32, is_const: bool) -> Option<Vec<Edit>> {
    let leading = leading_type(text, head)?;
    let is_auto = matches!(leading, [only] if text.of(only) == "auto");
    let ty = if is_auto { trailing_type(text, name)?.unwrap_or(leading) } else { leading };
    reference_edits(text, ty, is_const)
}

/// Without the template's parameters and the specifiers before it, and the scopes of the name after it.
fn leading_type<'t>(text: &Text, mut head: &'t [Token]) -> Option<&'t [Token]> {
    while let [keyword, rest @ ..] = head
        && text.of(keyword) == "template"
    {
        head = &rest[angled(text, rest.iter())?..];
    }
    while let [rest @ .., colons] = head
        && text.of(colons) == "::"
    {
        let has_arguments = rest.last().is_some_and(|last| text.of(last) == ">");
        let arguments = if has_arguments { angled(text, rest.iter().rev())? } else { 0 };
        let (scope, before) = rest[..rest.len() - arguments].split_last()?;
        head = (scope.kind == TokenKind::Word).then_some(before)?;
    }
    let specifiers = ["inline", "virtual", "constexpr", "static", "friend", "extern", "]"];
    Some(&head[head.iter().rposition(|token| specifiers.contains(&text.of(token))).map_or(0, |last| last + 1)..])
}

/// How many tokens the angle brackets at the start of `tokens` take, in either direction.
fn angled<'t>(text: &Text, mut tokens: impl Iterator<Item = &'t Token>) -> Option<usize> {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += i32::from(text.of(token) == "<") - i32::from(text.of(token) == ">");
        depth == 0
    };
    Some(tokens.position(closes)? + 1)
}

/// The type after `->`, if the declaration has one. `None` if the text isn't plain.
fn trailing_type(text: &Text, name: u32) -> Option<Option<&[Token]>> {
    let from_name = text.from(name);
    // The name of an operator may have brackets itself.
    let sign = if text.of(from_name.first()?) == "operator" { 2 } else { 1 };
    let rest = from_name.get(sign..)?;
    let (_, close) = text.bracketed(&rest[rest.iter().position(|token| text.of(token) == "(")?..], "")?;
    let rest = text.from(close + 1);
    let ends = |token: &Token| matches!(text.of(token), "{" | ";" | "=" | "override" | "final" | "requires" | "try");
    let tail = &rest[..rest.iter().position(ends)?];
    Some(tail.iter().position(|token| text.of(token) == "->").map(|arrow| &tail[arrow + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_type_is_found_wherever_it_stands() {
        for (before, after) in [
            ("static T @f();", Some("static const T& f();")),
            (
                "template <class A> typename B<A>::C n::B<A>::@f();",
                Some("template <class A> const typename B<A>::C& n::B<A>::f();"),
            ),
            (
                "[[nodiscard]] auto @f(int (*)()) const -> T override;",
                Some("[[nodiscard]] auto f(int (*)()) const -> const T& override;"),
            ),
            ("auto @operator()(int) -> T {", Some("auto operator()(int) -> const T& {")),
            ("auto @f() {", Some("const auto& f() {")),
            ("decltype(auto) @f() {", None),
            ("auto @f() -> decltype(x) {", None),
        ] {
            let (name, text) = (before.find('@').unwrap() as u32, Text::new(before.replace('@', "").as_bytes()));
            let edits = result_edits(&text, text.within(sysm_base::Span::new(0, name)), name, false);
            assert_eq!(edits.map(|edits| text.source.edited(&edits)).as_deref(), after, "{before}");
        }
    }
}
