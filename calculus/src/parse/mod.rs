//! Text to tree.
//!
//! The lexer's bracket count enforces the nesting limit before the parser recurses. Chains of operators and of `else
//! if` are flat lists, so the tree is no deeper than the text is nested. A file is cut at top-level functions and the
//! chunks parse in parallel, so a missing `}` spoils one function only.

mod chunk;
mod error;
mod grammar;
mod recovery;
pub(crate) mod reparse;
mod shift;

use chunk::Chunk;
use rayon::prelude::*;
use sysm_base::{Diagnostic, Source, Span};

use crate::limits::{MAX_NESTING, Refusal};
use crate::syntax::{Stmt, StmtKind};
use crate::token::{Kind, Tokens};

#[derive(Debug)]
pub(crate) struct Parsed {
    pub statements: Vec<Stmt>,
    pub comments: Vec<Span>,
    pub errors: Vec<Diagnostic>,
    /// Each `ref` and `fwd`.
    pub alias_keywords: Vec<Span>,
}

/// Enough tokens to be worth a thread.
const CHUNK_TOKENS: usize = 8192;

pub(crate) fn parse(source: &Source) -> Result<Parsed, Refusal> {
    parse_within(source, Span::new(0, source.text().len() as u32))
}

/// `range` must begin at the top level, between two statements.
fn parse_within(source: &Source, range: Span) -> Result<Parsed, Refusal> {
    let tokens = Tokens::within(source.text(), range);
    let cuts = chunk_boundaries(source, &tokens)?;
    let chunks: Vec<_> = cuts
        .par_windows(2)
        .map(|cut| {
            let chunk = Chunk { source, kinds: &tokens.kinds[cut[0]..cut[1]], spans: &tokens.spans[cut[0]..cut[1]] };
            let (mut statements, mut errors) = grammar::parse(chunk);
            errors.dedup_by_key(|error| error.at);
            let unclosed = errors.last().and_then(|error| error.unclosed);
            if unclosed.is_some_and(|open| recovery::has_unindented_statement(chunk, open as usize + 1)) {
                // The open block may have swallowed statements of the top level.
                let span = Span::at(chunk.span(0..chunk.spans.len()).end);
                statements.push(Stmt { kind: StmtKind::Error(None), span });
            }
            let diagnostics: Vec<_> = errors.iter().map(|error| error.describe(chunk)).collect();
            (statements, diagnostics)
        })
        .collect();
    let mut chunks = chunks.into_iter();
    let (mut statements, mut errors) = chunks.next().unwrap_or_default();
    for (more_statements, more_errors) in chunks {
        statements.extend(more_statements);
        errors.extend(more_errors);
    }
    let aliases = tokens.kinds.iter().zip(&tokens.spans).filter(|(kind, _)| matches!(kind, Kind::Ref | Kind::Fwd));
    let alias_keywords = aliases.map(|(_, &span)| span).collect();
    Ok(Parsed { statements, comments: tokens.comments, errors, alias_keywords })
}

/// Checks the nesting limit, and finds the tokens at which chunks begin and end.
///
/// A function at the left margin ends any brackets still open, so a missing `}` spoils one body only.
fn chunk_boundaries(source: &Source, tokens: &Tokens) -> Result<Vec<usize>, Refusal> {
    let mut cuts = vec![0];
    let mut open = Vec::new();
    for (at, &kind) in tokens.kinds.iter().enumerate() {
        if kind.opens() {
            open.push(kind);
            if open.len() > MAX_NESTING {
                return Err(Refusal::TooDeep { line: source.line(tokens.spans[at].start) });
            }
        } else if let Some(opener) = kind.opener() {
            let innermost = open.iter().rposition(|&other| other == opener || other == Kind::OpenBrace);
            if let Some(index) = innermost.filter(|&index| open[index] == opener) {
                open.truncate(index);
            }
        } else if kind == Kind::Fn && at > 0 && starts_top_level_function(&tokens.kinds[at - 1..]) {
            let cut = if open.is_empty() {
                at - cuts[cuts.len() - 1] >= CHUNK_TOKENS
            } else {
                source.text()[..tokens.spans[at].start as usize].ends_with(['\n', '\r'])
            };
            if cut {
                cuts.push(at);
                open.clear();
            }
        }
    }
    cuts.push(tokens.kinds.len());
    Ok(cuts)
}

/// `fn name` after the end of a statement or the start of a block can't be a closure, so it declares a function.
fn starts_top_level_function(from_previous: &[Kind]) -> bool {
    use Kind::*;
    let [previous, Fn, Ident, ..] = *from_previous else { return false };
    previous.ends_operand() || matches!(previous, Question | Semicolon | Null | Break | Continue | OpenBrace)
}
