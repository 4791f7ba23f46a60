//! Code that no unit compiles. Only its words are known, and another build may call or define a function there.

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_calculus::Span;

use super::lexer::directive_words;
use super::{Kind, Text};

impl Text {
    /// The code under each `#if`, `#elif` and `#else`.
    pub fn branches(&self) -> Vec<Span> {
        let (mut open, mut branches) = (Vec::new(), Vec::new());
        for directive in self.tokens.iter().filter(|token| token.kind == Kind::Directive) {
            let keyword = directive_words(self.of(directive)).first().copied().unwrap_or_default();
            let is_between = matches!(keyword, "else" | "elif" | "elifdef" | "elifndef");
            if is_between || keyword == "endif" {
                branches.extend(open.pop().map(|start| Span::new(start, directive.span.start)));
            }
            open.extend((is_between || matches!(keyword, "if" | "ifdef" | "ifndef")).then_some(directive.span.end));
        }
        branches
    }
}

/// The words of code that isn't compiled.
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct Dormant {
    /// Each word, with those in any parentheses that follow it.
    words: FxHashMap<String, FxHashSet<String>>,
    /// The words whose address may be taken.
    addressed: FxHashSet<String>,
}

impl Dormant {
    /// Adds these parts of a file.
    pub fn add(&mut self, bytes: &[u8], parts: &[Span]) {
        let text = Text::new(bytes);
        for tokens in parts.iter().map(|&part| text.within(part)) {
            for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Word) {
                let word = |at: Option<usize>| at.and_then(|at| tokens.get(at)).map(|token| text.of(token));
                let inner = self.words.entry(text.of(token).into()).or_default();
                if word(Some(index + 1)) == Some("(") || text.of(token) == "operator" {
                    let operator = if text.of(token) == "operator" { 2 } else { 0 };
                    let lists = [0, operator].map(|skip| text.bracketed(tokens.get(index + skip..)?, ""));
                    let listed = lists.into_iter().flatten().flat_map(|(parts, _)| parts).flatten();
                    inner.extend(listed.map(|token| text.of(token).into()));
                } else if matches!(word(index.checked_sub(1)), Some("&" | "::"))
                    && matches!(word(Some(index + 1)), Some(")" | "," | ";" | "}"))
                {
                    self.addressed.insert(text.of(token).into());
                }
            }
        }
    }

    pub fn may_call(&self, function: &str) -> bool {
        self.words.contains_key(function)
    }

    /// Whether it may declare the function with a parameter whose type has this word, or take its address.
    pub fn may_depend_on(&self, function: &str, type_word: &str) -> bool {
        self.addressed.contains(function) || self.words.get(function).is_some_and(|inner| inner.contains(type_word))
    }
}
