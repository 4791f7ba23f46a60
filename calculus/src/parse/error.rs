//! Syntax errors and their messages.
//!
//! The parser makes an error for every alternative that fails, so errors are small and get their text only at the end.

use chumsky::DefaultExpected;
use chumsky::label::LabelError;
use chumsky::span::SimpleSpan;
use chumsky::util::MaybeRef;
use sysm_base::{Code, Diagnostic, Span};

use super::chunk::Chunk;
use crate::token::Kind;

#[derive(Clone, Copy, Debug)]
pub(super) struct SyntaxError {
    /// The index of the token that didn't fit.
    pub at: u32,
    /// One bit for each [`Kind`] or [`Phrase`] that was expected there.
    expected: u64,
    /// The `{` whose block ran to the end.
    pub unclosed: Option<u32>,
}

/// A nonterminal that messages name. Its value is its bit in `SyntaxError::expected`, above those of the tokens.
#[derive(Clone, Copy)]
pub(super) enum Phrase {
    Expression = 61,
    Statement = 62,
    Name = 63,
}

impl SyntaxError {
    pub fn unclosed(open: usize, end: usize) -> Self {
        SyntaxError { at: end as u32, expected: 0, unclosed: Some(open as u32) }
    }

    pub fn describe(&self, chunk: Chunk<'_>) -> Diagnostic {
        let at = self.at as usize;
        if let Some(open) = self.unclosed {
            return Diagnostic::new(Code::Syntax, chunk.spans[open as usize], "`{` is never closed")
                .with_help("add a `}` where the block ends");
        }
        let expected = self.expectation();
        let Some(&span) = chunk.spans.get(at) else {
            let last = chunk.spans[at - 1];
            let message = format!("expected {expected} after `{}`", excerpt(chunk, last));
            return Diagnostic::new(Code::Syntax, last, message);
        };
        let found = excerpt(chunk, span);
        let error = |message: String| Diagnostic::new(Code::Syntax, span, message);
        match chunk.kinds[at] {
            Kind::OpenString => error("this string has no closing quote on its line".into()),
            Kind::BadString => error("this string has a bad escape or a control character".into())
                .with_help(r#"the escapes are JSON's: \" \\ \/ \b \f \n \r \t \uXXXX"#),
            Kind::BadNumber => error(format!("`{found}` doesn't fit 64 bits")),
            Kind::BadCharacter => {
                let character = found.chars().next().unwrap_or_default();
                error(format!(
                    "`{}` (U+{:04X}) is not part of the language",
                    character.escape_debug(),
                    character as u32
                ))
            }
            Kind::Fn | Kind::Supply | Kind::Demand if self.expects(Phrase::Statement as u8) => {
                error(format!("`{found}` begins a statement only at the top level"))
            }
            Kind::OpenParen
                if at > 0 && chunk.kinds[at - 1] == Kind::CloseBracket && !self.expects(Kind::OpenParen as u8) =>
            {
                error("only a name can be called".into()).with_help("assign the element to a variable, and call that")
            }
            Kind::OpenBracket if ends_in_bracketed_bid(&chunk.kinds[..at]) => {
                error("a part that is reached by index takes no bid".into()).with_help("leave the bid out")
            }
            Kind::Null if self.expects(Phrase::Expression as u8) => error("`null` is not a value".into())
                .with_help("only a variable or its field can be set to `null`; `remove` drops an element or an entry"),
            kind => {
                let mut diagnostic = error(format!("expected {expected}, found `{found}`"));
                if kind.is_reserved() && self.expects(Phrase::Name as u8) {
                    diagnostic = diagnostic.with_help(format!("`{found}` is a reserved word; choose another name"));
                }
                match at.checked_sub(1).map(|previous| chunk.spans[previous]) {
                    Some(previous) if chunk.source.line(previous.start) != chunk.source.line(span.start) => {
                        diagnostic.with_related(previous, "what comes before it ends here")
                    }
                    _ => diagnostic,
                }
            }
        }
    }

    fn expects(&self, bit: u8) -> bool {
        self.expected & (1 << bit) != 0
    }

    fn expectation(&self) -> String {
        let phrases =
            [(Phrase::Expression, "an expression"), (Phrase::Statement, "a statement"), (Phrase::Name, "a name")];
        let mut choices: Vec<String> =
            phrases.iter().filter(|(phrase, _)| self.expects(*phrase as u8)).map(|(_, text)| (*text).into()).collect();
        // Tokens that could only continue the previous construct are left out, so that the missing one stands out.
        let closers = [Kind::CloseParen, Kind::CloseBracket, Kind::CloseBrace, Kind::OpenBrace];
        let in_brackets = !choices.is_empty() || closers.iter().any(|&kind| self.expects(kind as u8));
        let noise = |kind| {
            matches!(kind, Kind::Dot | Kind::Semicolon | Kind::OpenBracket) || (in_brackets && kind == Kind::OpenParen)
        };
        let after_statement = self.expects(Phrase::Statement as u8);
        let tokens = Kind::SIGNS.iter().chain([&Kind::In]).filter(|&&kind| !after_statement && !noise(kind));
        choices.extend(
            tokens.filter(|&&kind| self.expects(kind as u8)).filter_map(|kind| Some(format!("`{}`", kind.spelling()?))),
        );
        match choices.pop() {
            None => "something else".into(),
            Some(last) if choices.is_empty() => last,
            Some(last) => format!("{} or {last}", choices.join(", ")),
        }
    }
}

/// Whether the tokens end as `move(a.b` does.
fn ends_in_bracketed_bid(kinds: &[Kind]) -> bool {
    let name = kinds.iter().rev().take_while(|kind| matches!(kind, Kind::Ident | Kind::Dot)).count();
    name > 0 && matches!(kinds[..kinds.len() - name], [.., Kind::Copy | Kind::Move | Kind::Ref, Kind::OpenParen])
}

fn excerpt(chunk: Chunk<'_>, token: Span) -> String {
    let text = chunk.source.slice(token);
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

impl<'t> chumsky::error::Error<'t, &'t [Kind]> for SyntaxError {
    fn merge(mut self, other: Self) -> Self {
        self.expected |= other.expected;
        self
    }
}

impl<'t> LabelError<'t, &'t [Kind], DefaultExpected<'t, Kind>> for SyntaxError {
    fn expected_found<E>(expected: E, _: Option<MaybeRef<'t, Kind>>, span: SimpleSpan) -> Self
    where
        E: IntoIterator<Item = DefaultExpected<'t, Kind>>,
    {
        let bit = |each| if let DefaultExpected::Token(kind) = each { 1 << (*kind as Kind) as u8 } else { 0 };
        SyntaxError { at: span.start as u32, expected: expected.into_iter().map(bit).sum(), unclosed: None }
    }
}

impl<'t> LabelError<'t, &'t [Kind], Phrase> for SyntaxError {
    fn expected_found<E: IntoIterator<Item = Phrase>>(all: E, _: Option<MaybeRef<'t, Kind>>, span: SimpleSpan) -> Self {
        let expected = all.into_iter().map(|phrase| 1 << phrase as u8).sum();
        SyntaxError { at: span.start as u32, expected, unclosed: None }
    }

    fn label_with(&mut self, phrase: Phrase) {
        self.expected = 1 << phrase as u8;
    }
}
