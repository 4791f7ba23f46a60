//! A parsed file.

use rustc_hash::FxHashMap;
use sysm_base::{Code, Diagnostic, Edit, Pragmas, Source, Span};

use crate::limits::{MAX_FILE_BYTES, Refusal};
use crate::parse::reparse::{Revision, reparse};
use crate::parse::{Parsed, parse};
use crate::syntax::{ExprKind, Function, Name, Stmt, StmtKind, walk_statements};

/// The syntax of the top level or of one function.
#[derive(Clone, Copy, Debug)]
pub struct Body<'p> {
    pub program: &'p Program,
    pub function: Option<&'p Function>,
}

impl<'p> Body<'p> {
    pub fn statements(self) -> &'p [Stmt] {
        self.function.map_or(self.program.statements(), |function| &function.body.statements)
    }

    pub fn span(self) -> Span {
        self.function.map_or(Span::new(0, self.program.source().text().len() as u32), |function| function.span)
    }
}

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
    is_hosted: bool,
}

impl Program {
    /// Parses `text`. Syntax errors don't fail: they are kept beside what did parse.
    pub fn parse(text: impl Into<String>) -> Result<Program, Refusal> {
        let source = within_limit(text.into())?;
        let parsed = parse(&source)?;
        Ok(Program::new(source, parsed))
    }

    /// Parses text that another front end generated, which may call each [`Service`](crate::Service).
    pub fn parse_hosted(text: impl Into<String>) -> Result<Program, Refusal> {
        Ok(Program { is_hosted: true, ..Program::parse(text)? })
    }

    pub fn is_hosted(&self) -> bool {
        self.is_hosted
    }

    /// Parses the text afresh, with `edits` made. A hosted program stays hosted.
    pub fn edited(&self, edits: &[Edit]) -> Result<Program, Refusal> {
        Ok(Program { is_hosted: self.is_hosted, ..Program::parse(self.source.edited(edits))? })
    }

    /// Gives what [`Program::parse`] would, but keeps the trees of the top-level statements that haven't changed.
    pub fn reparse(self, text: impl Into<String>) -> Result<(Program, Option<Revision>), Refusal> {
        let source = within_limit(text.into())?;
        let (parsed, revision) = match reparse(self.parsed, self.source.text(), &source) {
            Some(reparsed) => reparsed,
            None => (parse(&source)?, None),
        };
        Ok((Program { is_hosted: self.is_hosted, ..Program::new(source, parsed) }, revision))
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
        Program { source, parsed, pragmas, functions, errors, is_hosted: false }
    }

    /// Whether `ref` or `fwd` appears anywhere.
    pub(crate) fn has_aliases(&self) -> bool {
        !self.parsed.alias_keywords.is_empty()
    }

    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The lines marked `// sysm: keep` or `// sysm: allow`.
    pub fn pragmas(&self) -> &Pragmas {
        &self.pragmas
    }

    /// The errors found while parsing. [`Program::resolve`] gives these and the static ones.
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

    pub fn demanded(&self) -> impl Iterator<Item = &Name> {
        self.statements().iter().flat_map(|statement| match &statement.kind {
            StmtKind::Demand(names) => &names[..],
            _ => &[],
        })
    }

    pub fn text(&self, span: Span) -> &str {
        self.source.slice(span)
    }

    /// A name as the trace shows it: without any space or comment between its parts.
    pub fn spell(&self, name: &Name) -> String {
        name.segments().map(|segment| self.text(segment)).collect::<Vec<_>>().join(".")
    }

    /// Where each top-level function is named, even one that didn't parse.
    pub fn function_names(&self) -> impl Iterator<Item = Span> {
        self.statements().iter().filter_map(Stmt::function_name)
    }

    pub fn statements(&self) -> &[Stmt] {
        &self.parsed.statements
    }

    /// The statement that defines the top-level function `name`.
    pub fn function(&self, name: &str) -> Option<&Stmt> {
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
