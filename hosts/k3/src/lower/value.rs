//! What an expression is while it is lowered. A function stays a piece of syntax until it is applied or stored, so it can
//! use and assign the variables around it.

use std::rc::Rc;
use std::sync::Arc;

use sysm_k3_syntax::tree::{At, Expr};

use crate::code::{Place, Term};
use crate::types::{Member, Type, Types};

#[derive(Clone)]
pub(super) enum Value<'p> {
    Data(Term, Type),
    /// A record or a tuple whose parts are still apart, in the order of the type's.
    Parts(Vec<Value<'p>>, Type),
    Function(Rc<Function<'p>>, Type),
}

#[derive(Clone)]
pub(super) struct Function<'p> {
    pub kind: FunctionKind<'p>,
    /// Those that it has been given so far.
    pub arguments: Vec<Value<'p>>,
    pub arity: usize,
    /// Whether it was written as an argument, and so uses the variables around it whatever names it gets.
    pub is_argument: bool,
    /// Where it is named.
    pub at: At,
}

#[derive(Clone)]
pub(super) enum FunctionKind<'p> {
    Lambda(&'p Expr, Scope<'p>),
    /// A global that has become a function of System M, with its type there.
    Compiled(crate::code::FunctionId, Type),
    /// A global of the library that has no body.
    Primitive(&'p str),
    /// A member of the library that has none, and its collection.
    Storage(&'p Member, Place, Type),
    /// With its name and its declared type.
    Loader(&'p str, Type),
}

/// What an expression can see.
#[derive(Clone)]
pub(super) struct Scope<'p> {
    pub types: Rc<Types>,
    pub locals: Option<Rc<Local<'p>>>,
    /// `self`, within a member.
    pub receiver: Option<(Place, Type)>,
    /// Within the library, the program's call of it.
    pub caller: Option<At>,
    /// Whether parameters stand for their arguments, where those lie.
    pub is_in_place: bool,
    /// How many functions lie around it.
    pub depth: usize,
    /// Whether it is a function that is the whole body of another.
    pub is_curried: bool,
    /// The bodies that have been inlined to get here, each with its type.
    pub inlined: Vec<(*const Expr, Type)>,
}

pub(super) struct Local<'p> {
    pub name: Arc<str>,
    pub value: Value<'p>,
    pub is_mutable: bool,
    pub depth: usize,
    pub outer: Option<Rc<Local<'p>>>,
}

impl<'p> Value<'p> {
    pub fn unit() -> Self {
        Value::Data(Term::unit(), Type::unit())
    }

    pub fn of(term: impl Into<Term>, ty: &Type) -> Self {
        let mut term = term.into();
        if let Term::Place(place) = &mut term {
            place.is_scalar = ty.is_scalar();
        }
        Value::Data(term, ty.clone())
    }

    pub fn function(kind: FunctionKind<'p>, arity: usize, ty: Type, at: At) -> Self {
        Value::Function(Rc::new(Function { kind, arguments: Vec::new(), arity, is_argument: false, at }), ty)
    }

    pub fn ty(&self) -> &Type {
        let (Value::Data(_, ty) | Value::Parts(_, ty) | Value::Function(_, ty)) = self;
        ty
    }

    /// Whether putting it together would cost a copy that its parts can do without.
    pub fn is_better_apart(&self) -> bool {
        match self {
            Value::Data(Term::Place(place), ty) => ty.is_heavy() || place.is_element(),
            Value::Data(_, ty) => ty.is_heavy(),
            Value::Parts(parts, _) => parts.iter().any(Value::is_better_apart),
            Value::Function(..) => true,
        }
    }
}

impl Function<'_> {
    pub fn changes_arguments(&self) -> bool {
        match &self.kind {
            FunctionKind::Lambda(_, scope) => scope.is_in_place,
            kind => matches!(kind, FunctionKind::Loader(..)),
        }
    }
}

impl<'p> Scope<'p> {
    pub fn new(types: Rc<Types>) -> Self {
        Scope {
            types,
            locals: None,
            receiver: None,
            caller: None,
            is_in_place: false,
            depth: 0,
            is_curried: false,
            inlined: Vec::new(),
        }
    }

    pub fn with(&self, name: &Arc<str>, value: Value<'p>, is_mutable: bool) -> Self {
        let local = Local { name: name.clone(), value, is_mutable, depth: self.depth, outer: self.locals.clone() };
        Scope { locals: Some(Rc::new(local)), ..self.clone() }
    }

    pub fn local(&self, name: &str) -> Option<&Local<'p>> {
        std::iter::successors(self.locals.as_deref(), |local| local.outer.as_deref()).find(|local| &*local.name == name)
    }

    /// What to blame for something at `own`.
    pub fn blame(&self, own: At) -> At {
        self.caller.unwrap_or(own)
    }
}
