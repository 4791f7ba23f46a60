//! What each identifier of a body stands for.
#![allow(missing_docs)]

use rustc_hash::FxHashMap;

use crate::syntax::{Ask, Function, Stmt, StmtKind, walk_statements};
use crate::{Program, Span};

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
        ["len", "at", "range", "append", "concat", "put"][self as usize]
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

#[derive(Debug)]
pub struct Scope<'p> {
    program: &'p Program,
    /// The parameters come first, in their order.
    pub variables: Vec<Variable>,
    by_name: FxHashMap<&'p str, usize>,
    /// Each declaration of a name that was already declared, with the earlier one.
    pub(crate) repeats: Vec<(Span, Span)>,
}

impl<'p> Scope<'p> {
    pub fn of(body: Body<'p>) -> Self {
        let mut scope = Scope {
            program: body.program,
            variables: Vec::with_capacity(8),
            by_name: FxHashMap::with_capacity_and_hasher(8, Default::default()),
            repeats: Vec::new(),
        };
        if let Some(function) = body.function {
            function.parameters.iter().for_each(|each| scope.declare(each.name, Role::Parameter(each.ask)));
            function.captures.iter().for_each(|capture| scope.declare(capture.name, Role::Capture));
            if let Some(name) = function.name.filter(|_| function.is_closure) {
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
        let index = *self.by_name.entry(self.program.text(span)).or_insert(self.variables.len());
        match self.variables.get(index) {
            None => self.variables.push(Variable { role, span }),
            Some(_) if role == Role::Local => {}
            Some(other) => self.repeats.push((span.max(other.span), span.min(other.span))),
        }
    }

    pub fn resolve(&self, identifier: Span) -> Binding<'p> {
        self.lookup(self.program.text(identifier))
    }

    pub fn lookup(&self, name: &str) -> Binding<'p> {
        if let Some(&index) = self.by_name.get(name) {
            return Binding::Variable(index);
        }
        if let Some(statement) = self.program.function(name) {
            let tree = match &statement.kind {
                StmtKind::Function(function) => Some(&**function),
                _ => None,
            };
            return Binding::Function(crate::program::function_name(statement).unwrap_or(statement.span), tree);
        }
        Builtin::ALL.into_iter().find(|builtin| builtin.name() == name).map_or(Binding::Unbound, Binding::Builtin)
    }
}
