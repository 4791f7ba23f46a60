//! The guard against uses that the tree doesn't show.
//!
//! libclang skips some code silently, and another build may compile other code. So every token that spells a variable
//! has to be one that the description visited, outside any `#if`; otherwise that variable and all that it can reach are
//! left alone.

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::Span;

use crate::tree::{Macros, Text, Token, TokenKind, directive_words};

/// Words that could send control somewhere that the graph doesn't know about.
const JUMPS: &[&str] =
    &["goto", "continue", "break", "while", "for", "do", "try", "catch", "switch", "case", "default", "else"];
/// Those that can leave the braces that they are in.
const OUTWARD_JUMPS: &[&str] = &["goto", "continue", "break"];
const HEADS: &[&str] = &["if", "else", "for", "while", "do", "switch", "try"];
#[rustfmt::skip]
const UNMODELLED: &[&str] = &[
    "co_await", "co_yield", "co_return", "setjmp", "_setjmp", "sigsetjmp", "asm", "__asm", "__asm__", "_Pragma", "__try",
];
const UNEVALUATED: &[&str] = &["decltype", "noexcept", "static_assert", "alignof", "typeof", "__typeof__"];

/// A use of a name that the description may have missed.
pub(crate) enum HiddenUse {
    Anywhere,
    /// Only within this conditional group, which is harmless for a variable that is declared there.
    InGroup(Span),
}

#[derive(Default)]
pub(crate) struct HiddenUses<'a> {
    pub names: FxHashMap<&'a str, Vec<HiddenUse>>,
    /// The text may have control flow, or other effects on every variable, that the description missed.
    pub affects_everything: bool,
    /// It has code that may use any variable without naming it here.
    pub has_unknown_code: bool,
    /// The branches of its `#if`s.
    pub groups: Vec<Span>,
    /// The calls of macros that vary between builds, or that drop a call in this one.
    pub invocations: Vec<Span>,
    /// The names that weren't visited, each with its place.
    pub unvisited: Vec<(&'a str, Span)>,
    /// The methods that are called outside any branch, and weren't visited.
    pub unvisited_methods: Vec<&'a str>,
    /// The words that a macro may join to others.
    pasted: Vec<&'a str>,
}

impl<'a> HiddenUses<'a> {
    /// Scans a function. `visited_names` has the offset of each name that the description visited.
    pub fn of(text: &'a Text, macros: &'a Macros, function: Span, visited_names: &FxHashSet<u32>) -> Self {
        let mut uses = HiddenUses::default();
        let tokens = text.within(function);
        let mut groups: Vec<usize> = Vec::new();
        let mut unevaluated_until = 0;
        for (index, token) in tokens.iter().enumerate() {
            let word = text.of(token);
            if token.kind == TokenKind::Directive {
                let words = directive_words(word);
                if matches!(words.first(), Some(&("else" | "elif" | "elifdef" | "elifndef" | "endif"))) {
                    match groups.pop() {
                        Some(open) => uses.group(text, macros, &tokens[open..=index]),
                        None => uses.affects_everything = true,
                    }
                }
                match words[..] {
                    ["endif" | "define" | "undef" | "error" | "warning", ..]
                    | ["pragma", "GCC" | "clang" | "warning", ..] => {}
                    ["if" | "ifdef" | "ifndef" | "else" | "elif" | "elifdef" | "elifndef", ..] => groups.push(index),
                    ["pragma", ..] => uses.affects_everything = true,
                    _ => uses.has_unknown_code = true,
                }
            } else if token.span.start < unevaluated_until || token.kind != TokenKind::Word {
                continue;
            } else if !is_unqualified(text, tokens, index) {
                let is_qualified =
                    index > 1 && text.of(&tokens[index - 1]) == "::" && text.of(&tokens[index - 2]) != "std";
                let is_call = text.of(&tokens[index - 1]) != "::"
                    && tokens.get(index + 1).is_some_and(|next| text.of(next) == "(");
                if !visited_names.contains(&token.span.start) {
                    uses.unvisited.extend(is_qualified.then_some((word, token.span)));
                    uses.unvisited_methods.extend((is_call && groups.is_empty()).then_some(word));
                }
            } else {
                if UNEVALUATED.contains(&word) && tokens.get(index + 1).is_some_and(|next| text.of(next) == "(") {
                    unevaluated_until = text.bracketed(&tokens[index..], "").map_or(0, |(_, close)| close);
                }
                uses.has_unknown_code |= UNMODELLED.contains(&word) && word != "_Pragma";
                uses.affects_everything |= word == "_Pragma";
                let is_visited = visited_names.contains(&token.span.start);
                if !is_visited {
                    uses.names.entry(word).or_default().push(HiddenUse::Anywhere);
                    uses.unvisited.push((word, token.span));
                }
                if macros.has_other_code(word) {
                    uses.invocation(text, macros, &tokens[index..]);
                } else if !is_visited && token.span.start >= unevaluated_until {
                    uses.invocations.extend(dropped_call(text, &tokens[index..], visited_names));
                }
                if macros.is_macro(word) {
                    let jumps = macros.brings(word, &["goto", "continue", "break", "catch"]);
                    // A macro that ends in the head of a branch or a loop governs what follows it.
                    let next = text.from(text.with_arguments(&tokens[index..]).end).first().map(|next| text.of(next));
                    let governs = macros.brings(word, HEADS) && !matches!(next, Some(";" | "<" | "}"));
                    uses.has_unknown_code |= macros.is_replaced(word);
                    uses.affects_everything |=
                        (macros.has_other_code(word) && (jumps || governs)) || macros.brings(word, UNMODELLED);
                    macros.words(word).for_each(|word| uses.names.entry(word).or_default().push(HiddenUse::Anywhere));
                }
            }
        }
        uses.affects_everything |= !groups.is_empty() || uses.has_unknown_code;
        uses
    }

    /// The call of a macro that varies, at the start of `tokens`. Some build may leave its arguments out.
    fn invocation(&mut self, text: &'a Text, macros: &Macros, tokens: &[Token]) {
        let span = text.with_arguments(tokens);
        self.invocations.push(span);
        self.affects_everything |= text.words(span).any(|word| JUMPS.contains(&word) || word == "return");
        if macros.may_paste(text.of(&tokens[0])) {
            let names = text.within(span)[1..].iter().filter(|token| token.kind == TokenKind::Word);
            self.pasted.extend(names.map(|token| text.of(token)));
        }
    }

    /// Whether a macro may put `name` together.
    pub fn may_paste(&self, name: &str) -> bool {
        self.pasted.iter().any(|part| name.starts_with(part) || name.ends_with(part))
    }

    /// One branch of an `#if`, with the directives at both ends.
    fn group(&mut self, text: &'a Text, macros: &'a Macros, tokens: &'a [Token]) {
        let span = tokens[0].span.to(tokens[tokens.len() - 1].span);
        self.groups.push(span);
        let mut depth = 0;
        for (index, token) in tokens.iter().enumerate() {
            let word = text.of(token);
            depth += i32::from(matches!(word, "{" | "(")) - i32::from(matches!(word, "}" | ")"));
            let expansion = macros.words(word);
            let mut words = std::iter::once(word).chain(expansion);
            // Within braces that open in this branch, only a jump out of them matters.
            let leaves = |word: &str| {
                if depth == 0 {
                    JUMPS.contains(&word) || matches!(word, "return" | "throw")
                } else {
                    OUTWARD_JUMPS.contains(&word)
                }
            };
            self.affects_everything |= depth < 0 || words.any(leaves);
            if is_unqualified(text, tokens, index) {
                self.names.entry(word).or_default().push(HiddenUse::InGroup(span));
            }
        }
        let last = tokens.iter().rev().find(|token| token.kind != TokenKind::Directive).map(|token| text.of(token));
        self.affects_everything |= depth != 0 || last == Some(")");
    }
}

fn is_unqualified(text: &Text, tokens: &[Token], index: usize) -> bool {
    let follows = |punctuators: &[&str]| index > 0 && punctuators.contains(&text.of(&tokens[index - 1]));
    tokens[index].kind == TokenKind::Word && !follows(&["->", "::", "."])
}

/// `name(… other(…) …)` at the start of `tokens`, if nothing in it was visited. That is how an `assert` is left out.
fn dropped_call(text: &Text, tokens: &[Token], visited_names: &FxHashSet<u32>) -> Option<Span> {
    let span = text.with_arguments(tokens);
    let inner = &text.within(span)[1..];
    let has_call = inner.windows(2).any(|pair| pair[0].kind == TokenKind::Word && text.of(&pair[1]) == "(");
    let keywords = ["__attribute__", "alignas", "sizeof", "return", "if", "for", "while", "switch"];
    let is_keyword = keywords.contains(&text.of(&tokens[0]));
    (has_call && !is_keyword && inner.iter().all(|token| !visited_names.contains(&token.span.start))).then_some(span)
}
