//! The names whose types a file asks about. In a template, the tree doesn't say which functions those will be.

use crate::tree::text::macros::Macros;
use crate::tree::{Text, is_name};

const KEYWORDS: &[&str] = &["decltype", "typeof", "__typeof__", "requires"];

/// The standard traits that give the type of an operator's result.
const OPERATOR_TRAITS: &[(&str, &[&str])] = &[
    ("(", &["invoke_result", "invoke_result_t", "result_of", "result_of_t", "indirect_result_t"]),
    ("*", &["iter_reference_t", "range_reference_t", "iter_common_reference_t", "iter_rvalue_reference_t"]),
];

impl Text {
    /// The tokens within `decltype`, `requires` and the macros that have those, the signs of the operators that a standard
    /// trait asks about, and each `f` of `&T::f` where `T` is a template's parameter. Each comes with its offset.
    pub fn inspected_names(&self, macros: &Macros) -> Vec<(String, u32)> {
        let word = |at: usize| self.tokens.get(at).map_or("", |token| self.of(token));
        let mut names = Vec::new();
        for keyword in KEYWORDS.iter().copied().chain(macros.bringing(KEYWORDS)) {
            if let Some(&at) = self.occurrences(keyword).first() {
                let own = macros.words(keyword).chain(macros.members(keyword)).filter(|it| is_name(it));
                names.extend(own.map(|name| (name.to_owned(), self.tokens[at].span.start)));
            }
            for &at in self.occurrences(keyword).iter().filter(|&&at| matches!(word(at + 1), "(" | "{")) {
                let Some((mut parts, close)) = self.bracketed(&self.tokens[at..], "") else { continue };
                let rest = self.from(close + 1);
                // The requirements follow their parameters.
                if keyword == "requires" && rest.first().is_some_and(|next| self.of(next) == "{") {
                    parts.extend(self.bracketed(rest, "").into_iter().flat_map(|(parts, _)| parts));
                }
                names.extend(parts.into_iter().flatten().map(|token| (self.of(token).to_owned(), token.span.start)));
            }
        }
        for (sign, traits) in OPERATOR_TRAITS {
            let uses = traits.iter().flat_map(|name| self.occurrences(name));
            names.extend(uses.map(|&at| (sign.to_string(), self.tokens[at].span.start)));
        }
        let declared = ["class", "typename"].into_iter().flat_map(|keyword| self.occurrences(keyword));
        let parameters = declared.filter(|&&at| matches!(word(at + 2), "," | ">" | "=")).map(|&at| word(at + 1));
        for &at in rustc_hash::FxHashSet::from_iter(parameters).into_iter().flat_map(|name| self.occurrences(name)) {
            if at > 0 && word(at - 1) == "&" && word(at + 1) == "::" {
                names.push((word(at + 2).to_owned(), self.tokens[at].span.start));
            }
        }
        names
    }
}
