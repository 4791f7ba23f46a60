//! Edits that delete a statement, a declaration or a member initialiser. No comment goes with one.

use sysm_base::{Edit, Span};

use crate::tree::{Text, Token};

/// Deletes the text at `span` and the `;` after it, and their line if that leaves it blank.
pub(crate) fn without_statement(text: &Text, span: Span) -> Option<Edit> {
    let end = text.from(span.end).first().filter(|next| text.of(next) == ";")?.span.end as usize;
    let (before, after) = (&text.source.text()[..span.start as usize], &text.source.text()[end..]);
    let (indented, rest) = (before.trim_end_matches([' ', '\t']), after.trim_start_matches([' ', '\t']));
    let next_line = rest.strip_prefix("\r\n").or(rest.strip_prefix('\n'));
    let (start, rest) = match next_line {
        Some(next_line) if indented.ends_with('\n') => (indented.len(), next_line),
        Some(_) => (indented.len(), rest),
        None => (before.len(), rest),
    };
    deletion(text, Span::new(start as u32, (end + after.len() - rest.len()) as u32))
}

/// Deletes the member initialiser whose field is named at `name`, with one separator.
pub(crate) fn without_initialiser(text: &Text, name: Span) -> Option<Edit> {
    let (tokens, (_, close)) = (text.from(name.start), text.bracketed(text.from(name.start), ",")?);
    let [.., last, separator] = &text.tokens[..text.tokens.len() - tokens.len()] else { return None };
    let span = match (text.of(separator), text.from(close + 1)) {
        (":", [comma, next, ..]) if text.of(comma) == "," => Span::new(name.start, next.span.start),
        (":" | ",", _) => Span::new(last.span.end, close + 1),
        _ => return None,
    };
    deletion(text, span)
}

/// `None` if `span` has anything besides code and white space.
fn deletion(text: &Text, span: Span) -> Option<Edit> {
    let ink = |it: &str| it.bytes().filter(|byte| !byte.is_ascii_whitespace()).count();
    let code = text.within(span).iter().map(|token: &Token| text.of(token)).filter(|word| !word.starts_with('#'));
    (code.map(ink).sum::<usize>() == ink(text.source.slice(span))).then(|| Edit::new(span, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(code: &str, edit: impl Fn(&Text, Span) -> Option<Edit>) -> Option<String> {
        let (text, start) = (Text::new(code.as_bytes()), code.find('x')? as u32);
        edit(&text, Span::new(start, start + 1)).map(|edit| text.source.edited(&[edit]))
    }

    #[test]
    fn a_statement_takes_its_line_with_it_unless_that_has_more() {
        for (before, after) in [
            ("{\n  x;\n  y;\n}", Some("{\n  y;\n}")),
            ("{\r\n  x; \r\n}", Some("{\r\n}")),
            ("{\n  x;  // why\n}", Some("{\n  // why\n}")),
            ("{ y; x;\n}", Some("{ y;\n}")),
            ("{ x /* why */; }", None),
        ] {
            assert_eq!(edited(before, without_statement).as_deref(), after, "{before}");
        }
    }

    #[test]
    fn an_initialiser_takes_one_separator_with_it() {
        for (before, after) in [
            ("A() : x(1) {}", Some("A() {}")),
            ("A() : x{1}, y(2) {}", Some("A() : y(2) {}")),
            ("A() : y(2),\n x(1, 2), z() {}", Some("A() : y(2), z() {}")),
            ("A() : y(2), // why\n x(1) {}", None),
        ] {
            assert_eq!(edited(before, without_initialiser).as_deref(), after, "{before}");
        }
    }
}
