//! The names whose types a file asks about. In a template, the tree doesn't say which functions those will be.

use crate::tree::{Text, TokenKind};

impl Text {
    /// The words within `decltype` and `requires`, and each `f` of `&T::f` where `T` is a template's parameter.
    pub fn inspected_names(&self) -> Vec<String> {
        let word = |at: usize| self.tokens.get(at).map_or("", |token| self.of(token));
        let mut names = Vec::new();
        for keyword in ["decltype", "typeof", "__typeof__", "requires"] {
            for &at in self.occurrences(keyword).iter().filter(|&&at| matches!(word(at + 1), "(" | "{")) {
                let Some((mut parts, close)) = self.bracketed(&self.tokens[at..], "") else { continue };
                let rest = self.from(close + 1);
                // The requirements follow their parameters.
                if keyword == "requires" && rest.first().is_some_and(|next| self.of(next) == "{") {
                    parts.extend(self.bracketed(rest, "").into_iter().flat_map(|(parts, _)| parts));
                }
                let words = parts.into_iter().flatten().filter(|token| token.kind == TokenKind::Word);
                names.extend(words.map(|token| self.of(token).to_owned()));
            }
        }
        let declared = ["class", "typename"].into_iter().flat_map(|keyword| self.occurrences(keyword));
        let parameters = declared.filter(|&&at| matches!(word(at + 2), "," | ">" | "=")).map(|&at| word(at + 1));
        for &at in rustc_hash::FxHashSet::from_iter(parameters).into_iter().flat_map(|name| self.occurrences(name)) {
            if at > 0 && word(at - 1) == "&" && word(at + 1) == "::" {
                names.push(word(at + 2).to_owned());
            }
        }
        names
    }
}
