//! How one text of a file differs from an earlier one.

use sysm_base::Span;

use crate::tree::Text;

/// One replacement that turns the old text into the new.
pub struct Revision {
    old: Text,
    new: Text,
    /// What was replaced, in the old text.
    replaced: Span,
    growth: i32,
}

impl Revision {
    /// The shortest one.
    pub fn between(old: &str, new: &str) -> Self {
        let (old, new) = (old.as_bytes(), new.as_bytes());
        let before = old.iter().zip(new).take_while(|(one, other)| one == other).count();
        let ends = old[before..].iter().rev().zip(new[before..].iter().rev());
        let after = ends.take_while(|(one, other)| one == other).count();
        let replaced = Span::new(before as u32, (old.len() - after) as u32);
        Revision { old: Text::new(old), new: Text::new(new), replaced, growth: new.len() as i32 - old.len() as i32 }
    }

    /// Where a span of the old text is in the new, if neither of its ends was replaced.
    pub fn shift(&self, span: Span) -> Span {
        let moved = |offset: u32, is_after| if is_after { offset.saturating_add_signed(self.growth) } else { offset };
        let start = moved(span.start, span.start >= self.replaced.end);
        Span::new(start, moved(span.end, span.end > self.replaced.start).max(start))
    }

    /// Whether any text is now on a line with another number.
    pub fn moves_lines(&self) -> bool {
        self.old.source.line_count() != self.new.source.line_count()
    }

    /// Whether only white space and comments have changed, and no comment that sysm obeys.
    pub fn is_layout(&self) -> bool {
        self.keeps_tokens_outside(None)
    }

    /// Whether nothing has changed but between the braces of this `body` of the old text.
    pub fn is_within(&self, body: Span) -> bool {
        let inside = Span::new(body.start + 1, body.end - 1);
        inside.covers(self.replaced) && self.keeps_tokens_outside(Some(body))
    }

    /// Whether this `span` of the new text has `word`.
    pub fn spells(&self, span: Span, word: &str) -> bool {
        self.new.occurrences(word).iter().any(|&token| span.covers(self.new.tokens[token].span))
    }

    fn keeps_tokens_outside(&self, body: Option<Span>) -> bool {
        let old_tokens = outside(&self.old, body).map(|(span, rest)| (self.shift(span), rest));
        old_tokens.eq(outside(&self.new, body.map(|body| self.shift(body))))
    }
}

/// Each token that isn't between the braces of `body`, with its text and what comments say of it.
fn outside(text: &Text, body: Option<Span>) -> impl Iterator<Item = (Span, (&str, bool, bool))> {
    let is_inside = move |span: Span| body.is_some_and(|body| body.start < span.start && span.end < body.end);
    let spans = text.tokens.iter().map(|token| token.span).filter(move |&span| !is_inside(span));
    spans.map(|span| (span, (text.source.slice(span), text.pragmas.keeps(span.start), text.pragmas.allows(span.start))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_is_told_by_the_tokens_that_it_reaches() {
        let (old, body) = ("void f() { a(); }\nvoid g() { b(c); }\n", Span::new(9, 17));
        for (from, to, is_layout, is_within) in [
            ("a();", "a(); ", true, true),
            ("\nvoid g", "\n// é\nvoid g", true, false),
            ("a();", "a(1);", false, true),
            ("a();", "a(); /*", false, false),
            ("void g", "voidg", false, false),
            ("b(c); }", "b(c); } // sysm: keep", false, false),
            ("a();", "a(); /* NOLINTNEXTLINE */", false, false),
        ] {
            let revision = Revision::between(old, &old.replace(from, to));
            assert_eq!((revision.is_layout(), revision.is_within(body)), (is_layout, is_within), "{to}");
        }
    }
}
