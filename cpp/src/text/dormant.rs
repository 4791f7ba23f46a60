//! Code that no unit compiles. Only its words are known, and another build may call or define a function there.

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_calculus::Span;

use super::lexer::directive_words;
use super::{Kind, Text, Token};
use crate::notes::{Declaration, Part};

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
            if is_between || matches!(keyword, "if" | "ifdef" | "ifndef") {
                open.push(directive.span.end);
            }
        }
        branches
    }
}

#[derive(Debug)]
struct Signature {
    scope: Option<String>,
    parameter_words: FxHashSet<String>,
}

/// The words of code that isn't compiled.
#[derive(Debug, Default)]
#[doc(hidden)]
pub struct Dormant {
    /// The words under an `#if`.
    words: FxHashSet<String>,
    /// What may be declared, by name.
    declared: FxHashMap<String, Vec<Signature>>,
    /// The names whose address may be taken, each after the scope that qualifies it.
    addressed: FxHashSet<(Option<String>, String)>,
}

impl Dormant {
    /// Adds these branches of a file of the program.
    pub fn add_branches(&mut self, bytes: &[u8], branches: &[Span]) {
        let text = Text::new(bytes);
        for &branch in branches {
            self.words.extend(text.words(branch).map(String::from));
            self.add(&text, text.within(branch));
        }
    }

    /// Adds a file that is no part of the program. Its calls don't count, but it shouldn't stop compiling.
    pub fn add_file(&mut self, bytes: &[u8]) {
        let text = Text::new(bytes);
        self.add(&text, &text.tokens);
    }

    fn add(&mut self, text: &Text, tokens: &[Token]) {
        let word = |at: Option<usize>| at.and_then(|at| tokens.get(at)).map_or("", |token| text.of(token));
        for (index, token) in tokens.iter().enumerate().filter(|(_, token)| token.kind == Kind::Word) {
            let (name, before) = (text.of(token), |count| word(index.checked_sub(count)));
            let scope = (before(1) == "::").then(|| before(2).to_owned());
            let start = if scope.is_some() { 3 } else { 1 };
            // The parameters of `operator()` come after a pair of brackets.
            let name_length = if name == "operator" && word(Some(index + 1)) == "(" { 3 } else { 1 };
            let rest = &tokens[(index + name_length).min(tokens.len())..];
            let is_expression =
                matches!(before(start), "." | "->" | "(" | "," | "=" | "!" | "return" | "<" | "?" | "+" | "|" | "&&");
            if (word(Some(index + 1)) == "(" || name == "operator") && !is_expression {
                let listed = text.bracketed(rest, "").into_iter().flat_map(|(parts, _)| parts).flatten();
                let parameter_words = listed.map(|it| text.of(it).into()).collect();
                self.declared.entry(name.into()).or_default().push(Signature { scope, parameter_words });
            } else if before(start) == "&" && matches!(before(start + 1), "(" | "," | "=" | "{" | "return") {
                self.addressed.insert((scope, name.into()));
            }
        }
    }

    pub fn may_call(&self, function: &Declaration) -> bool {
        self.words.contains(&function.name)
    }

    /// Whether it may declare or override `function` with this part as it is, or take its address.
    pub fn may_depend_on(&self, function: &Declaration, part: &Part) -> bool {
        // Another class may have a method of this name.
        let is_meant = |scope: &Option<String>| match &function.class {
            Some(class) if function.family.is_empty() => {
                scope.as_ref() == Some(class) || (scope.is_none() && self.may_call(function))
            }
            _ => true,
        };
        let has_part =
            |words: &FxHashSet<String>| if part.slot == 0 { words.is_empty() } else { words.contains(&part.type_word) };
        self.addressed.contains(&(function.class.clone(), function.name.clone()))
            || self
                .declared
                .get(&function.name)
                .into_iter()
                .flatten()
                .any(|declared| is_meant(&declared.scope) && has_part(&declared.parameter_words))
    }
}
