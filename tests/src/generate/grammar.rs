//! Text drawn from a grammar, for programs whose point is an idiom and not a type.
//!
//! A rule is a line `name -> one | another`, and lines with the same name add up. In a pattern, `$name` is drawn afresh
//! each time, while every `#name` is the same text. No rule may lead back to itself.

use std::collections::BTreeMap;

use sysm_calculus::Program;

use super::random::Random;
use crate::reference::{self, Observed, Settings};

/// Keeps values small enough to read in a failure.
const FUEL: u64 = 4000;

pub(super) struct Grammar {
    pub random: Random,
    rules: BTreeMap<&'static str, Vec<String>>,
}

impl Grammar {
    pub fn new(random: Random, rules: &[&'static str]) -> Self {
        let mut grammar = Grammar { random, rules: BTreeMap::new() };
        for line in rules.iter().flat_map(|rules| rules.lines()).filter(|line| !line.is_empty()) {
            let (name, patterns) = line.split_once(" -> ").expect("a rule has an arrow");
            grammar.rules.entry(name).or_default().extend(patterns.split(" | ").map(String::from));
        }
        grammar
    }

    /// One of the patterns of a rule.
    pub fn choose(&mut self, name: &str) -> String {
        let patterns = self.rules.get(name).unwrap_or_else(|| panic!("no rule is called `{name}`"));
        patterns[self.random.below(patterns.len())].clone()
    }

    pub fn set(&mut self, name: &'static str, pattern: impl Into<String>) {
        self.rules.insert(name, vec![pattern.into()]);
    }

    /// Leaves a rule only `count` patterns, so that they meet each other often.
    pub fn narrow(&mut self, name: &'static str, count: usize) {
        let patterns = (0..count).map(|_| self.choose(name)).collect();
        self.rules.insert(name, patterns);
    }

    pub fn expand(&mut self, pattern: &str) -> String {
        self.expand_with(pattern, &mut BTreeMap::new())
    }

    fn expand_with(&mut self, mut pattern: &str, drawn: &mut BTreeMap<String, String>) -> String {
        let mut text = String::new();
        while let Some(start) = pattern.find(['$', '#']) {
            let (is_shared, rest) = (pattern[start..].starts_with('#'), &pattern[start + 1..]);
            let name = rest.split(|each| !is_in_word(each)).next().unwrap_or_default();
            text += &pattern[..start];
            pattern = &rest[name.len()..];
            if let Some(earlier) = drawn.get(name).filter(|_| is_shared) {
                text += earlier;
                continue;
            }
            let chosen = self.choose(name);
            let expanded = self.expand_with(&chosen, drawn);
            text += &expanded;
            if is_shared {
                drawn.insert(name.into(), expanded);
            }
        }
        text + pattern
    }
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub(super) fn mentions(text: &str, name: &str) -> bool {
    text.split(|each| !is_in_word(each)).any(|word| word == name)
}

/// `text`, after those of `functions` that it needs. Each is one line, and calls only itself and earlier ones.
pub(super) fn with_functions(functions: &str, text: &str) -> String {
    functions.lines().rfold(text.to_owned(), |text, function| {
        let name = function.split([' ', '(']).nth(1);
        if name.is_some_and(|name| mentions(&text, name)) { format!("{function}\n{text}") } else { text }
    })
}

/// Runs a draft, to see what its values are.
pub(super) fn try_out(text: &str) -> Observed {
    let program = Program::parse(text).expect("a draft is short");
    assert_eq!(program.parse_errors(), [], "{text}");
    reference::run(&program, &[], Settings { canonical: false, fuel: FUEL })
}
