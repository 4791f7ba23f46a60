//! Text to declarations, and recovery from syntax errors.

use chumsky::prelude::*;
use sysm_base::Diagnostic;

use crate::error::Expected;
use crate::grammar;
use crate::reader::{Cursor, Progress, Reader, Rule, index, name_of};
use crate::token::{Kind, Token, tokens};
use crate::tree::{Declaration, DeclarationKind};

#[derive(Debug, Default)]
pub struct Parsed {
    pub declarations: Vec<Declaration>,
    pub errors: Vec<Diagnostic>,
}

/// The words that are followed by the name that they declare.
const DECLARING: &[&str] = &["declare", "trigger", "source", "sink", "typedef", "annotation", "control"];

/// Parses a file whose first byte has the position `offset`.
pub fn parse(text: &str, offset: u32) -> Parsed {
    let (tokens, progress) = (tokens(text, offset), Progress::default());
    let reader = Reader { tokens: &tokens, progress: &progress };
    let declaration = grammar::declaration(reader);
    let file = custom(|input| Ok(declarations(reader, input, &declaration)));
    file.lazy().parse(reader.tokens).into_output().unwrap_or_default()
}

fn declarations<'t>(reader: Reader<'t>, input: &mut Cursor<'t, '_>, declaration: &Rule<'t, Declaration>) -> Parsed {
    let tokens = reader.tokens;
    let mut parsed = Parsed::default();
    while tokens[index(input)].kind != Kind::End {
        let (start, checkpoint) = (index(input), input.save());
        if let Ok(declaration) = input.parse(declaration) {
            let next = &tokens[index(input)];
            if !reader.is_refused() && (is_boundary(next) || next.text == "@:") {
                parsed.declarations.push(declaration);
                continue;
            }
            reader.miss(next.index, Some(Expected::Phrase("a declaration")));
        }
        let (error, reached) = reader.take_error();
        parsed.errors.push(error);
        let end = resumption(tokens, start, reached);
        let mut pairs = tokens[start..end].windows(2);
        if let Some([_, name]) = pairs.find(|pair| DECLARING.contains(&pair[0].text))
            && name.kind == Kind::Name
            && name.index <= reached
        {
            let (kind, at) = (DeclarationKind::Broken, reader.span(start..end).into());
            parsed.declarations.push(Declaration { kind, name: name_of(*name), properties: Vec::new(), at });
        }
        input.rewind(checkpoint);
        (start..end).for_each(|_| input.skip());
    }
    parsed
}

fn is_boundary(token: &Token<'_>) -> bool {
    token.kind == Kind::End || DECLARING.contains(&token.text) || matches!(token.text, "include" | "feed" | "~~")
}

/// The next declaration of the top level after an error at `reached`, in the one that begins at `start`. Brackets
/// may be what is wrong, so one that is indented no more than the broken one ends them all.
fn resumption(tokens: &[Token<'_>], start: usize, reached: usize) -> usize {
    let margin = tokens[start].indent.unwrap_or(0);
    let mut open = 0;
    for token in &tokens[start..tokens.len() - 1] {
        let is_declaration = match token.text {
            "include" => tokens[token.index + 1].kind == Kind::String,
            "feed" | "~~" => true,
            // `trigger` also begins a type.
            "trigger" => tokens.get(token.index + 2).is_some_and(|colon| colon.text == ":"),
            word => DECLARING.contains(&word) && tokens[token.index + 1].kind == Kind::Name,
        };
        let is_outermost = open <= 0 || token.indent.is_some_and(|indent| indent <= margin);
        if is_declaration && is_outermost && token.index >= reached.max(start + 1) {
            return token.index;
        }
        open += i64::from(matches!(token.text, "(" | "[" | "{")) - i64::from(matches!(token.text, ")" | "]" | "}"));
    }
    tokens.len() - 1
}
