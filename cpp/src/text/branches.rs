//! The branches of a file's `#if`s.

use sysm_calculus::Span;

use super::lexer::directive_words;
use super::{Kind, Text};

/// The code under one `#if`, `#elif` or `#else`.
#[derive(Clone, Copy)]
pub(crate) struct Branch {
    pub span: Span,
    /// Where its `#if` begins, which its alternatives have too.
    pub choice: u32,
}

impl Text {
    /// Each branch, but for an include guard.
    pub fn branches(&self) -> &[Branch] {
        self.branches.get_or_init(|| {
            let (mut open, mut branches) = (Vec::<(u32, u32)>::new(), Vec::new());
            for directive in self.tokens.iter().filter(|token| token.kind == Kind::Directive) {
                let keyword = directive_words(self.of(directive)).first().copied().unwrap_or_default();
                let is_between = matches!(keyword, "else" | "elif" | "elifdef" | "elifndef");
                let closed = if is_between || keyword == "endif" { open.pop() } else { None };
                branches.extend(
                    closed.map(|(choice, start)| Branch { span: Span::new(start, directive.span.start), choice }),
                );
                if is_between || matches!(keyword, "if" | "ifdef" | "ifndef") {
                    open.push((closed.map_or(directive.span.start, |(choice, _)| choice), directive.span.end));
                }
            }
            let guard = self.guard().filter(|&guard| branches.iter().filter(|it| it.choice == guard).count() == 1);
            branches.retain(|branch| Some(branch.choice) != guard);
            branches
        })
    }

    /// Where an `#ifndef X` begins that has only directives before it, and `#define X` right after it.
    fn guard(&self) -> Option<u32> {
        let first = self.tokens.iter().position(|token| !self.of(token).contains("pragma"))?;
        let [test, definition] =
            [first, first + 1].map(|at| self.tokens.get(at).filter(|it| it.kind == Kind::Directive));
        let [tested, defined] = [test?, definition?].map(|directive| directive_words(self.of(directive)));
        let is_negative =
            matches!(tested[..], ["ifndef", _] | ["if", "!", "defined", _] | ["if", "!", "defined", "(", _, ")"]);
        let is_guard =
            is_negative && matches!(defined[..], ["define", name] | ["define", name, "1"] if tested.contains(&name));
        is_guard.then_some(test?.span.start)
    }

    pub fn is_conditional(&self, offset: u32) -> bool {
        self.branches().iter().any(|branch| branch.span.covers(Span::at(offset)))
    }

    /// The file name of each `#include` in `span`, and whether it is in quotes.
    pub fn includes(&self, span: Span) -> impl Iterator<Item = (&str, bool)> {
        self.within(span).iter().filter(|token| token.kind == Kind::Directive).filter_map(|token| {
            let name = self.of(token)[1..].trim_start().strip_prefix("include")?.trim();
            Some((name.trim_matches(['"', '<', '>']).rsplit(['/', '\\']).next()?, name.starts_with('"')))
        })
    }

    /// The names of the headers that some other branch has another header for.
    pub fn alternative_headers(&self) -> impl Iterator<Item = &str> {
        let own =
            |branch: &Branch| self.includes(branch.span).filter(|&(_, is_quoted)| is_quoted).map(|(name, _)| name);
        let has_alternative = move |branch: &&Branch| {
            self.branches()
                .iter()
                .any(|it| it.choice == branch.choice && it.span != branch.span && own(it).next().is_some())
        };
        self.branches().iter().filter(has_alternative).flat_map(own)
    }
}
