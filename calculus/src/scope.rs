//! What each identifier of a body stands for.

use std::cell::Cell;
use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use sysm_base::Span;

use crate::builtin::Builtin;
use crate::program::{Body, Program};
use crate::syntax::{Ask, StmtKind, walk_statements};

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
pub enum Binding {
    /// An index into [`Scope::variables`].
    Variable(usize),
    /// A top-level function, even one that didn't parse.
    Function {
        name: Span,
        whole: Span,
    },
    Builtin(Builtin),
    /// A variable that nothing supplies. In a call, it may yet name a built-in.
    Unbound,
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
    /// The parameters, the captures, the self name and the locals, in that order.
    pub variables: Vec<Variable>,
    /// Each variable's hash and index. Entries are small, and the table grows without reading the text again.
    by_name: HashTable<(u32, u32)>,
    /// The variable that was last looked up.
    latest: Cell<usize>,
    /// Each declaration of a name that was already declared, with the earlier one.
    pub(crate) repeats: Vec<(Span, Span)>,
}

impl<'p> Scope<'p> {
    pub fn of(body: Body<'p>) -> Self {
        let mut scope = Scope {
            program: body.program,
            variables: Vec::with_capacity(8),
            by_name: HashTable::with_capacity(8),
            latest: Cell::new(0),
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
        let text = self.program.source().text().as_bytes();
        self.variables.get(index).is_some_and(|variable| text[variable.span.range()] == *name.as_bytes())
    }

    fn find(&self, name: &str) -> Option<usize> {
        let wanted = hash(name);
        let is_match = |&(hash, index): &(u32, u32)| hash == wanted && self.is_named(index as usize, name);
        self.by_name.find(widened(wanted), is_match).map(|&(_, index)| index as usize)
    }

    /// Code tends to name variables in the order that it first assigned them, so neighbours are tried first.
    fn find_among_many(&self, name: &str) -> Option<usize> {
        let latest = self.latest.get();
        let neighbour = [latest, latest + 1].into_iter().find(|&index| self.is_named(index, name));
        neighbour.or_else(|| self.find(name)).inspect(|&index| self.latest.set(index))
    }

    pub fn resolve(&self, identifier: Span) -> Binding {
        self.lookup(self.program.text(identifier))
    }

    pub fn lookup(&self, name: &str) -> Binding {
        let found = if self.variables.len() > MOST_CACHED { self.find_among_many(name) } else { self.find(name) };
        if let Some(index) = found {
            return Binding::Variable(index);
        }
        if let Some(statement) = self.program.function(name) {
            return Binding::Function {
                name: statement.function_name().unwrap_or(statement.span),
                whole: statement.span,
            };
        }
        Builtin::named(name).filter(|builtin| builtin.owns_its_name()).map_or(Binding::Unbound, Binding::Builtin)
    }
}
