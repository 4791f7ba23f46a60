//! Sequences of statements, and recovery from syntax errors in them.

use chumsky::input::InputRef;
use chumsky::prelude::*;

use super::chunk::Chunk;
use super::error::SyntaxError;
use crate::syntax::{Block, Stmt, StmtKind};
use crate::token::Kind;

pub(super) type Extra = extra::Err<SyntaxError>;
pub(super) type Rule<'t, O> = Boxed<'t, 't, &'t [Kind], O, Extra>;
type Cursor<'t, 'parse> = InputRef<'t, 'parse, &'t [Kind], Extra>;

/// A new allocation is quicker than shrinking a short vector.
pub(super) fn boxed_slice<T>(mut items: Vec<T>) -> Box<[T]> {
    items.drain(..).collect()
}

fn index(input: &Cursor<'_, '_>) -> usize {
    *input.cursor().inner()
}

/// All the statements of a chunk.
pub(super) fn top_level<'t>(
    chunk: Chunk<'t>,
    statement: Rule<'t, Stmt>,
    block: Rule<'t, Block>,
) -> Rule<'t, Vec<Stmt>> {
    custom(move |input| Ok(statements(chunk, input, &statement, &block, false))).boxed()
}

/// A block never fails once it has opened, so no text is parsed twice however deep the error.
pub(super) fn block<'t>(chunk: Chunk<'t>, statement: Rule<'t, Stmt>, block: Rule<'t, Block>) -> Rule<'t, Block> {
    let rest = custom(move |input: &mut Cursor<'t, '_>| {
        let open = index(input) - 1;
        let mut statements = statements(chunk, input, &statement, &block, true);
        if input.next().is_none() {
            input.emit(SyntaxError::unclosed(open, index(input)));
            statements.push(Stmt { kind: StmtKind::Error(None), span: sysm_base::Span::at(chunk.spans[open].end) });
        }
        Ok(Block { statements: boxed_slice(statements), span: chunk.span(open..index(input)) })
    });
    just(Kind::OpenBrace).ignore_then(rest).boxed()
}

fn statements<'t>(
    chunk: Chunk<'t>,
    input: &mut Cursor<'t, '_>,
    statement: &Rule<'t, Stmt>,
    block: &Rule<'t, Block>,
    in_block: bool,
) -> Vec<Stmt> {
    let mut statements = Vec::new();
    let mut errors = Vec::new();
    loop {
        match input.peek() {
            None => break,
            Some(Kind::CloseBrace) if in_block => break,
            Some(Kind::Semicolon) => input.skip(),
            Some(_) => {
                let (start, checkpoint) = (index(input), input.save());
                match input.parse(statement) {
                    Ok(parsed) => statements.push(parsed),
                    Err(error) => {
                        input.rewind(checkpoint);
                        errors.push(error);
                        skip_statement(chunk, input, block, error.at as usize, in_block);
                        let defines = !in_block && chunk.kinds[start..].starts_with(&[Kind::Fn, Kind::Ident]);
                        let kind = StmtKind::Error(defines.then(|| chunk.spans[start + 1]));
                        statements.push(Stmt { kind, span: chunk.span(start..index(input)) });
                    }
                }
            }
        }
    }
    for error in errors {
        input.emit(error);
    }
    statements
}

/// Skips to what the layout suggests is the next statement. Blocks on the way are parsed for their own errors.
fn skip_statement<'t>(
    chunk: Chunk<'t>,
    input: &mut Cursor<'t, '_>,
    block: &Rule<'t, Block>,
    error_at: usize,
    in_block: bool,
) {
    let start = index(input);
    let mut margin = None;
    let mut open_braces = 0_usize;
    while let Some(kind) = input.peek() {
        let at = index(input);
        if at > start && at >= error_at {
            let layout = starts_line(chunk, at)
                .then(|| indentation(chunk, at).cmp(margin.get_or_insert_with(|| indentation(chunk, start))));
            let resumes = match kind {
                Kind::CloseBrace if layout.is_some_and(|order| order.is_eq()) && ends_own_block(chunk, start, at) => {
                    false
                }
                Kind::CloseBrace => in_block && (open_braces == 0 || layout.is_some_and(|order| order.is_lt())),
                Kind::Semicolon => open_braces == 0,
                _ => layout.is_some_and(|order| order.is_le()) && starts_statement(&chunk.kinds[at..]),
            };
            if resumes {
                return;
            }
            let previous = chunk.kinds[at - 1];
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
fn ends_own_block(chunk: Chunk<'_>, start: usize, brace: usize) -> bool {
    matches!(chunk.kinds[start], Kind::If | Kind::Else | Kind::While | Kind::For)
        && indentation(chunk, brace - 1) > indentation(chunk, brace)
}

/// Whether a statement seems to begin at the left margin, at token `from` or later.
pub(super) fn has_unindented_statement(chunk: Chunk<'_>, from: usize) -> bool {
    (from..chunk.kinds.len())
        .any(|at| starts_statement(&chunk.kinds[at..]) && starts_line(chunk, at) && indentation(chunk, at) == 0)
}

fn starts_statement(kinds: &[Kind]) -> bool {
    use Kind::*;
    matches!(kinds, [Ident, Assign | Question | Dot | OpenParen | OpenBracket, ..] | [Fn, Ident, ..])
        || matches!(kinds, [Ident, next, ..] if next.updater().is_some())
        || matches!(kinds[0], If | While | For | Break | Continue | Return | Supply | Demand)
}

fn starts_line(chunk: Chunk<'_>, token: usize) -> bool {
    chunk.source.line(chunk.spans[token - 1].start) != chunk.source.line(chunk.spans[token].start)
}

fn indentation(chunk: Chunk<'_>, token: usize) -> usize {
    let line = chunk.source.slice(chunk.source.line_span(chunk.source.line(chunk.spans[token].start)));
    line.len() - line.trim_start().len()
}
