//! What each macro might expand to, under any of its definitions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lexer::directive_words;
use super::{Kind, Text};

#[derive(Default)]
struct Macro {
    definitions: usize,
    /// The tokens of all its definitions, but for parameters and members.
    words: FxHashSet<String>,
    /// Some definition has `std::move`, `std::forward` or a cast to `&&`.
    casts: bool,
    /// Some definition is more than string literals, which have the same effects in every build.
    has_code: bool,
}

/// The macros of the project's own files, in branches that this build takes or not.
#[derive(Default)]
pub(crate) struct Macros(FxHashMap<String, Macro>);

impl Macros {
    pub fn add(&mut self, text: &Text) {
        for directive in text.tokens.iter().filter(|token| token.kind == Kind::Directive).map(|token| text.of(token)) {
            let words = directive_words(directive);
            let ["define", name, rest @ ..] = &words[..] else { continue };
            let has_parameters = rest.first() == Some(&"(") && directive.contains(&format!("{name}("));
            let header = if has_parameters { rest.iter().position(|&word| word == ")").unwrap_or(0) } else { 0 };
            let (parameters, body) = rest.split_at(header);
            let is_member = |index: usize| index > 0 && matches!(body[index - 1], "." | "->" | "::");
            let own = body.iter().enumerate().filter(|&(index, word)| !parameters.contains(word) && !is_member(index));
            let known = self.0.entry((*name).into()).or_default();
            known.definitions += 1;
            let is_quoted = directive.split_once(name).is_some_and(|(_, text)| text.trim_start().starts_with('"'));
            known.has_code |= !is_quoted || !rest.is_empty();
            known.casts |= body.windows(2).any(|pair| matches!(pair, ["::", "move" | "forward"] | ["&&", ">"]));
            known.words.extend(own.map(|(_, word)| word.to_string()));
        }
    }

    /// Whether `name` is a macro that may make its argument an rvalue.
    pub fn may_cast(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|known| known.casts)
    }

    /// Every token that `name` might bring in, and whether that depends on the build.
    pub fn expansion<'a>(&'a self, name: &'a str) -> Option<(FxHashSet<&'a str>, bool)> {
        let (mut pending, mut words, mut varies) = (vec![self.0.get(name)?], FxHashSet::default(), false);
        while let Some(next) = pending.pop() {
            varies |= next.definitions > 1 && next.has_code;
            pending.extend(
                next.words.iter().filter(|word| words.insert(word.as_str())).filter_map(|word| self.0.get(word)),
            );
        }
        Some((words, varies))
    }
}
