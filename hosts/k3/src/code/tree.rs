//! Functions, statements, terms and places.

use std::sync::Arc;

use sysm_k3_syntax::tree::At;

use crate::site::SiteId;

/// An index into [`Unit::variables`].
pub(crate) type Var = usize;
/// An index into [`Unit::functions`].
pub(crate) type FunctionId = usize;

#[derive(Default)]
pub(crate) struct Unit {
    pub variables: Vec<Variable>,
    pub functions: Vec<Function>,
}

pub(crate) struct Variable {
    pub name: String,
    pub role: Role,
    /// Whether a copy of its value can take any amount of time.
    pub is_heavy: bool,
    pub is_scalar: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    Temporary,
    /// The program names it.
    Local {
        is_mutable: bool,
    },
    Global,
    /// A global that the peers of one host share.
    Pinned,
}

#[derive(Default)]
pub(crate) struct Function {
    pub name: String,
    pub parameters: Vec<Var>,
    pub body: Block,
    /// It holds the result at the end of the body.
    pub result: Var,
    pub globals: Globals,
    pub at: Option<At>,
}

/// How a function reaches globals.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Globals {
    /// It is given those that it uses, and gives back those that it changes.
    #[default]
    Passed,
    /// Likewise, but as all closures together do, since a call doesn't know which it has.
    Closure,
    /// They are its own variables.
    Own,
    /// They are the fields of its first parameter.
    Fields,
}

pub(crate) type Block = Vec<Statement>;

pub(crate) struct Statement {
    pub kind: StatementKind,
    pub at: At,
}

pub(crate) enum StatementKind {
    /// The first mention of a variable, which only the rest of the block uses.
    Let(Var, Term),
    Assign(Place, Term),
    Call(Var, Callee, Vec<Term>),
    If(Term, Block, Block),
    For(Var, Term, Block),
    /// Repeats until a `Break`.
    Loop(Block),
    Break,
    /// The variable starts as the place, and is put back once the block has changed it. The term is a value of the same
    /// type that costs nothing.
    Borrow(Var, Place, Option<Term>, Block),
}

#[derive(Clone)]
pub(crate) enum Callee {
    Function(FunctionId),
    /// The closure at a place that isn't an element.
    Held(Place),
}

/// An expression that has no effect but a fault.
#[derive(Clone)]
pub(crate) enum Term {
    Literal(Arc<str>),
    Place(Place),
    /// A prefix or an infix one.
    Operator(&'static str, Vec<Term>, At),
    /// A call of a built-in or a function of the driver. One with an effect is always the whole value of a `Let`.
    Builtin(Arc<str>, Vec<Term>, At),
    Record(Vec<(Arc<str>, Term)>),
    List(Vec<Term>),
    /// With the variables that it captures.
    Closure(FunctionId, Vec<Var>),
}

#[derive(Clone)]
pub(crate) struct Place {
    pub root: Var,
    pub steps: Vec<Step>,
    /// The site whose value this is.
    pub site: Option<SiteId>,
    /// Whether it is known to be a scalar, though its variable may not be.
    pub is_scalar: bool,
}

#[derive(Clone)]
pub(crate) enum Step {
    Field(Arc<str>),
    /// An element that is known to exist, unless it is assigned.
    Index(Term),
}

impl Unit {
    /// One that no other variable has.
    pub fn name(&self, variable: Var) -> String {
        format!("{}_{variable}", self.variables[variable].name)
    }
}

impl Role {
    pub fn is_global(self) -> bool {
        matches!(self, Role::Global | Role::Pinned)
    }
}

impl From<Var> for Place {
    fn from(root: Var) -> Place {
        Place { root, steps: Vec::new(), site: None, is_scalar: false }
    }
}

impl From<Place> for Term {
    fn from(place: Place) -> Term {
        Term::Place(place)
    }
}

impl From<Var> for Term {
    fn from(variable: Var) -> Term {
        Term::Place(variable.into())
    }
}

impl Place {
    pub fn field(&self, name: &str) -> Place {
        self.then(Step::Field(name.into()))
    }

    pub fn index(&self, index: Term) -> Place {
        self.then(Step::Index(index))
    }

    fn then(&self, step: Step) -> Place {
        Place { steps: self.steps.iter().cloned().chain([step]).collect(), ..*self }
    }

    pub fn is_element(&self) -> bool {
        self.steps.iter().any(|step| matches!(step, Step::Index(_)))
    }

    /// Whether one may contain the other, whatever their indices are.
    pub fn overlaps(&self, other: &Place) -> bool {
        let differ = |steps: (&Step, &Step)| matches!(steps, (Step::Field(one), Step::Field(other)) if one != other);
        self.root == other.root && !self.steps.iter().zip(&other.steps).any(differ)
    }

    /// Visits it, and the places in its indices.
    pub fn places(&self, visit: &mut impl FnMut(&Place)) {
        visit(self);
        self.indices(visit);
    }

    pub fn indices(&self, visit: &mut impl FnMut(&Place)) {
        for step in &self.steps {
            if let Step::Index(index) = step {
                index.places(visit);
            }
        }
    }

    /// Visits the places in its indices, and then it.
    fn places_mut(&mut self, visit: &mut impl FnMut(&mut Place)) {
        for step in &mut self.steps {
            if let Step::Index(index) = step {
                index.places_mut(visit);
            }
        }
        visit(self);
    }
}

impl Term {
    pub fn literal(value: impl ToString) -> Term {
        Term::Literal(value.to_string().into())
    }

    pub fn string(text: &str) -> Term {
        Term::literal(serde_json::Value::from(text))
    }

    pub fn unit() -> Term {
        Term::literal("{}")
    }

    pub fn record<'n>(fields: impl IntoIterator<Item = (&'n str, Term)>) -> Term {
        Term::Record(fields.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    pub fn is(&self, literal: &str) -> bool {
        matches!(self, Term::Literal(text) if &**text == literal)
    }

    pub fn places(&self, visit: &mut impl FnMut(&Place)) {
        match self {
            Term::Literal(_) => {}
            Term::Place(place) => place.places(visit),
            Term::Operator(_, parts, _) | Term::Builtin(_, parts, _) | Term::List(parts) => {
                parts.iter().for_each(|part| part.places(visit));
            }
            Term::Record(fields) => fields.iter().for_each(|(_, value)| value.places(visit)),
            Term::Closure(_, captures) => captures.iter().for_each(|&capture| visit(&capture.into())),
        }
    }

    /// Captures aren't among them.
    fn places_mut(&mut self, visit: &mut impl FnMut(&mut Place)) {
        match self {
            Term::Literal(_) | Term::Closure(..) => {}
            Term::Place(place) => place.places_mut(visit),
            Term::Operator(_, parts, _) | Term::Builtin(_, parts, _) | Term::List(parts) => {
                parts.iter_mut().for_each(|part| part.places_mut(visit));
            }
            Term::Record(fields) => fields.iter_mut().for_each(|(_, value)| value.places_mut(visit)),
        }
    }
}

pub(crate) fn walk<'b>(block: &'b [Statement], visit: &mut impl FnMut(&'b Statement)) {
    for statement in block {
        visit(statement);
        match &statement.kind {
            StatementKind::If(_, then, otherwise) => [then, otherwise].into_iter().for_each(|block| walk(block, visit)),
            StatementKind::For(.., body) | StatementKind::Loop(body) | StatementKind::Borrow(.., body) => {
                walk(body, visit)
            }
            _ => {}
        }
    }
}

impl StatementKind {
    pub fn at(self, at: At) -> Statement {
        Statement { kind: self, at }
    }
}

impl Statement {
    pub fn blocks_mut(&mut self) -> Vec<&mut Block> {
        match &mut self.kind {
            StatementKind::If(_, then, otherwise) => vec![then, otherwise],
            StatementKind::For(.., body) | StatementKind::Loop(body) | StatementKind::Borrow(.., body) => vec![body],
            _ => Vec::new(),
        }
    }

    pub fn terms(&self) -> &[Term] {
        use StatementKind::*;
        match &self.kind {
            Let(_, term) | Assign(_, term) | If(term, ..) | For(_, term, _) => std::slice::from_ref(term),
            Call(.., arguments) => arguments,
            Loop(_) | Break | Borrow(..) => &[],
        }
    }

    /// Visits what it reads, apart from its blocks and from the globals that it passes.
    pub fn reads(&self, visit: &mut impl FnMut(&Place)) {
        self.terms().iter().for_each(|term| term.places(visit));
        match &self.kind {
            StatementKind::Assign(place, _) => place.indices(visit),
            StatementKind::Borrow(_, place, ..) => place.places(visit),
            StatementKind::Call(_, Callee::Held(closure), _) => visit(closure),
            _ => {}
        }
    }

    /// Likewise, what it changes after that has been given its first value.
    pub fn written(&self) -> Option<&Place> {
        if let StatementKind::Assign(place, _) | StatementKind::Borrow(_, place, ..) = &self.kind {
            Some(place)
        } else {
            None
        }
    }

    /// Visits every place at any depth, but for captures.
    pub fn places_mut(&mut self, visit: &mut impl FnMut(&mut Place)) {
        use StatementKind::*;
        match &mut self.kind {
            Let(_, term) | If(term, ..) | For(_, term, _) => term.places_mut(visit),
            Assign(place, term) => {
                place.places_mut(visit);
                term.places_mut(visit);
            }
            Call(_, callee, arguments) => {
                arguments.iter_mut().for_each(|argument| argument.places_mut(visit));
                if let Callee::Held(closure) = callee {
                    visit(closure);
                }
            }
            Borrow(_, place, ..) => place.places_mut(visit),
            Loop(_) | Break => {}
        }
        self.blocks_mut().into_iter().flatten().for_each(|statement| statement.places_mut(visit));
    }
}
