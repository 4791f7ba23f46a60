//! A parsed file.

use std::fmt;

use rustc_hash::FxHashMap;
use sysm_base::{Code, Diagnostic, Pragmas, Source, Span};

use crate::parse;
use crate::parse::{Parsed, Revision};
use crate::scope::Body;
use crate::syntax::{ExprKind, Stmt, StmtKind, walk_statements};

/// The size of the largest file that is read.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// How deep brackets of any kind may nest.
pub const MAX_NESTING: usize = 256;

/// Why a file was not read at all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// It is larger than [`MAX_FILE_BYTES`].
    TooLarge,
    /// Its brackets nest deeper than [`MAX_NESTING`].
    TooDeep {
        /// The line, from 1, of the first bracket past the limit.
        line: u32,
    },
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Refusal::TooLarge => write!(f, "the file is larger than the limit of {} MB", MAX_FILE_BYTES >> 20),
            Refusal::TooDeep { line } => write!(f, "line {line} is nested past the limit of {MAX_NESTING} levels"),
        }
    }
}

impl std::error::Error for Refusal {}

/// A System M file: its text, its tree and its syntax errors.
#[derive(Debug)]
pub struct Program {
    source: Source,
    parsed: Parsed,
    pragmas: Pragmas,
    /// Each top-level function's name, with the index of its statement.
    functions: FxHashMap<Box<str>, usize>,
    /// The syntax errors, and each top-level function that is defined again.
    errors: Vec<Diagnostic>,
}

impl Program {
    /// Parses `text`. Syntax errors don't fail: they are kept beside what did parse.
    pub fn parse(text: impl Into<String>) -> Result<Program, Refusal> {
        let source = within_limit(text.into())?;
        let parsed = parse::parse(&source)?;
        Ok(Program::new(source, parsed))
    }

    /// Gives what [`Program::parse`] would, but keeps the trees of the top-level statements that haven't changed.
    pub fn reparse(self, text: impl Into<String>) -> Result<(Program, Option<Revision>), Refusal> {
        let source = within_limit(text.into())?;
        let (parsed, revision) = match parse::reparse(self.parsed, self.source.text(), &source) {
            Some(reparsed) => reparsed,
            None => (parse::parse(&source)?, None),
        };
        Ok((Program::new(source, parsed), revision))
    }

    fn new(source: Source, parsed: Parsed) -> Program {
        let (mut functions, mut errors) = (FxHashMap::default(), parsed.errors.clone());
        for (index, statement) in parsed.statements.iter().enumerate() {
            let Some(name) = statement.function_name() else { continue };
            let first = *functions.entry(source.slice(name).into()).or_insert(index);
            if first != index {
                let message = format!("`{}` is already a top-level function", source.slice(name));
                let earlier = parsed.statements[first].function_name().unwrap_or(name);
                errors.push(Diagnostic::new(Code::Static, name, message).with_related(earlier, "first defined here"));
            }
        }
        let pragmas = Pragmas::new(&source, parsed.comments.iter().copied());
        Program { source, parsed, pragmas, functions, errors }
    }

    /// Whether `ref` or `fwd` appears anywhere.
    pub(crate) fn has_aliases(&self) -> bool {
        !self.parsed.alias_keywords.is_empty()
    }

    /// The text.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The lines marked `// sysm: keep` or `// sysm: allow`.
    pub fn pragmas(&self) -> &Pragmas {
        &self.pragmas
    }

    /// The errors found while parsing. [`Program::lower`] gives these and the static ones.
    pub fn parse_errors(&self) -> &[Diagnostic] {
        &self.errors
    }

    /// The `supply` names, in source order.
    pub fn supplied(&self) -> Vec<&str> {
        let lists = self.statements().iter().filter_map(|statement| match &statement.kind {
            StmtKind::Supply(names) => Some(names),
            _ => None,
        });
        lists.flatten().map(|&name| self.text(name)).collect()
    }

    pub fn demanded(&self) -> impl Iterator<Item = &crate::syntax::Name> {
        self.statements().iter().flat_map(|statement| match &statement.kind {
            StmtKind::Demand(names) => &names[..],
            _ => &[],
        })
    }

    pub fn text(&self, span: Span) -> &str {
        self.source.slice(span)
    }

    /// A name as the trace shows it: without any space or comment between its parts.
    pub fn spell(&self, name: &crate::syntax::Name) -> String {
        name.segments().map(|segment| self.text(segment)).collect::<Vec<_>>().join(".")
    }

    pub fn statements(&self) -> &[Stmt] {
        &self.parsed.statements
    }

    /// The statement that defines the top-level function `name`.
    pub(crate) fn function(&self, name: &str) -> Option<&Stmt> {
        self.functions.get(name).map(|&index| &self.statements()[index])
    }

    /// The top level, then every function, in source order.
    pub fn bodies(&self) -> Vec<Body<'_>> {
        let mut bodies = vec![Body { program: self, function: None }];
        let mut next = 0;
        while let Some(body) = bodies.get(next).copied() {
            next += 1;
            // Most functions hold no other, and their text is much quicker to search than their tree.
            if body.function.is_some_and(|function| !self.text(function.body.span).contains("fn")) {
                continue;
            }
            walk_statements(body.statements(), &mut |statement| {
                if let StmtKind::Function(function) = &statement.kind {
                    bodies.push(Body { program: self, function: Some(function) });
                }
                statement.walk_expressions(&mut |expr| {
                    if let ExprKind::Closure(function) = &expr.kind {
                        bodies.push(Body { program: self, function: Some(function) });
                    }
                });
            });
        }
        bodies.sort_by_key(|body| body.function.map(|function| function.span.start));
        bodies
    }
}

fn within_limit(text: String) -> Result<Source, Refusal> {
    if text.len() as u64 > MAX_FILE_BYTES { Err(Refusal::TooLarge) } else { Ok(Source::new(text)) }
}
