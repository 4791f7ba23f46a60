//! The formatter.
//!
//! It works on tokens, with the tree telling statements from expressions, so no comment can be lost.
//! It sets spaces and indentation, and lays out blocks that span lines; other line breaks are the author's.
//! A line with a pragma is neither split nor joined, so the pragma stays with the same sites.

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::{BYTE_ORDER_MARK, Code, Span};

use crate::Program;
use crate::syntax::{Block, walk_statements};
use crate::token::{Kind, Tokens};

const INDENT: &str = "    ";

impl Program {
    /// The text in the standard layout, or `None` if it has a syntax error.
    /// Line endings and a byte-order mark stay as they were.
    pub fn formatted(&self) -> Option<String> {
        if self.parse_errors().iter().any(|error| error.code == Code::Syntax) {
            return None;
        }
        let tokens = Tokens::of(self.source().text());
        let mut formatter = Formatter::new(self);
        let mut comments = tokens.comments.iter().peekable();
        for (index, (&kind, &span)) in tokens.kinds.iter().zip(&tokens.spans).enumerate() {
            let after_bare_return = index > 0 && tokens.kinds[index - 1] == Kind::Return;
            if kind == Kind::Semicolon && !after_bare_return {
                continue;
            }
            while let Some(&comment) = comments.next_if(|comment| comment.start < span.start) {
                formatter.token(Kind::Comment, comment);
            }
            formatter.token(kind, span);
        }
        comments.for_each(|&comment| formatter.token(Kind::Comment, comment));
        Some(formatter.finish())
    }
}

#[derive(Clone, Copy)]
struct Written {
    kind: Kind,
    span: Span,
    /// Whether the next token follows without a space.
    glued: bool,
    /// Whether a `-` after it would subtract. Comments pass this on.
    ends_operand: bool,
}

struct Open {
    is_block: bool,
    /// Whether it is a block with one statement to a line.
    is_multiline: bool,
    /// The indentation of its closing bracket. Its content gets one more.
    level: usize,
    /// The indentation of the statement that it is part of.
    statement_level: usize,
}

struct Formatter<'p> {
    program: &'p Program,
    statement_starts: FxHashSet<u32>,
    /// Where each block opens, and whether it spans lines.
    blocks: FxHashMap<u32, bool>,
    output: String,
    previous: Option<Written>,
    open: Vec<Open>,
    line_level: usize,
    statement_level: usize,
}

impl<'p> Formatter<'p> {
    fn new(program: &'p Program) -> Self {
        let source = program.source();
        let (mut statement_starts, mut blocks) = (FxHashSet::default(), FxHashMap::default());
        let mut note = |block: &Block| {
            blocks.insert(block.span.start, source.line(block.span.start) != source.line(block.span.end - 1));
        };
        for body in program.bodies() {
            body.function.iter().for_each(|function| note(&function.body));
            walk_statements(body.statements(), &mut |statement| {
                statement_starts.insert(statement.span.start);
                statement.blocks().for_each(&mut note);
            });
        }
        let output = if source.text().starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.into() } else { String::new() };
        Formatter {
            program,
            statement_starts,
            blocks,
            output,
            previous: None,
            open: Vec::new(),
            line_level: 0,
            statement_level: 0,
        }
    }

    fn token(&mut self, kind: Kind, span: Span) {
        let starts_statement = self.statement_starts.contains(&span.start);
        let block = if kind == Kind::OpenBrace { self.blocks.get(&span.start).copied() } else { None };
        let closed = kind.opener().and_then(|_| self.open.pop());
        if let Some(previous) = self.previous {
            let breaks = self.line_breaks(previous, kind, span, closed.as_ref());
            if breaks > 0 {
                let inside = self.open.last();
                let continues = inside.is_none_or(|open| open.is_block)
                    && !starts_statement
                    && block.is_none()
                    && !matches!(kind, Kind::Comment | Kind::Else);
                let level = inside.map_or(0, |open| open.level + 1) + usize::from(continues);
                self.line_level = closed.as_ref().map_or(level, |closed| closed.level);
                self.output += &self.program.source().line_ending().repeat(breaks);
                self.output += &INDENT.repeat(self.line_level);
            } else if starts_statement && !matches!(previous.kind, Kind::OpenBrace | Kind::Semicolon) {
                self.output += "; ";
            } else if kind == Kind::Comment {
                // People line up trailing comments.
                let gap = self.program.source().text()[..span.start as usize].bytes().rev();
                self.output += &" ".repeat(gap.take_while(|&byte| byte == b' ').count().max(1));
            } else if has_space(previous, kind, closed.as_ref()) {
                self.output.push(' ');
            }
        }
        self.output += self.program.text(span).trim_end();
        if starts_statement {
            self.statement_level = self.line_level;
        }
        if let Some(closed) = closed {
            self.statement_level = closed.statement_level;
        }
        if kind.opens() {
            let in_statement = block.is_some() && self.open.last().is_none_or(|open| open.is_block);
            let level = if in_statement { self.statement_level } else { self.line_level };
            let statement_level = self.statement_level;
            self.open.push(Open {
                is_block: block.is_some(),
                is_multiline: block == Some(true),
                level,
                statement_level,
            });
        }
        let after_operand = self.previous.is_some_and(|previous| previous.ends_operand);
        let ends_operand = if kind == Kind::Comment { after_operand } else { kind.ends_operand() };
        let is_prefix = kind == Kind::Bang || (kind == Kind::Minus && !after_operand);
        let glued = is_prefix || kind == Kind::Dot || (kind.opens() && block.is_none());
        self.previous = Some(Written { kind, span, glued, ends_operand });
    }

    fn line_breaks(&self, previous: Written, kind: Kind, span: Span, closed: Option<&Open>) -> usize {
        let (source, pragmas) = (self.program.source(), self.program.pragmas());
        let as_written = (source.line(span.start) - source.line(previous.span.start)) as usize;
        let at_bracket = previous.kind.opens() || closed.is_some();
        let kept = as_written.min(if at_bracket { 1 } else { 2 });
        let has_pragma = |span: Span| pragmas.keeps(span.start) || pragmas.allows(span.start);
        if kind == Kind::Comment || previous.kind == Kind::Comment || has_pragma(previous.span) || has_pragma(span) {
            return kept;
        }
        let in_multiline = self.open.last().is_some_and(|open| open.is_multiline);
        if closed.map_or(previous.kind == Kind::OpenBrace && in_multiline, |closed| closed.is_multiline) {
            1
        } else if self.statement_starts.contains(&span.start) {
            kept
        } else if matches!(kind, Kind::Else | Kind::Semicolon) || self.blocks.contains_key(&span.start) {
            0
        } else {
            kept
        }
    }

    fn finish(mut self) -> String {
        if self.previous.is_some() {
            self.output += self.program.source().line_ending();
        }
        self.output
    }
}

fn has_space(previous: Written, kind: Kind, closed: Option<&Open>) -> bool {
    use Kind::*;
    match kind {
        _ if previous.glued => false,
        Comma | Dot | Question | Semicolon | CloseParen | CloseBracket => false,
        CloseBrace => closed.is_some_and(|closed| closed.is_block) && previous.kind != OpenBrace,
        OpenBracket if previous.ends_operand => false,
        OpenParen | OpenBracket => !matches!(previous.kind, Ident | Fn | CloseBracket | Copy | Move | Ref),
        _ => true,
    }
}
