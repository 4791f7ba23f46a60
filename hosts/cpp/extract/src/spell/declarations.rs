//! Edits to the type in a declaration. A `head` is the tokens that come before the name.

use sysm_base::{Edit, Span};

use crate::tree::text::style::Sign;
use crate::tree::{Body, Cursor, Text, Token, TokenKind};

/// The insertions that make `T name` a `const T& name`, in the file's style.
pub(crate) fn reference_edits(text: &Text, head: &[Token], is_const: bool) -> Option<Vec<Edit>> {
    let is_simple = outermost(text, head)?.iter().all(|token| !matches!(text.of(token), "(" | "[" | "=" | "&" | "&&"));
    let last = head.last().filter(|last| is_simple && (last.kind == TokenKind::Word || text.of(last) == ">"))?;
    let (style, end) = (text.style(), last.span.end);
    let name = text.from(end).first().filter(|next| next.kind == TokenKind::Word || text.of(next) == "[");
    let name = name.map(|name| name.span.start).filter(|&name| text.source.slice(Span::new(end, name)).contains(' '));
    let (sign_at, sign) = match (style.sign, name) {
        (Sign::ByType, _) => (end, "&"),
        (Sign::ByName, Some(name)) if !text.source.slice(Span::new(end, name)).contains('\n') => (name, "&"),
        _ => (end, " &"),
    };
    Some(match (is_const, style.is_const_last) {
        (true, _) => vec![Edit::new(Span::at(sign_at), sign)],
        (false, true) if sign_at == end => vec![Edit::new(Span::at(end), format!(" const{sign}"))],
        (false, true) => vec![Edit::new(Span::at(end), " const"), Edit::new(Span::at(sign_at), sign)],
        (false, false) => vec![Edit::new(Span::at(head[0].span.start), "const "), Edit::new(Span::at(sign_at), sign)],
    })
}

/// `const ty`, in the file's style.
pub(crate) fn constant(text: &Text, ty: &str) -> String {
    if text.style().is_const_last { format!("{ty} const") } else { format!("const {ty}") }
}

/// What stands between a type and the name of a reference, in the file's style.
fn sign(text: &Text) -> &'static str {
    match text.style().sign {
        Sign::ByType => "& ",
        Sign::ByName => " &",
        Sign::Between => " & ",
    }
}

/// The deletions that make `const T& name` a `T name`, and `const T&& name` a `T&& name`.
pub(crate) fn value_edits(text: &Text, head: &[Token]) -> Option<Vec<Edit>> {
    let (keyword, sign) = (outer_const(text, head)?, head.last()?);
    let is_spaced = |at: u32| text.source.text().as_bytes().get(at as usize).is_some_and(u8::is_ascii_whitespace);
    let (is_before, is_after) = (is_spaced(sign.span.start.checked_sub(1)?), is_spaced(sign.span.end));
    let sign = match text.of(sign) {
        "&&" => None,
        "&" if is_before && is_after => Some(Edit::new(Span::new(sign.span.start, sign.span.end + 1), "")),
        "&" => Some(Edit::new(sign.span, if is_before || is_after { "" } else { " " })),
        _ => return None,
    };
    Some([Edit::new(keyword, "")].into_iter().chain(sign).collect())
}

/// The one `const` outside any template arguments, with the space between it and the type.
fn outer_const(text: &Text, head: &[Token]) -> Option<Span> {
    let outer = outermost(text, head)?;
    let keywords = Vec::from_iter(outer.iter().filter(|token| matches!(text.of(token), "const" | "constexpr" | "(")));
    let [keyword] = keywords[..] else { return None };
    let index = head.iter().position(|token| token.span == keyword.span && text.of(token) == "const")?;
    let (before, after) = (index.checked_sub(1).map(|before| head[before]), head.get(index + 1));
    let with_space = match after.filter(|after| after.kind == TokenKind::Word || text.of(after) == "::") {
        Some(after) => Span::new(keyword.span.start, after.span.start),
        None => Span::new(before?.span.end, keyword.span.end),
    };
    // A comment or a line's end stays.
    Some(if text.source.slice(with_space).trim_matches([' ', '\t']) == "const" { with_space } else { keyword.span })
}

/// The tokens outside angle brackets. `None` if there is a directive.
fn outermost(text: &Text, head: &[Token]) -> Option<Vec<Token>> {
    let (mut depth, mut outer) = (0, Vec::new());
    for &token in head {
        if text.of(&token) == "<" {
            depth += 1;
        }
        if depth == 0 {
            outer.push(token);
        }
        if text.of(&token) == ">" {
            depth -= 1;
        }
    }
    (depth == 0 && head.iter().all(|token| token.kind != TokenKind::Directive)).then_some(outer)
}

/// The tokens before the name of a variable or a parameter of the function `body`.
fn head_of<'b, 'u>(body: &'b Body<'_, 'u>, variable: Cursor<'u>) -> Option<&'b [Token]> {
    let (span, name) =
        (body.cursor_span(variable), variable.location().filter(|_| body.is_spelled_out(&variable))?.offset);
    Some(body.text.within(Span::new(span.start, if variable.name().is_empty() { span.end } else { name })))
}

/// Makes a variable or a parameter of the function `body` a `const&`.
pub(crate) fn variable_edits<'u>(body: &Body<'_, 'u>, variable: Cursor<'u>) -> Option<Vec<Edit>> {
    reference_edits(&body.text, head_of(body, variable)?, variable.ty().is_const())
}

/// Makes a variable a reference, and adds no `const`.
pub(crate) fn mutable_reference_edits<'u>(body: &Body<'_, 'u>, variable: Cursor<'u>) -> Option<Vec<Edit>> {
    reference_edits(&body.text, head_of(body, variable)?, true)
}

/// Makes a local variable a `const&`. If its statement declares others, the first brings the `const` for all.
pub(crate) fn declarator_edits<'u>(body: &Body<'_, 'u>, variable: Cursor<'u>) -> Option<Vec<Edit>> {
    let (text, name) = (&body.text, body.name_of(variable));
    let sign = Edit::new(Span::at(name.start), "&");
    if text.words(Span::new(0, name.start)).next_back() == Some(",") {
        return body.is_spelled_out(&variable).then(|| vec![sign]);
    }
    let mut edits = variable_edits(body, variable)?;
    if text.from(body.cursor_span(variable).end).first().is_some_and(|next| text.of(next) == ",") {
        edits.iter_mut().for_each(|edit| edit.text = edit.text.replace(" &", "").replace('&', "").into());
        edits.retain(|edit| !edit.text.is_empty());
        edits.push(sign);
    }
    Some(edits)
}

/// What to delete, beside its `const`, so that a parameter that is a `const&` is a value.
pub(crate) fn reference_sign<'u>(body: &Body<'_, 'u>, parameter: Cursor<'u>) -> Option<Span> {
    let [_, sign] = &value_edits(&body.text, head_of(body, parameter)?)?[..] else { return None };
    sign.text.is_empty().then_some(sign.span)
}

/// Makes a variable a `const auto&`, unless that would lose a comment or a line.
pub(crate) fn deduced_edits<'u>(body: &Body<'_, 'u>, variable: Cursor<'u>) -> Option<Vec<Edit>> {
    let ty = Span::new(body.cursor_span(variable).start, body.name_of(variable).start);
    let deduced = constant(&body.text, "auto") + sign(&body.text);
    (!body.text.source.slice(ty).contains(['/', '#', '\n'])).then(|| vec![Edit::new(ty, deduced)])
}

/// Makes the capture of `name` one by reference. `[&, &x]` isn't allowed.
pub(crate) fn capture_edits(text: &Text, lambda: Span, name: Span) -> Option<Vec<Edit>> {
    (!text.words(lambda).take(3).eq(["[", "&", ","])).then(|| vec![Edit::new(Span::at(name.start), "&")])
}

/// What to delete so that a variable of the function `body` isn't `const`.
pub(crate) fn const_keyword<'u>(body: &Body<'_, 'u>, variable: Cursor<'u>) -> Option<Span> {
    let name = variable.location().filter(|_| body.is_spelled_out(&variable))?.offset;
    outer_const(&body.text, body.text.within(Span::new(body.cursor_span(variable).start, name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(declaration: &str, edits: impl Fn(&Text, &[Token]) -> Option<Vec<Edit>>) -> Option<String> {
        let text = Text::new(declaration.as_bytes());
        edits(&text, &text.tokens[..text.tokens.len() - 1]).map(|edits| text.source.edited(&edits))
    }

    #[test]
    fn a_reference_becomes_a_value_however_it_is_spaced() {
        for (before, after) in [
            ("const T& x", Some("T x")),
            ("const T &x", Some("T x")),
            ("const T & x", Some("T x")),
            ("const T&x", Some("T x")),
            ("T const& x", Some("T x")),
            ("T const &x", Some("T x")),
            ("const /* why */ T& x", Some(" /* why */ T x")),
            ("const ::map<const K, V>&& x", Some("::map<const K, V>&& x")),
            ("Alias x", None),
            ("pair<const K, V>& x", None),
        ] {
            assert_eq!(edited(before, value_edits).as_deref(), after, "{before}");
        }
    }

    #[test]
    fn a_reference_is_written_as_most_in_its_file_are() {
        for (others, after) in [
            ("", "const T& x"),
            ("f(A const& a, B<int> const& b, const C& c);", "T const& x"),
            ("f(const std::map<A, B> &a);", "const T &x"),
            ("f(A const &a);", "T const &x"),
            ("f(A const & a);", "T const & x"),
            ("f(A* const& a, a > b & c, const int n = m & mask);", "const T& x"),
        ] {
            let reference = |text: &Text, head: &[Token]| reference_edits(text, &head[head.len() - 1..], false);
            assert_eq!(edited(&format!("{others}T x"), reference), Some(format!("{others}{after}")));
        }
    }

    #[test]
    fn only_a_plain_type_becomes_a_reference() {
        let reference = |text: &Text, head: &[Token]| reference_edits(text, head, false);
        assert_eq!(edited("function<int(T&)> f", reference).as_deref(), Some("const function<int(T&)>& f"));
        assert_eq!(edited("T (x", reference), None);
    }
}
