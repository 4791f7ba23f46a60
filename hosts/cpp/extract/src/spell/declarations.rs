//! Edits to the type in a declaration. Each takes the tokens that come before the name.

use sysm_base::{Edit, Span};

use crate::tree::text::{Kind, Text, Token};

impl Text {
    /// The insertions that make `T name` a `const T& name`.
    pub fn reference_edits(&self, head: &[Token], is_const: bool) -> Option<Vec<Edit>> {
        let is_simple =
            self.outermost(head)?.iter().all(|token| !matches!(self.of(token), "(" | "[" | "=" | "&" | "&&"));
        let last = head.last().filter(|last| is_simple && (last.kind == Kind::Word || self.of(last) == ">"))?;
        let constant = (!is_const).then(|| Edit::new(Span::at(head[0].span.start), "const "));
        Some(constant.into_iter().chain([Edit::new(Span::at(last.span.end), "&")]).collect())
    }

    /// The deletions that make `const T& name` a `T name`, and `const T&& name` a `T&& name`.
    pub fn value_edits(&self, head: &[Token]) -> Option<Vec<Edit>> {
        let (keyword, sign) = (self.outer_const(head)?, head.last()?);
        let is_spaced = |at: u32| self.source.text().as_bytes().get(at as usize).is_some_and(u8::is_ascii_whitespace);
        let (is_before, is_after) = (is_spaced(sign.span.start.checked_sub(1)?), is_spaced(sign.span.end));
        let sign = match self.of(sign) {
            "&&" => None,
            "&" if is_before && is_after => Some(Edit::new(Span::new(sign.span.start, sign.span.end + 1), "")),
            "&" => Some(Edit::new(sign.span, if is_before || is_after { "" } else { " " })),
            _ => return None,
        };
        Some([Edit::new(keyword, "")].into_iter().chain(sign).collect())
    }

    /// The one `const` outside any template arguments, with the space between it and the type.
    pub fn outer_const(&self, head: &[Token]) -> Option<Span> {
        let outer = self.outermost(head)?;
        let keywords =
            Vec::from_iter(outer.iter().filter(|token| matches!(self.of(token), "const" | "constexpr" | "(")));
        let [keyword] = keywords[..] else { return None };
        let index = head.iter().position(|token| token.span == keyword.span && self.of(token) == "const")?;
        let (before, after) = (index.checked_sub(1).map(|before| head[before]), head.get(index + 1));
        let with_space = match after.filter(|after| after.kind == Kind::Word || self.of(after) == "::") {
            Some(after) => Span::new(keyword.span.start, after.span.start),
            None => Span::new(before?.span.end, keyword.span.end),
        };
        // A comment or a line's end stays.
        Some(if self.source.slice(with_space).trim_matches([' ', '\t']) == "const" { with_space } else { keyword.span })
    }

    /// The tokens outside angle brackets. `None` if there is a directive.
    fn outermost(&self, head: &[Token]) -> Option<Vec<Token>> {
        let (mut depth, mut outer) = (0, Vec::new());
        for &token in head {
            if self.of(&token) == "<" {
                depth += 1;
            }
            if depth == 0 {
                outer.push(token);
            }
            if self.of(&token) == ">" {
                depth -= 1;
            }
        }
        (depth == 0 && head.iter().all(|token| token.kind != Kind::Directive)).then_some(outer)
    }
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
            assert_eq!(edited(before, Text::value_edits).as_deref(), after, "{before}");
        }
    }

    #[test]
    fn only_a_plain_type_becomes_a_reference() {
        let reference = |text: &Text, head: &[Token]| text.reference_edits(head, false);
        assert_eq!(edited("function<int(T&)> f", reference).as_deref(), Some("const function<int(T&)>& f"));
        assert_eq!(edited("T (x", reference), None);
    }
}
