//! Whether hoisting changes what the preprocessor does. Tokens decide, so they err towards yes.

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::Span;

use super::order::{Includes, Orders, Piece};
use crate::tree::{Text, TokenKind, directive_words, is_word_byte};

/// The pragmas that change no program.
const HARMLESS_PRAGMAS: &[&str] =
    &["once", "diagnostic", "warning", "message", "region", "endregion", "mark", "system_header", "visibility"];

/// These tell a source from a header.
const REVEALING: &[&str] = &["__INCLUDE_LEVEL__", "__BASE_FILE__", AS_ERROR];

/// Stands for a pragma that makes an error of a warning, which may be one that only a main file gets.
const AS_ERROR: &str = "diagnostic error";

/// A macro may make a `_Pragma` of these, which bring back a definition that no directive shows.
const MACRO_STACK: &[&str] = &["push_macro", "pop_macro"];

const PROBING: &[&str] = &["decltype", "requires", "sizeof", "noexcept", "__typeof__", "__decltype"];

/// What the text of some files does and depends on.
#[derive(Default)]
pub(super) struct Words {
    /// The pieces that have each word outside the body of a macro.
    spelled: FxHashMap<Box<str>, Vec<Piece>>,
    /// The pieces that define or undefine each macro.
    defined: FxHashMap<Box<str>, Vec<Piece>>,
    /// For each word in the body of a macro, those macros.
    expanded_from: FxHashMap<Box<str>, FxHashSet<Box<str>>>,
    /// The pieces that spell each word in an operand that is never evaluated, such as that of `decltype`. There the
    /// compiler may try a name, and leave no trace in the tree. A word that is called has its `(`.
    pub probed: FxHashMap<Box<str>, Vec<Piece>>,
    /// Each start of a reserved name that a macro pastes something to, with that macro.
    pasted: Vec<(String, String)>,
    /// The pieces that have more than directives.
    pub with_code: FxHashSet<Piece>,
    /// The words after the name in each definition.
    bodies: FxHashMap<Box<str>, Vec<String>>,
    /// Each macro that has `#ifndef`, `#define` and `#endif` in a row and was defined already, with that body.
    fallbacks: FxHashMap<Box<str>, Vec<(Piece, String)>>,
    /// In a preamble, the words of the files that aren't standard.
    outside_standard: Vec<Box<str>>,
    /// The pieces with a pragma that may change the meaning of all that follows.
    pragmas: Vec<Piece>,
}

fn note(table: &mut FxHashMap<Box<str>, Vec<Piece>>, word: &str, piece: Piece) {
    match table.get_mut(word) {
        Some(pieces) if pieces.last() == Some(&piece) => {}
        Some(pieces) => pieces.push(piece),
        None => drop(table.insert(word.into(), vec![piece])),
    }
}

fn is_harmless<'w>(pragma: impl Iterator<Item = &'w str>) -> bool {
    let mut words = pragma.filter(|word| !matches!(*word, "" | "GCC" | "clang"));
    words.next().is_none_or(|word| HARMLESS_PRAGMAS.contains(&word))
}

/// The operand of a `_Pragma`. One that a macro makes is judged where that macro is used.
fn is_harmless_literal(operand: &str) -> bool {
    !operand.starts_with('"') || is_harmless(operand.split(['"', ' ', '(']))
}

/// What a false `#if` has left out each time that a file was read, in order.
/// `parts` are those of all `readings`. A file with a guard counts as read once.
pub(super) fn always_skipped(text: &Text, parts: Option<&Vec<Span>>, readings: usize) -> Vec<Span> {
    // A guarded file that includes itself is read again, and all of it is skipped then.
    let all =
        text.tokens.first().zip(text.tokens.last()).map(|(first, last)| Span::new(first.span.start, last.span.start));
    let parts = parts.into_iter().flatten().filter(|part| readings > 1 || all.is_none_or(|all| !part.covers(all)));
    let mut ends = Vec::from_iter(parts.flat_map(|part| [(part.start, true), (part.end, false)]));
    ends.sort_unstable();
    let (mut depth, mut skipped) = (0, Vec::new());
    for pair in ends.windows(2) {
        depth = if pair[0].1 { depth + 1 } else { depth - 1 };
        skipped.extend((depth >= readings).then(|| Span::new(pair[0].0, pair[1].0)));
    }
    skipped
}

impl Words {
    /// `skipped` is what [`always_skipped`] gives.
    pub fn add(&mut self, includes: &Includes, file: usize, text: &Text, skipped: &[Span]) {
        let (mut tokens, mut packs) = (text.tokens.iter().enumerate(), Vec::new());
        while let Some((index, token)) = tokens.next() {
            if !matches!(token.kind, TokenKind::Word | TokenKind::Directive) {
                continue;
            }
            let (at, word) = (token.span.start, text.of(token));
            let is_skipped =
                skipped[..skipped.partition_point(|it| it.start <= at)].last().is_some_and(|it| at < it.end);
            let piece = includes.piece(file, at);
            if token.kind == TokenKind::Directive {
                let words = directive_words(word);
                let after =
                    |count| text.tokens.get(index + count).map(|it| directive_words(text.of(it))).unwrap_or_default();
                match words[..] {
                    ["ifndef", name]
                        if is_skipped && after(1).starts_with(&["define", name]) && after(2) == ["endif"] =>
                    {
                        self.fallbacks.entry(name.into()).or_default().push((piece, after(1)[2..].join(" ")));
                        tokens.next();
                    }
                    ["pragma", "pack", "(", "push", ..] if !is_skipped => packs.push(piece),
                    ["pragma", "pack", "(", "pop", ")"] if !is_skipped && packs.last() == Some(&piece) => {
                        packs.pop();
                    }
                    ["pragma", "pack", ..] if packs.last() == Some(&piece) => {}
                    ["undef", name] if includes.is_standard(piece) => note(&mut self.spelled, name, piece),
                    _ => self.add_directive(&words, piece, is_skipped, !includes.is_standard(piece)),
                }
            } else if !is_skipped {
                note(&mut self.spelled, word, piece);
                if !includes.is_standard(piece) {
                    self.with_code.insert(piece);
                    self.add_probe(text.tokens[index..].iter().map(|token| text.of(token)), piece);
                }
                let operand = text.tokens.get(index + 2).filter(|_| word == "_Pragma").map(|operand| text.of(operand));
                if operand.is_some_and(|operand| !is_harmless_literal(operand)) {
                    self.pragmas.push(piece);
                }
            }
        }
        self.pragmas.extend(packs);
    }

    /// Notes the operand of the first of `words`, if that is such a keyword.
    fn add_probe<'w>(&mut self, mut words: impl Iterator<Item = &'w str>, piece: Piece) {
        let Some(keyword) = words.next().filter(|keyword| PROBING.contains(keyword)) else { return };
        let (mut words, mut depth, mut last) = (words.peekable(), 0, "");
        // A `requires` has its parameters and then its body.
        while let Some(word) = words
            .next_if(|&word| depth > 0 || (word == "(" && last.is_empty()) || (word == "{" && keyword == "requires"))
        {
            let next = words.peek().copied();
            match word {
                "(" | "{" => depth += 1,
                ")" | "}" => depth -= 1,
                "<" if next == Some("<") => {
                    ["basic_ostream", "operator<<("].into_iter().for_each(|word| note(&mut self.probed, word, piece));
                }
                ">" if next == Some(">") && (last == ")" || keyword == "requires") => {
                    ["basic_istream", "operator>>("].into_iter().for_each(|word| note(&mut self.probed, word, piece));
                }
                _ if matches!(last, "." | "->") || !word.bytes().next().is_some_and(is_word_byte) => {}
                _ if matches!(next, Some("(" | "<")) => {
                    note(&mut self.probed, word, piece);
                    note(&mut self.probed, &format!("{word}("), piece);
                }
                _ => note(&mut self.probed, word, piece),
            }
            last = word;
        }
    }

    /// Says that all files so far aren't standard, and all that follow are.
    pub fn begin_standard(&mut self) {
        self.outside_standard = self.all().map(Box::from).collect();
    }

    pub fn has(&self, word: &str) -> bool {
        self.spelled.contains_key(word) || self.expanded_from.contains_key(word)
    }

    fn all(&self) -> impl Iterator<Item = &str> {
        let used = self.spelled.keys().chain(self.expanded_from.keys());
        used.chain(self.defined.keys()).chain(self.fallbacks.keys()).map(|word| &**word)
    }

    fn add_directive(&mut self, words: &[&str], piece: Piece, is_skipped: bool, is_own: bool) {
        let is_name = |word: &&&str| word.bytes().next().is_some_and(is_word_byte);
        match words {
            // The condition that skips a part is within it.
            [keyword, ..] if is_skipped && !keyword.contains("if") => {}
            ["include" | "include_next", operand, ..] if operand.starts_with(['<', '"']) => {}
            ["define" | "undef", name, body @ ..] => {
                note(&mut self.defined, name, piece);
                self.bodies.entry((*name).into()).or_default().push(body.join(" "));
                if is_own {
                    (0..body.len()).for_each(|start| self.add_probe(body[start..].iter().copied(), piece));
                }
                let pastes = body
                    .windows(3)
                    .filter(|it| is_own && it[0].starts_with("__") && it[0].len() > 3 && it[1..] == ["#", "#"]);
                self.pasted.extend(pastes.map(|it| (it[0].into(), (*name).into())));
                let makes_pragma = body.windows(3).any(|it| it[0] == "_Pragma" && !is_harmless_literal(it[2]));
                for &word in body.iter().filter(is_name).chain(makes_pragma.then_some(&MACRO_STACK[0])) {
                    self.expanded_from.entry(word.into()).or_default().insert((*name).into());
                }
            }
            ["pragma", _, "diagnostic", "error" | "fatal", ..] => note(&mut self.spelled, AS_ERROR, piece),
            [keyword, rest @ ..] => {
                if *keyword == "pragma" && !is_harmless(rest.iter().copied()) {
                    self.pragmas.push(piece);
                }
                rest.iter().filter(is_name).for_each(|word| note(&mut self.spelled, word, piece));
            }
            [] => {}
        }
    }
}

/// The words of a preamble, and of the rest of one unit.
pub(super) struct AllWords<'w> {
    pub hoisted: &'w Words,
    pub own: &'w Words,
}

impl AllWords<'_> {
    /// The pieces that spell `word`, or a macro that may expand to it.
    pub fn users(&self, word: &str) -> Vec<Piece> {
        let (mut pending, mut seen, mut users) = (vec![word], FxHashSet::default(), Vec::new());
        while let Some(word) = pending.pop() {
            for words in [self.hoisted, self.own] {
                users.extend(words.spelled.get(word).into_iter().flatten());
                let macros = words.expanded_from.get(word).into_iter().flatten();
                pending.extend(macros.map(|name| &**name).filter(|&name| seen.insert(name)));
            }
        }
        users
    }

    /// A word that makes the unit another program when it is read through a made-up main file.
    pub fn revealing(&self, includes: &Includes) -> Option<&'static str> {
        REVEALING.iter().copied().find(|word| self.users(word).iter().any(|&user| !includes.is_standard(user)))
    }

    /// The start of a name that a macro in use may paste into that of a moved macro.
    pub fn pasted(&self, orders: &Orders) -> Option<&str> {
        let is_changed = |(start, name): &&(String, String)| {
            let (users, named) = (self.users(name), self.hoisted.defined.iter().filter(|it| it.0.starts_with(start)));
            named.flat_map(|it| it.1).any(|&definer| users.iter().any(|&user| orders.gains(user, definer)))
        };
        self.hoisted.pasted.iter().chain(&self.own.pasted).find(is_changed).map(|(start, _)| &**start)
    }

    /// A piece with a pragma that hoisting has taken some text past.
    pub fn passed_pragma(&self, includes: &Includes, orders: &Orders) -> Option<Piece> {
        let spelled = self.hoisted.pragmas.iter().chain(&self.own.pragmas).copied();
        let makers = self.users("_Pragma");
        let packs = self.users("pack").into_iter().filter(|user| makers.contains(user));
        let mut pragmas = spelled.chain(packs).chain(MACRO_STACK.iter().flat_map(|word| self.users(word)));
        let is_passed = |pragma, piece| orders.loses(piece, pragma) || orders.gains(piece, pragma);
        pragmas.find(|&it| !includes.is_standard(it) && orders.built.pieces.iter().any(|&piece| is_passed(it, piece)))
    }

    /// A macro that some piece uses, and that has another definition there than in the build.
    pub fn changed_macro(&self, includes: &Includes, orders: &Orders) -> Option<&str> {
        let is_standard = |piece| includes.is_standard(piece);
        let is_changed = |name: &str| {
            let definers = [self.hoisted, self.own].map(|words| words.defined.get(name).map_or(&[][..], Vec::as_slice));
            let definers = || definers.into_iter().flatten().copied();
            let bodies = || [self.hoisted, self.own].into_iter().filter_map(|words| words.bodies.get(name)).flatten();
            let fallbacks =
                [self.hoisted, self.own].into_iter().filter_map(|words| words.fallbacks.get(name)).flatten();
            // A fallback that the build takes gives the same text as the definition that is now there first.
            let (alike, unlike): (Vec<_>, Vec<_>) = fallbacks.partition(|(_, own)| bodies().all(|body| body == own));
            let differs_for = |user: Piece| {
                let agreeing = definers().filter(|&it| is_standard(it)).chain(alike.iter().map(|&&(piece, _)| piece));
                let is_defined = || agreeing.clone().any(|it| orders.is_seen_by(user, it));
                definers().any(|definer| match (is_standard(definer), is_standard(user)) {
                    // The standard headers agree among themselves.
                    (true, true) => false,
                    (true, false) => orders.loses(user, definer) || (orders.gains(user, definer) && !is_defined()),
                    (false, _) => orders.loses(user, definer) || orders.gains(user, definer),
                })
            };
            // A macro that is there from the start, and is never defined again, is the same for all.
            let is_unmoved = |it: Piece| orders.built.time(it) < orders.unmoved;
            if definers().all(is_unmoved) {
                return false;
            }
            let users = self.users(name).into_iter().chain(definers()).chain(unlike.iter().map(|&&(piece, _)| piece));
            users.filter(|user| orders.built.has(user.file)).any(differs_for)
        };
        // Most macros of the standard headers are used by no other file.
        let names = self.own.all().chain(self.hoisted.outside_standard.iter().map(|word| &**word));
        names
            .filter(|&name| [self.hoisted, self.own].iter().any(|it| it.defined.contains_key(name)))
            .find(|name| is_changed(name))
    }
}
