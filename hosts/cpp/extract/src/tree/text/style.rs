//! How a file writes its const references.

use super::lexer::{Token, TokenKind};

/// Where the `&` stands between a type and a name.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Sign {
    #[default]
    ByType,
    ByName,
    Between,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Style {
    /// `T const&`, and not `const T&`.
    pub is_const_last: bool,
    pub sign: Sign,
}

impl Style {
    /// What most of the file's const references that have a name do.
    pub(super) fn of(text: &str, tokens: &[Token]) -> Self {
        let (mut lead_of_last, mut signs) = (0, [(0, Sign::Between), (0, Sign::ByName), (0, Sign::ByType)]);
        for (at, pair) in tokens.windows(2).enumerate() {
            if &text[pair[0].span.range()] != "&" || pair[1].kind != TokenKind::Word {
                continue;
            }
            let before = &tokens[..at];
            let Some(is_last) = is_const_last(text, before) else { continue };
            lead_of_last += if is_last { 1 } else { -1 };
            let sign = match (before[at - 1].span.end < pair[0].span.start, pair[0].span.end < pair[1].span.start) {
                (true, true) => Sign::Between,
                (true, false) => Sign::ByName,
                (false, _) => Sign::ByType,
            };
            signs.iter_mut().for_each(|(count, own)| *count += u32::from(*own == sign));
        }
        let commonest = signs.into_iter().max_by_key(|&(count, _)| count);
        Style { is_const_last: lead_of_last > 0, sign: commonest.map(|(_, sign)| sign).unwrap_or_default() }
    }
}

/// On which side the type that `tokens` end in has its `const`. `None` if it has none, or is a pointer.
fn is_const_last(text: &str, tokens: &[Token]) -> Option<bool> {
    let mut depth = 0;
    for (count, token) in tokens.iter().rev().enumerate() {
        match &text[token.span.range()] {
            "const" if count == 0 => return (&text[tokens.iter().nth_back(1)?.span.range()] != "*").then_some(true),
            "const" if depth == 0 => return Some(false),
            ">" => depth += 1,
            "<" if depth > 0 => depth -= 1,
            ";" | "{" | "}" => return None,
            word if depth > 0 || word == "::" || token.kind == TokenKind::Word => {}
            _ => return None,
        }
    }
    None
}
