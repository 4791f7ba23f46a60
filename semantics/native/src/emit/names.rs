//! A program's names and strings, as C++ that means nothing else.

use std::fmt::Write;

use rustc_hash::{FxHashMap, FxHashSet};

/// Keywords, what compilers and the runtime's first headers define in lower case, and the names that generated code uses.
const RESERVED: &str = "alignas alignof and and_eq asm assert auto bitand bitor bool break case catch char char16_t \
    char32_t char8_t class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit \
    continue contract_assert decltype default delete do double dynamic_cast else enum errno explicit export extern false \
    float for friend goto i386 if import inline int linux long m major minor mips module mutable namespace new noexcept \
    not not_eq nullptr offsetof operator or or_eq powerpc private protected public register reinterpret_cast requires \
    return short signed sizeof sparc static static_assert static_cast std stderr stdin stdout struct sun switch sysm \
    template this thread_local throw true try typedef typeid typename typeof typeof_unqual union unix unreachable \
    unsigned using virtual void volatile wchar_t while xor xor_eq Program Tag";

/// A name of any text, which differs from every keyword and macro. Two texts may give the same one.
pub(crate) fn identifier(text: &str) -> String {
    let words = text.split(|letter: char| !is_safe(letter)).filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("_");
    if name.chars().next().is_none_or(|first| first.is_ascii_digit()) {
        format!("x{name}")
    } else if RESERVED.split(' ').any(|word| word == name) || !name.contains(|letter: char| letter.is_lowercase()) {
        name + "_"
    } else {
        name
    }
}

/// Letters that are in normal form whatever follows them, and that every compiler takes. The underscore separates words.
fn is_safe(letter: char) -> bool {
    letter.is_ascii_alphanumeric()
        || matches!(letter, 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ž' | 'Α'..='Ρ' | 'Σ'..='ω' | 'Ѐ'..='џ')
        || matches!(letter, 'ぁ'..='ゖ' | 'ァ'..='ヺ' | '一'..='龥' | '가'..='힣')
}

/// A string literal of ASCII alone.
pub(crate) fn quoted(text: &str) -> String {
    let mut literal = String::from('"');
    for byte in text.bytes() {
        match byte {
            // Two question marks could begin a trigraph.
            b'"' | b'\\' | b'?' => literal.extend(['\\', char::from(byte)]),
            b'\n' => literal.push_str("\\n"),
            b' '..=b'~' => literal.push(char::from(byte)),
            _ => write!(literal, "\\{byte:03o}").expect("a string takes any text"),
        }
    }
    literal + "\""
}

/// The names that one scope of C++ has given out.
#[derive(Default)]
pub(super) struct Names<'outer> {
    outer: Option<&'outer Names<'outer>>,
    taken: FxHashSet<String>,
    last_number: FxHashMap<String, usize>,
}

impl<'outer> Names<'outer> {
    pub fn within(outer: &'outer Names<'outer>) -> Self {
        Names { outer: Some(outer), ..Names::default() }
    }

    /// A name like `text` that this scope and the outer ones haven't given out.
    pub fn fresh(&mut self, text: &str) -> String {
        let stem = identifier(text);
        let mut name = stem.clone();
        while self.has(&name) {
            let number = self.last_number.entry(stem.clone()).or_insert(1);
            *number += 1;
            // A capital with a number could be a macro.
            name = identifier(&format!("{stem}_{number}"));
        }
        self.taken.insert(name.clone());
        name
    }

    fn has(&self, name: &str) -> bool {
        self.taken.contains(name) || self.outer.is_some_and(|outer| outer.has(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_avoid_keywords_macros_and_each_other() {
        let mut names = Names::default();
        let given = ["total", "total", "total_2", "int", "int_", "NULL", "__x__", "_", "größe", "e\u{301}"];
        let wanted = ["total", "total_2", "total_2_2", "int_", "int_2", "NULL_", "x", "x_2", "größe", "e"];
        assert_eq!(given.map(|text| names.fresh(text)), wanted);
    }

    #[test]
    fn strings_stay_text() {
        assert_eq!(quoted("a\"??/\\\u{0}1é\n"), r#""a\"\?\?/\\\0001\303\251\n""#);
    }
}
