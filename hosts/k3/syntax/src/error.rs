//! The messages of syntax errors.

use sysm_base::{Code, Diagnostic, Span};

use crate::token::{Kind, Token};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Expected {
    Text(&'static str),
    Phrase(&'static str),
}

pub(crate) const NAME: Expected = Expected::Phrase("a name");

/// The error that the token at `at` is none of the things `expected`.
pub(crate) fn unexpected(tokens: &[Token<'_>], at: usize, expected: &[Expected]) -> Diagnostic {
    let token = tokens[at];
    let previous = at.checked_sub(1).map(|index| tokens[index]);
    let (found, choices) = (excerpt(token.text), choices(expected));
    let error = |message: &str| Diagnostic::new(Code::Syntax, token.span, message);
    match (token.kind, previous) {
        (Kind::End, Some(last)) => {
            Diagnostic::new(Code::Syntax, last.span, format!("expected {choices} after `{}`", excerpt(last.text)))
        }
        (Kind::OpenString, _) => error("this string has no closing quote on its line"),
        (Kind::OpenComment, _) => {
            Diagnostic::new(Code::Syntax, Span::new(token.span.start, token.span.start + 2), "`/*` is never closed")
        }
        (Kind::BadString, _) => error("this string has a bad escape")
            .with_help(r#"the escapes are Haskell's, such as \" \\ \n \r \t \65 \x41"#),
        (Kind::BadNumber, _) => error(&format!("`{found}` doesn't fit 64 bits")),
        (Kind::BadCharacter, _) => {
            let character = token.text.chars().next().unwrap_or_default();
            error(&format!("`{}` (U+{:04X}) is not part of the language", character.escape_debug(), character as u32))
        }
        _ => {
            let mut diagnostic = error(&format!("expected {choices}, found `{found}`"));
            if token.kind == Kind::Reserved && expected.contains(&NAME) {
                diagnostic = diagnostic.with_help(format!("`{found}` is a reserved word; choose another name"));
            }
            match previous.filter(|_| token.indent.is_some()) {
                Some(previous) => diagnostic.with_related(previous.span, "what comes before it ends here"),
                None => diagnostic,
            }
        }
    }
}

fn choices(expected: &[Expected]) -> String {
    let mut choices = Vec::new();
    for each in expected {
        let choice = match each {
            Expected::Text(text) => format!("`{text}`"),
            Expected::Phrase(phrase) => (*phrase).into(),
        };
        if !choices.contains(&choice) {
            choices.push(choice);
        }
    }
    match choices.pop() {
        None => "something else".into(),
        Some(last) if choices.is_empty() => last,
        Some(last) => format!("{} or {last}", choices.join(", ")),
    }
}

fn excerpt(text: &str) -> String {
    match text.char_indices().enumerate().find(|&(count, (_, letter))| count == 40 || matches!(letter, '\r' | '\n')) {
        Some((_, (end, _))) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
