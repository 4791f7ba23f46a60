//! The unit that is being made, and how values are kept in it.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use sysm_base::{Code, Diagnostic};
use sysm_k3_syntax::tree::{At, Declaration, Expr, Name};

use super::value::Value;
use crate::code::*;
use crate::files::error;
use crate::site::{Site, SiteKind};
use crate::types::{Context, Type, Types};

pub(super) type Attempt<T> = Result<T, Diagnostic>;

/// The most expressions that are lowered, each once for every call that inlines it.
pub const MAX_LOWERED: usize = 2_000_000;

/// A body that is still to be lowered.
pub(super) enum Job<'p> {
    /// A trigger, a sink, or a global function as one of its types.
    Function(FunctionId, &'p Declaration, Type),
    Initialiser(&'p Declaration),
}

#[derive(Clone)]
pub(super) struct Global {
    pub variable: Var,
    pub ty: Type,
}

#[derive(Clone)]
pub(super) struct Sink {
    /// It writes a row.
    pub function: FunctionId,
    pub ty: Type,
    /// A global, which is empty until the sink is open.
    pub path: Var,
}

pub(super) struct Builder<'p> {
    pub context: &'p Context<'p>,
    pub unit: Unit,
    pub sites: Vec<Site>,
    /// The statements so far of the innermost block.
    pub block: Block,
    /// What they are blamed on.
    pub at: At,
    pub jobs: Vec<Job<'p>>,
    pub globals: IndexMap<&'p str, Global, FxBuildHasher>,
    /// By name and type.
    pub functions: FxHashMap<&'p str, FxHashMap<String, FunctionId>>,
    pub instances: FxHashMap<(*const Expr, String), Rc<Types>>,
    pub sinks: Vec<Sink>,
    /// The statements that set the path of each sink, and empty its file.
    pub openings: Vec<Block>,
    /// The types of messages, each of which has a field of its own.
    pub messages: Vec<Type>,
    /// For each type of value that an indirection holds, the global list of them.
    pub cells: Vec<(Type, Var)>,
    /// The collections whose state is being made.
    pub making: Vec<Type>,
    pub lowered: usize,
    canonical: bool,
}

impl<'p> Builder<'p> {
    pub fn new(context: &'p Context<'p>, canonical: bool) -> Self {
        Builder {
            context,
            unit: Unit::default(),
            sites: Vec::new(),
            block: Block::new(),
            at: At::default(),
            jobs: Vec::new(),
            globals: IndexMap::default(),
            functions: FxHashMap::default(),
            instances: FxHashMap::default(),
            sinks: Vec::new(),
            openings: Vec::new(),
            messages: Vec::new(),
            cells: Vec::new(),
            making: Vec::new(),
            lowered: 0,
            canonical,
        }
    }

    pub fn unsupported<T>(&self, what: impl std::fmt::Display) -> Attempt<T> {
        Err(error(Code::Unsupported, self.at, format!("{what} isn't supported")))
    }

    pub fn push(&mut self, kind: StatementKind) {
        self.block.push(Statement { kind, at: self.at });
    }

    pub fn assign(&mut self, place: impl Into<Place>, value: impl Into<Term>) {
        self.push(StatementKind::Assign(Place { site: None, ..place.into() }, value.into()));
    }

    /// The statements that `build` adds, apart from the others.
    pub fn nested<T>(&mut self, build: impl FnOnce(&mut Self) -> Attempt<T>) -> Attempt<(Block, T)> {
        let (outer, at) = (std::mem::take(&mut self.block), self.at);
        let result = build(self);
        self.at = at;
        let inner = std::mem::replace(&mut self.block, outer);
        result.map(|result| (inner, result))
    }

    pub fn branch(
        &mut self,
        condition: Term,
        then: impl FnOnce(&mut Self) -> Attempt<()>,
        otherwise: impl FnOnce(&mut Self) -> Attempt<()>,
    ) -> Attempt<()> {
        let (then, otherwise) = (self.nested(then)?.0, self.nested(otherwise)?.0);
        self.push(StatementKind::If(condition, then, otherwise));
        Ok(())
    }

    pub fn when(&mut self, condition: Term, then: impl FnOnce(&mut Self) -> Attempt<()>) -> Attempt<()> {
        self.branch(condition, then, |_| Ok(()))
    }

    pub fn repeat(&mut self, list: Term, ty: &Type, body: impl FnOnce(&mut Self, Var) -> Attempt<()>) -> Attempt<()> {
        let element = self.temporary(ty);
        let (body, ()) = self.nested(|this| body(this, element))?;
        self.push(StatementKind::For(element, list, body));
        Ok(())
    }

    pub fn operator<const N: usize>(&self, operator: &'static str, operands: [Term; N]) -> Term {
        Term::Operator(operator, operands.into(), self.at)
    }

    pub fn builtin<const N: usize>(&self, name: &str, operands: [Term; N]) -> Term {
        Term::Builtin(name.into(), operands.into(), self.at)
    }

    /// Calls a service, or a function of the driver.
    pub fn serve<const N: usize>(&mut self, name: &str, operands: [Term; N]) -> Var {
        self.store(self.builtin(name, operands), &Type::unit())
    }

    pub fn variable(&mut self, name: &str, role: Role, ty: &Type) -> Var {
        self.unit.variables.push(Variable {
            name: name.into(),
            role,
            is_heavy: ty.is_heavy(),
            is_scalar: ty.is_scalar(),
        });
        self.unit.variables.len() - 1
    }

    pub fn temporary(&mut self, ty: &Type) -> Var {
        self.variable("t", Role::Temporary, ty)
    }

    pub fn store(&mut self, term: Term, ty: &Type) -> Var {
        let variable = self.temporary(ty);
        self.push(StatementKind::Let(variable, term));
        variable
    }

    /// Where `term` lies, or else a variable that holds it.
    pub fn as_place(&mut self, term: Term, ty: &Type) -> Place {
        if let Term::Place(place) = term { place } else { self.store(term, ty).into() }
    }

    /// Evaluates it now, so that later statements don't affect it.
    pub fn pin(&mut self, value: Value<'p>) -> Value<'p> {
        match value {
            Value::Data(Term::Literal(_), _) | Value::Function(..) => value,
            Value::Data(term, ty) => Value::of(self.store(term, &ty), &ty),
            Value::Parts(parts, ty) => Value::Parts(parts.into_iter().map(|part| self.pin(part)).collect(), ty),
        }
    }

    /// A constant or a variable, for a term that is to be used several times.
    pub fn atom(&mut self, term: Term, ty: &Type) -> Term {
        if let Term::Literal(_) = term { term } else { self.store(term, ty).into() }
    }

    /// Gives `name` a value of its own. That becomes a reference later, if it can.
    pub fn bind(&mut self, name: &Name, value: Value<'p>, is_mutable: bool) -> Attempt<Value<'p>> {
        let ty = value.ty().clone();
        let term = match value {
            Value::Data(Term::Literal(_), _) | Value::Function(..) if !is_mutable => return Ok(value),
            Value::Parts(parts, _) if !is_mutable && parts.iter().any(Value::is_better_apart) => {
                let bind = |(part, about): (Value<'p>, &crate::types::Part)| self.bind(name, part, about.is_mutable);
                return Ok(Value::Parts(parts.into_iter().zip(ty.parts()).map(bind).collect::<Attempt<_>>()?, ty));
            }
            value => self.term(value, &ty)?,
        };
        let variable = self.local(name, &ty, is_mutable);
        self.push(StatementKind::Let(variable, term));
        Ok(Value::of(variable, &ty))
    }

    pub fn local(&mut self, name: &Name, ty: &Type, is_mutable: bool) -> Var {
        let is_shipped = self.context.declarations.is_shipped(name.at);
        self.variable(
            &name.text,
            if is_shipped && !is_mutable { Role::Temporary } else { Role::Local { is_mutable } },
            ty,
        )
    }

    /// Makes a site of the program's code at `at`, which hands over `value`.
    pub fn mark(&mut self, mut value: Value<'p>, kind: SiteKind, at: At, is_named: bool) -> Value<'p> {
        if self.context.declarations.is_shipped(at) || matches!(value, Value::Function(..)) || value.ty().is_unit() {
            return value;
        }
        let is_temporary = !self.tag(&mut value, self.sites.len(), is_named);
        self.sites.push(Site { kind, at, is_temporary, is_scalar: value.ty().is_scalar() });
        value
    }

    /// Says whether anything else holds the value, or a part of it.
    fn tag(&self, value: &mut Value<'p>, site: usize, is_named: bool) -> bool {
        match value {
            Value::Data(Term::Place(place), _)
                if is_named || place.is_element() || self.unit.variables[place.root].role.is_global() =>
            {
                place.site = Some(site);
                true
            }
            // A temporary needs no canonical copy, but what follows may still copy it.
            Value::Data(Term::Place(place), _) if !self.canonical => {
                place.site.get_or_insert(site);
                false
            }
            Value::Parts(parts, _) if is_named => {
                parts.iter_mut().fold(false, |any, part| self.tag(part, site, true) | any)
            }
            _ => false,
        }
    }
}
