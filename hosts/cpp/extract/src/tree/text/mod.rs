//! What only the text of a file shows: comments, directives, and code that this build leaves out.

mod branches;
pub(super) mod builds;
pub(super) mod calls;

pub(super) mod declared;
pub(super) mod hidden;

mod inspected;
pub(crate) mod lexer;
pub(super) mod macros;
mod nolint;
pub(crate) mod revision;
pub(crate) mod style;

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
pub use sysm_base::source_of;
use sysm_base::{Pragmas, Source, Span};

use self::style::Style;
use crate::tree::{Token, TokenKind};

/// The code under one `#if`, `#elif` or `#else`.
#[derive(Clone, Copy)]
pub(crate) struct Branch {
    pub span: Span,
    /// Where its `#if` begins, which its alternatives have too.
    pub choice: u32,
}

pub(crate) struct Text {
    pub source: Source,
    /// The code, with each directive as one token.
    pub tokens: Vec<Token>,
    pub pragmas: Pragmas,
    occurrences: OnceCell<FxHashMap<String, Vec<usize>>>,
    branches: OnceCell<Vec<Branch>>,
    style: OnceCell<Style>,
}

impl Text {
    pub fn new(bytes: &[u8]) -> Self {
        let source = source_of(bytes);
        let (tokens, comments) = lexer::tokenise(source.text(), true);
        let mut pragmas = Pragmas::new(&source, comments.iter().copied());
        nolint::add(&mut pragmas, &source, &comments);
        Text {
            source,
            tokens,
            pragmas,
            occurrences: OnceCell::new(),
            branches: OnceCell::new(),
            style: OnceCell::new(),
        }
    }

    pub fn style(&self) -> Style {
        *self.style.get_or_init(|| Style::of(self.source.text(), &self.tokens))
    }

    pub fn of(&self, token: &Token) -> &str {
        self.source.slice(token.span)
    }

    /// The indices of the tokens that are `word`, and of the directives that have it.
    pub fn occurrences(&self, word: &str) -> &[usize] {
        let index = self.occurrences.get_or_init(|| {
            let mut index = FxHashMap::<String, Vec<usize>>::default();
            for (position, token) in self.tokens.iter().enumerate() {
                let words = match token.kind {
                    TokenKind::Word => vec![self.of(token)],
                    TokenKind::Directive => lexer::directive_words(self.of(token)),
                    _ => continue,
                };
                words.into_iter().for_each(|word| index.entry(word.into()).or_default().push(position));
            }
            index
        });
        index.get(word).map_or(&[], Vec::as_slice)
    }

    pub fn defined_name(&self, directive: &Token) -> Option<&str> {
        if let ["define", name, ..] = lexer::directive_words(self.of(directive))[..] { Some(name) } else { None }
    }

    /// Whether the token at `offset` follows a `::`.
    pub fn is_qualified(&self, offset: u32) -> bool {
        self.words(Span::new(0, offset)).next_back() == Some("::")
    }

    /// The tokens after the name in a `#define`. Any other directive has none.
    pub fn definition_words(&self, directive: &Token) -> Vec<&str> {
        match &lexer::directive_words(self.of(directive))[..] {
            ["define", _, rest @ ..] => rest.into(),
            _ => Vec::new(),
        }
    }

    /// The tokens that begin within `span`.
    pub fn within(&self, span: Span) -> &[Token] {
        let from = self.from(span.start);
        &from[..from.partition_point(|token| token.span.start < span.end)]
    }

    pub fn from(&self, offset: u32) -> &[Token] {
        &self.tokens[self.tokens.partition_point(|token| token.span.start < offset)..]
    }

    pub fn words(&self, span: Span) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.within(span).iter().map(|token| self.of(token))
    }

    /// The first of `tokens`, with any arguments in brackets.
    pub fn with_arguments(&self, tokens: &[Token]) -> Span {
        let is_call = tokens.get(1).is_some_and(|next| self.of(next) == "(");
        let close = if is_call { self.bracketed(tokens, "") } else { None };
        close.map_or(tokens[0].span, |(_, close)| Span::new(tokens[0].span.start, close + 1))
    }

    /// The braces that begin right after `span`.
    pub fn block_after(&self, span: Span) -> Option<Span> {
        let rest = self.from(span.end);
        let open = rest.first().filter(|token| self.of(token) == "{")?;
        Some(Span::new(open.span.start, self.bracketed(rest, "")?.1))
    }

    /// The tokens around `offset`, as far as the nearest `;`, brace or colon on each side.
    pub fn phrase_around(&self, offset: u32) -> &[Token] {
        let ends = |token: &Token| matches!(self.of(token), ";" | "{" | "}" | ":");
        let at = self.tokens.len() - self.from(offset).len();
        let start = self.tokens[..at].iter().rposition(ends).map_or(0, |last| last + 1);
        &self.tokens[start..self.tokens[at..].iter().position(ends).map_or(self.tokens.len(), |next| at + next)]
    }

    /// Splits what the first bracket of `tokens` encloses at each outermost `separator`.
    /// Also gives the offset of the closing bracket.
    pub fn bracketed<'t>(&self, tokens: &'t [Token], separator: &str) -> Option<(Vec<&'t [Token]>, u32)> {
        let open = tokens.iter().position(|token| matches!(self.of(token), "(" | "[" | "{"))?;
        let (mut parts, mut start, mut depth) = (Vec::new(), open + 1, 0);
        for (index, token) in tokens.iter().enumerate().skip(open) {
            match self.of(token) {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" if depth == 1 => {
                    parts.push(&tokens[start..index]);
                    return Some((parts, token.span.start));
                }
                ")" | "]" | "}" => depth -= 1,
                word if word == separator && depth == 1 => {
                    parts.push(&tokens[std::mem::replace(&mut start, index + 1)..index])
                }
                _ => {}
            }
        }
        None
    }
}
