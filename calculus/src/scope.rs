//! What each identifier of a body stands for.
#![allow(missing_docs)]

use std::hash::BuildHasher;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use sysm_base::Span;

use crate::Program;
use crate::syntax::{Ask, Function, Stmt, StmtKind, walk_statements};

/// The top level or one function.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A parameter, or at the top level a `supply` name.
    Parameter(Ask),
    Capture,
    SelfName,
    Local,
}

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub role: Role,
    /// Its declaration, or its first assignment.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum Binding<'p> {
    /// An index into [`Scope::variables`].
    Variable(usize),
    /// A top-level function: where it is named, and its tree if it parsed.
    Function(Span, Option<&'p Function>),
    Builtin(Builtin),
    /// A variable that nothing supplies.
    Unbound,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Builtin {
    Len,
    At,
    Range,
    Append,
    Concat,
    Put,
}

/// What a built-in does with an argument.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    Read,
    Take,
}

impl Builtin {
    pub const ALL: [Builtin; 6] =
        [Builtin::Len, Builtin::At, Builtin::Range, Builtin::Append, Builtin::Concat, Builtin::Put];

    pub fn name(self) -> &'static str {
        match self {
            Builtin::Len => "len",
            Builtin::At => "at",
            Builtin::Range => "range",
            Builtin::Append => "append",
            Builtin::Concat => "concat",
            Builtin::Put => "put",
        }
    }

    pub fn parameters(self) -> &'static [Access] {
        use Access::*;
        match self {
            Builtin::Len | Builtin::Range => &[Read],
            Builtin::At => &[Read, Read],
            Builtin::Append | Builtin::Concat => &[Take, Take],
            Builtin::Put => &[Take, Read, Take],
        }
    }
}

/// With more variables than this, the table outgrows the processor's cache.
const MOST_CACHED: usize = 4096;

fn hash(name: &str) -> u32 {
    FxBuildHasher.hash_one(name) as u32
}

/// Repeats the hash in both halves, since `HashTable` uses the high bits as well as the low ones.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[derive(Debug)]
pub struct Scope<'p> {
    program: &'p Program,
    /// The parameters come first, in their order.
    pub variables: Vec<Variable>,
    /// Each variable's hash and index. Entries are small, and the table grows without reading the text again.
    by_name: HashTable<(u32, u32)>,
    /// The variable that was last looked up.
    latest: AtomicUsize,
    /// Each declaration of a name that was already declared, with the earlier one.
    pub(crate) repeats: Vec<(Span, Span)>,
}

impl<'p> Scope<'p> {
    pub fn of(body: Body<'p>) -> Self {
        let mut scope = Scope {
            program: body.program,
            variables: Vec::with_capacity(8),
            by_name: HashTable::with_capacity(8),
            latest: AtomicUsize::new(0),
            repeats: Vec::new(),
        };
        if let Some(function) = body.function {
            function.parameters.iter().for_each(|each| scope.declare(each.name, Role::Parameter(each.ask)));
            function.captures.iter().for_each(|capture| scope.declare(capture.name, Role::Capture));
            if let Some(name) = function.name
                && function.is_closure
            {
                scope.declare(name, Role::SelfName);
            }
        } else {
            for statement in body.statements() {
                if let StmtKind::Supply(names) = &statement.kind {
                    names.iter().for_each(|&name| scope.declare(name, Role::Parameter(Ask::Own)));
                }
            }
        }
        walk_statements(body.statements(), &mut |statement| match &statement.kind {
            StmtKind::Assign(target, _) | StmtKind::Null(target) if target.fields.is_empty() => {
                scope.declare(target.root, Role::Local);
            }
            StmtKind::For(variable, _) => scope.declare(*variable, Role::Local),
            _ => {}
        });
        scope
    }

    fn declare(&mut self, span: Span, role: Role) {
        let name = self.program.text(span);
        match self.find(name).map(|index| self.variables[index].span) {
            None => {
                let entry = (hash(name), self.variables.len() as u32);
                self.by_name.insert_unique(widened(entry.0), entry, |&(hash, _)| widened(hash));
                self.variables.push(Variable { role, span });
            }
            Some(_) if role == Role::Local => {}
            Some(other) => self.repeats.push((span.max(other), span.min(other))),
        }
    }

    fn is_named(&self, index: usize, name: &str) -> bool {
        self.variables.get(index).is_some_and(|variable| self.program.text(variable.span) == name)
    }

    fn find(&self, name: &str) -> Option<usize> {
        let wanted = hash(name);
        let is_match = |&(hash, index): &(u32, u32)| hash == wanted && self.is_named(index as usize, name);
        self.by_name.find(widened(wanted), is_match).map(|&(_, index)| index as usize)
    }

    /// Code tends to name variables in the order that it first assigned them, so neighbours are tried first.
    fn find_among_many(&self, name: &str) -> Option<usize> {
        let latest = self.latest.load(Relaxed);
        let neighbour = [latest, latest + 1].into_iter().find(|&index| self.is_named(index, name));
        neighbour.or_else(|| self.find(name)).inspect(|&index| self.latest.store(index, Relaxed))
    }

    pub fn resolve(&self, identifier: Span) -> Binding<'p> {
        self.lookup(self.program.text(identifier))
    }

    pub fn lookup(&self, name: &str) -> Binding<'p> {
        let found = if self.variables.len() > MOST_CACHED { self.find_among_many(name) } else { self.find(name) };
        if let Some(index) = found {
            return Binding::Variable(index);
        }
        if let Some(statement) = self.program.function(name) {
            let tree = match &statement.kind {
                StmtKind::Function(function) => Some(&**function),
                _ => None,
            };
            return Binding::Function(statement.function_name().unwrap_or(statement.span), tree);
        }
        Builtin::ALL.into_iter().find(|builtin| builtin.name() == name).map_or(Binding::Unbound, Binding::Builtin)
    }
}
