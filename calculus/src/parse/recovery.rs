//! Sequences of statements, and where to go on after one that doesn't parse.

use chumsky::input::InputRef;
use chumsky::prelude::*;

use super::Piece;
use super::grammar::{Extra, Rule};
use super::mistake::Mistake;
use crate::syntax::{Block, Stmt, StmtKind};
use crate::token::Kind;

type Cursor<'t, 'parse> = InputRef<'t, 'parse, &'t [Kind], Extra>;

fn index(input: &Cursor<'_, '_>) -> usize {
    *input.cursor().inner()
}

/// All the statements of a piece.
pub(super) fn top_level<'t>(
    piece: Piece<'t>,
    statement: Rule<'t, Stmt>,
    block: Rule<'t, Block>,
) -> Rule<'t, Vec<Stmt>> {
    custom(move |input| Ok(statements(piece, input, &statement, &block, false))).boxed()
}

/// A block never fails once it has opened, so no text is parsed twice however deep the mistake.
pub(super) fn block<'t>(piece: Piece<'t>, statement: Rule<'t, Stmt>, block: Rule<'t, Block>) -> Rule<'t, Block> {
    let rest = custom(move |input: &mut Cursor<'t, '_>| {
        let open = index(input) - 1;
        let mut statements = statements(piece, input, &statement, &block, true);
        if input.next().is_none() {
            input.emit(Mistake::unclosed(open, index(input)));
            statements.push(Stmt { kind: StmtKind::Error(None), span: crate::Span::at(piece.spans[open].end) });
        }
        Ok(Block { statements: statements.into(), span: piece.span(open..index(input)) })
    });
    just(Kind::OpenBrace).ignore_then(rest).boxed()
}

fn statements<'t>(
    piece: Piece<'t>,
    input: &mut Cursor<'t, '_>,
    statement: &Rule<'t, Stmt>,
    block: &Rule<'t, Block>,
    in_block: bool,
) -> Vec<Stmt> {
    let mut statements = Vec::new();
    let mut mistakes = Vec::new();
    loop {
        match input.peek() {
            None => break,
            Some(Kind::CloseBrace) if in_block => break,
            Some(Kind::Semicolon) => input.skip(),
            Some(_) => {
                let (start, checkpoint) = (index(input), input.save());
                match input.parse(statement) {
                    Ok(parsed) => statements.push(parsed),
                    Err(mistake) => {
                        input.rewind(checkpoint);
                        mistakes.push(mistake);
                        skip_statement(piece, input, block, mistake.at as usize, in_block);
                        let defines = !in_block && piece.kinds[start..].starts_with(&[Kind::Fn, Kind::Ident]);
                        let kind = StmtKind::Error(defines.then(|| piece.spans[start + 1]));
                        statements.push(Stmt { kind, span: piece.span(start..index(input)) });
                    }
                }
            }
        }
    }
    mistakes.into_iter().for_each(|mistake| input.emit(mistake));
    statements
}

/// Skips to what the layout suggests is the next statement. Blocks on the way are parsed for their own mistakes.
fn skip_statement<'t>(
    piece: Piece<'t>,
    input: &mut Cursor<'t, '_>,
    block: &Rule<'t, Block>,
    mistake: usize,
    in_block: bool,
) {
    let start = index(input);
    let mut margin = None;
    let mut open_braces = 0_usize;
    while let Some(kind) = input.peek() {
        let at = index(input);
        if at > start && at >= mistake {
            let layout = starts_line(piece, at)
                .then(|| indentation(piece, at).cmp(margin.get_or_insert_with(|| indentation(piece, start))));
            let resumes = match kind {
                Kind::CloseBrace if layout.is_some_and(|order| order.is_eq()) && ends_own_block(piece, start, at) => {
                    false
                }
                Kind::CloseBrace => in_block && (open_braces == 0 || layout.is_some_and(|order| order.is_lt())),
                Kind::Semicolon => open_braces == 0,
                _ => layout.is_some_and(|order| order.is_le()) && starts_statement(&piece.kinds[at..]),
            };
            if resumes {
                return;
            }
            let previous = piece.kinds[at - 1];
            if kind == Kind::OpenBrace && (previous.ends_operand() || previous == Kind::Else) {
                if input.check(block).is_err() {
                    return;
                }
                continue;
            }
        }
        match kind {
            Kind::OpenBrace => open_braces += 1,
            Kind::CloseBrace => open_braces = open_braces.saturating_sub(1),
            _ => {}
        }
        input.skip();
    }
}

/// Whether a `}` in line with the statement at `start` ends a block of it whose `{` is missing.
fn ends_own_block(piece: Piece<'_>, start: usize, brace: usize) -> bool {
    matches!(piece.kinds[start], Kind::If | Kind::Else | Kind::While | Kind::For)
        && indentation(piece, brace - 1) > indentation(piece, brace)
}

/// Whether a statement seems to begin at the left margin, at token `from` or later.
pub(super) fn has_unindented_statement(piece: Piece<'_>, from: usize) -> bool {
    (from..piece.kinds.len())
        .any(|at| starts_statement(&piece.kinds[at..]) && starts_line(piece, at) && indentation(piece, at) == 0)
}

fn starts_statement(kinds: &[Kind]) -> bool {
    use Kind::*;
    matches!(kinds, [Ident, Assign | Question | Dot | OpenParen, ..] | [Fn, Ident, ..])
        || matches!(kinds[0], If | While | For | Break | Continue | Return | Supply | Demand)
}

fn starts_line(piece: Piece<'_>, token: usize) -> bool {
    piece.source.line(piece.spans[token - 1].start) != piece.source.line(piece.spans[token].start)
}

fn indentation(piece: Piece<'_>, token: usize) -> usize {
    let line = piece.source.slice(piece.source.line_span(piece.source.line(piece.spans[token].start)));
    line.len() - line.trim_start().len()
}
