//! What each macro might expand to, under any of its definitions.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::tree::{Text, TokenKind, directive_words, is_name};

#[derive(Default)]
struct Macro {
    definitions: usize,
    /// Some build may lack one of its definitions, and so have one that wasn't read, or none.
    is_conditional: bool,
    /// Another branch includes a header instead of defining it.
    is_replaced: bool,
    /// The tokens of all its definitions, but for parameters and members.
    words: FxHashSet<String>,
    /// The members that they name.
    members: FxHashSet<String>,
    /// Some definition has `std::move`, `std::forward` or a cast to `&&`.
    casts: bool,
    /// Some definition has a parameter or a name. Literals have the same effects in every build.
    has_code: bool,
    /// Some definition joins tokens with `##`.
    pastes: bool,
}

impl Macro {
    fn has_other_code(&self) -> bool {
        self.has_code && (self.definitions > 1 || self.is_conditional)
    }
}

/// The macros of the project's own files, in branches that this build takes or not.
#[derive(Default)]
pub(crate) struct Macros(FxHashMap<String, Macro>);

impl Macros {
    /// `is_alternative` says that another build includes another file instead.
    pub fn add(&mut self, text: &Text, is_alternative: bool) {
        for token in text.tokens.iter().filter(|token| token.kind == TokenKind::Directive) {
            let (directive, words) = (text.of(token), directive_words(text.of(token)));
            let ["define", name, rest @ ..] = &words[..] else { continue };
            let has_parameters = rest.first() == Some(&"(") && directive.contains(&format!("{name}("));
            let header = if has_parameters { rest.iter().position(|&word| word == ")").unwrap_or(0) } else { 0 };
            let (parameters, body) = rest.split_at(header);
            let is_code = |word: &&str| is_name(word) && !matches!(*word, "true" | "false" | "nullptr" | "NULL");
            let known = self.0.entry((*name).into()).or_default();
            known.definitions += 1;
            known.is_conditional |= is_alternative || text.is_conditional(token.span.start);
            known.is_replaced |= text.has_included_alternative(token.span.start);
            known.has_code |= has_parameters || body.iter().any(is_code) || matches!(body, ["&" | "&&" | "*"]);
            known.pastes |= body.windows(2).any(|pair| pair == ["#", "#"]);
            known.casts |= body.windows(2).any(|pair| matches!(pair, ["::", "move" | "forward"] | ["&&", ">"]));
            for (index, word) in body.iter().enumerate().filter(|(_, word)| !parameters.contains(word)) {
                let is_member = index > 0 && matches!(body[index - 1], "." | "->" | "::");
                if is_member { &mut known.members } else { &mut known.words }.insert((*word).into());
            }
        }
    }

    /// Whether `name` is a macro whose other definition wasn't read.
    pub fn is_replaced(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|it| it.is_replaced && it.has_code && it.definitions == 1)
    }

    /// Whether `name` is a macro with one definition that some build lacks, as one under `#ifndef` is.
    pub fn is_fallback(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|it| it.has_other_code() && it.definitions == 1)
    }

    /// Whether `name` is a macro that varies, and may make a name out of its arguments.
    pub fn may_paste(&self, name: &str) -> bool {
        self.has_other_code(name) && self.involved(name).iter().any(|known| known.pastes)
    }

    /// Whether `name` is a macro that varies, and brings in one of `words` in some build.
    pub fn may_bring(&self, name: &str, words: &[&str]) -> bool {
        self.has_other_code(name) && self.brings(name, words)
    }

    /// Each macro that varies, with whether it holds a whole declaration in some build.
    pub fn varying(&self) -> FxHashMap<String, bool> {
        let names = self.0.keys().filter(|name| self.has_other_code(name));
        names.map(|name| (name.clone(), self.may_bring(name, &[";", "{", "~"]))).collect()
    }

    /// Whether `name` is a macro that may make its argument an rvalue.
    pub fn may_cast(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|known| known.casts)
    }

    /// Whether `name` is a macro that another build may define otherwise, if only as another literal.
    pub fn is_conditional(&self, name: &str) -> bool {
        self.involved(name).iter().any(|known| known.is_conditional || known.definitions > 1)
    }

    /// Whether `name` is a macro that may expand to other code in another build.
    pub fn has_other_code(&self, name: &str) -> bool {
        self.involved(name).into_iter().any(Macro::has_other_code)
    }

    pub fn is_macro(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Every token that `name` might bring in, but for members. One may come several times.
    pub fn words(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.involved(name).into_iter().flat_map(|known| &known.words).map(String::as_str)
    }

    pub fn brings(&self, name: &str, words: &[&str]) -> bool {
        self.involved(name).iter().any(|known| words.iter().any(|&word| known.words.contains(word)))
    }

    /// The macros that bring in one of `words`.
    pub fn bringing(&self, words: &[&str]) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str).filter(move |name| self.brings(name, words))
    }

    /// The members and the qualified names that `name` might bring in.
    pub fn members(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.involved(name).into_iter().flat_map(|known| &known.members).map(String::as_str)
    }

    /// The macro `name`, and all that its definitions use.
    fn involved(&self, name: &str) -> Vec<&Macro> {
        let (mut found, mut next) = (Vec::from_iter(self.0.get(name)), 0);
        while let Some(&known) = found.get(next) {
            for used in known.words.iter().filter_map(|word| self.0.get(word)) {
                if !found.iter().any(|&other| std::ptr::eq(other, used)) {
                    found.push(used);
                }
            }
            next += 1;
        }
        found
    }
}
