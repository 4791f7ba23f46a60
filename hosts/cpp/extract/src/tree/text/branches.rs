//! The branches of a file's `#if`s.

use sysm_base::Span;

use crate::tree::{Branch, Text, TokenKind, directive_words};

impl Text {
    /// Each branch, but for an include guard.
    pub fn branches(&self) -> &[Branch] {
        self.branches.get_or_init(|| {
            let (mut open, mut branches) = (Vec::<(u32, u32)>::new(), Vec::new());
            for directive in self.tokens.iter().filter(|token| token.kind == TokenKind::Directive) {
                let keyword = directive_words(self.of(directive)).first().copied().unwrap_or_default();
                let is_between = matches!(keyword, "else" | "elif" | "elifdef" | "elifndef");
                let closed = if is_between || keyword == "endif" { open.pop() } else { None };
                let end = directive.span.start;
                branches.extend(closed.map(|(choice, start)| Branch { span: Span::new(start, end), choice }));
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
            [first, first + 1].map(|at| self.tokens.get(at).filter(|it| it.kind == TokenKind::Directive));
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
        self.within(span).iter().filter(|token| token.kind == TokenKind::Directive).filter_map(|token| {
            let name = self.of(token)[1..].trim_start().strip_prefix("include")?.trim();
            Some((name.trim_matches(['"', '<', '>']).rsplit(['/', '\\']).next()?, name.starts_with('"')))
        })
    }

    /// The other branches of the `#if` that `branch` belongs to.
    fn alternatives(&self, branch: Branch) -> impl Iterator<Item = &Branch> {
        self.branches().iter().filter(move |other| other.choice == branch.choice && other.span != branch.span)
    }

    /// The names of the headers that some other branch has another header for, which is spelled in the same way.
    pub fn alternative_headers(&self) -> impl Iterator<Item = &str> {
        self.branches().iter().flat_map(move |&branch| {
            let is_replaced = move |&(_, style): &(&str, bool)| {
                self.alternatives(branch).any(|it| self.includes(it.span).any(|(_, other)| other == style))
            };
            self.includes(branch.span).filter(is_replaced).map(|(name, _)| name)
        })
    }

    /// Whether `offset` is in a branch instead of which another includes one of the project's headers.
    pub fn has_included_alternative(&self, offset: u32) -> bool {
        let innermost = self.branches().iter().find(|branch| branch.span.covers(Span::at(offset)));
        innermost.is_some_and(|&branch| {
            self.alternatives(branch).any(|it| self.includes(it.span).any(|(_, is_quoted)| is_quoted))
        })
    }

    /// The words of each `using` and each alias of a namespace in `branch`.
    fn imports(&self, branch: Branch) -> Vec<&str> {
        let words = Vec::from_iter(self.words(branch.span));
        let is_import = |words: &&[&str]| {
            matches!(
                words,
                ["using", "namespace", ..] | ["using", _, "::", ..] | ["using", "::", ..] | ["namespace", _, "=", ..]
            )
        };
        words.split(|word| matches!(*word, ";" | "{" | "}")).filter(is_import).flatten().copied().collect()
    }

    /// The namespaces that one branch takes names from, and another doesn't.
    pub fn alternative_namespaces(&self) -> impl Iterator<Item = &str> {
        self.branches().iter().flat_map(move |&branch| {
            let mut own = self.imports(branch);
            let alternatives = self.alternatives(branch).filter(|_| !own.is_empty());
            let others = Vec::from_iter(alternatives.flat_map(|&other| self.imports(other)));
            own.retain(|word| !others.is_empty() && !others.contains(word));
            own
        })
    }
}
