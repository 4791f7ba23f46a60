//! Values as System M holds them.
//!
//! | K3 | System M |
//! |---|---|
//! | tuple | a record with the fields `_0`, `_1`, … |
//! | option | `{some = false}` or `{some = true, value = …}` |
//! | address | the integer `host * 65536 + port` |
//! | trigger | the number of its function |
//! | indirection | an index into a list of the peer's |
//! | collection | a list or a dict; with members that are state, a record of those and its `items` |

use std::collections::BTreeSet;

use sysm_k3_syntax::tree::At;

use super::builder::{Attempt, Builder};
use super::value::Value;
use crate::code::*;
use crate::types::{Part, Type};

impl<'p> Builder<'p> {
    /// `value` as a `wanted`, to which its type flows.
    pub fn term(&mut self, value: Value<'p>, wanted: &Type) -> Attempt<Term> {
        let wanted = if *wanted == Type::Unknown { &value.ty().clone() } else { wanted };
        match self.convert(value, wanted)? {
            Value::Data(term, _) => Ok(term),
            Value::Parts(parts, _) if parts.is_empty() => Ok(Term::unit()),
            Value::Parts(parts, ty) => {
                let terms = self.in_order(parts.into_iter().zip(ty.parts()), |this, (value, part)| {
                    Ok(Value::Data(this.term(value, &part.ty)?, part.ty.clone()))
                })?;
                let field = |(part, value): (&Part, Value)| {
                    if let Value::Data(term, _) = value { Some((part.name.clone(), term)) } else { None }
                };
                Ok(Term::Record(ty.parts().iter().zip(terms).filter_map(field).collect()))
            }
            Value::Function(function, _) if function.changes_arguments() => self.unsupported("storing a loader"),
            function => {
                let function = self.isolate(function)?;
                self.closure(wanted, |this, argument| this.apply(function, argument, wanted.signature().1))
            }
        }
    }

    /// Lowers each operand in turn. One that is followed by statements is evaluated before them.
    pub fn in_order<T>(
        &mut self,
        operands: impl IntoIterator<Item = T>,
        mut lower: impl FnMut(&mut Self, T) -> Attempt<Value<'p>>,
    ) -> Attempt<Vec<Value<'p>>> {
        let lowered = operands.into_iter().map(|operand| self.nested(|this| lower(this, operand)));
        let lowered: Vec<_> = lowered.collect::<Attempt<_>>()?;
        let last_block = lowered.iter().rposition(|(block, _)| !block.is_empty()).unwrap_or(0);
        let settle = |(index, (block, value)): (usize, (Block, _))| {
            self.block.extend(block);
            if index < last_block { self.pin(value) } else { value }
        };
        Ok(lowered.into_iter().enumerate().map(settle).collect())
    }

    /// A function that is still syntax converts as it is applied.
    pub fn convert(&mut self, value: Value<'p>, wanted: &Type) -> Attempt<Value<'p>> {
        let ty = value.ty().clone();
        let term = match value {
            Value::Function(..) => return Ok(value),
            _ if ty.is_same(wanted) || *wanted == Type::Unknown => return Ok(value),
            _ if ty == Type::Unknown => {
                self.pin(value);
                self.zero(wanted)?
            }
            Value::Data(Term::Literal(digits), Type::Int) if digits.len() < 16 => Term::literal(format!("{digits}.0")),
            Value::Data(term, Type::Int) => self.builtin("real", [term]),
            Value::Data(term, Type::Option(content)) => {
                let (source, result) = (self.as_place(term, &ty), self.temporary(wanted));
                let some = |this: &mut Self| {
                    let content = this.term(Value::of(source.field("value"), &content.ty), wanted.content())?;
                    this.assign(result, some(content));
                    Ok(())
                };
                self.branch(source.field("some").into(), some, |this| Ok(this.assign(result, none())))?;
                result.into()
            }
            Value::Data(term, Type::Collection(..)) => self.recollect(term, &ty, wanted)?,
            Value::Data(_, Type::Function(..)) => {
                let function = self.pin(value);
                self.closure(wanted, |this, argument| this.apply(function, argument, wanted.signature().1))?
            }
            Value::Data(term, Type::Indirection(_) | Type::Trigger(_)) => term,
            _ => {
                let whole = self.pin(value);
                let parts = self.in_order(wanted.parts(), |this, part| {
                    let value = this.part(whole.clone(), &part.name);
                    this.convert(value, &part.ty)
                })?;
                return Ok(Value::Parts(parts, wanted.clone()));
            }
        };
        Ok(Value::of(term, wanted))
    }

    /// A field of a record or a tuple.
    pub fn part(&mut self, owner: Value<'p>, name: &str) -> Value<'p> {
        let ty = owner.ty().clone();
        match (owner, ty.parts().iter().position(|part| &*part.name == name)) {
            (Value::Parts(mut parts, _), Some(index)) => parts.swap_remove(index),
            (Value::Data(term, _), Some(index)) => {
                Value::of(self.as_place(term, &ty).field(name), &ty.parts()[index].ty)
            }
            _ => Value::of(Term::unit(), &Type::Unknown),
        }
    }

    /// The value of a global that has no initialiser.
    pub fn default(&mut self, ty: &Type) -> Attempt<Term> {
        match ty {
            Type::Collection(..) => self.empty(ty),
            _ if ty.parts().is_empty() => self.zero(ty),
            _ => {
                let parts = ty.parts().iter().map(|part| Ok((part.name.clone(), self.default(&part.ty)?)));
                Ok(Term::Record(parts.collect::<Attempt<_>>()?))
            }
        }
    }

    /// Likewise, but the state of its collections isn't initialised, so none of the program's code runs.
    pub fn zero(&mut self, ty: &Type) -> Attempt<Term> {
        Ok(match ty {
            Type::Bool => Term::literal(false),
            Type::Int | Type::Address => Term::literal(0),
            Type::Real => Term::literal("0.0"),
            Type::String => Term::string(""),
            Type::Option(_) => none(),
            Type::Indirection(_) | Type::Trigger(_) => Term::literal(-1),
            Type::Collection(..) => self.bare(ty, Self::zero)?,
            Type::Function(_, result) => {
                self.closure(ty, |this, _| this.fail(Term::string("this function has no value"), result))?
            }
            _ if ty.is_unit() => Term::unit(),
            _ => {
                let parts = ty.parts().iter().map(|part| Ok((part.name.clone(), self.zero(&part.ty)?)));
                Term::Record(parts.collect::<Attempt<_>>()?)
            }
        })
    }

    pub fn fail(&mut self, message: Term, ty: &Type) -> Attempt<Value<'p>> {
        self.serve("fail", [message]);
        Ok(Value::of(self.zero(ty)?, ty))
    }

    pub fn fail_if(&mut self, condition: Term, message: &str) -> Attempt<()> {
        self.when(condition, |this| Ok(_ = this.serve("fail", [Term::string(message)])))
    }

    /// A closure of System M, which has copies of the variables that it uses.
    fn closure(&mut self, ty: &Type, body: impl FnOnce(&mut Self, Value<'p>) -> Attempt<Value<'p>>) -> Attempt<Term> {
        let (takes, gives) = ty.signature();
        let parameter = self.temporary(takes);
        let result = self.temporary(gives);
        let (body, ()) = self.nested(|this| {
            let value = body(this, Value::of(parameter, takes))?;
            let term = this.term(value, gives)?;
            Ok(this.assign(result, term))
        })?;
        let (mut captures, mut shared) = (BTreeSet::new(), None);
        let is_outer = |place: &Place| place.root < parameter && !self.unit.variables[place.root].role.is_global();
        walk(&body, &mut |statement| {
            statement.reads(&mut |place| captures.extend(is_outer(place).then_some(place.root)));
            shared = shared.or(statement.written().filter(|place| is_outer(place)).map(|place| place.root));
        });
        let is_mutable = |&&capture: &&Var| self.unit.variables[capture].role == Role::Local { is_mutable: true };
        if let Some(variable) = shared.or(captures.iter().find(is_mutable).copied()) {
            let name = &self.unit.variables[variable].name;
            return self.unsupported(format!("storing a function that shares the variable `{name}`"));
        }
        let at: Option<At> = Some(self.at);
        let function = Function {
            parameters: vec![parameter],
            body,
            result,
            globals: Globals::Closure,
            at,
            ..Function::default()
        };
        self.unit.functions.push(function);
        Ok(self.store(Term::Closure(self.unit.functions.len() - 1, captures.into_iter().collect()), ty).into())
    }

    /// What an indirection points to.
    pub fn cell(&mut self, indirection: Term, content: &Type) -> Attempt<Place> {
        let index = self.atom(indirection, &Type::Int);
        self.fail_if(self.operator("<", [index.clone(), Term::literal(0)]), "this indirection has no value")?;
        Ok(Place::from(self.cells(content)).index(index))
    }

    /// The list that the indirections to a `content` point into.
    pub fn cells(&mut self, content: &Type) -> Var {
        if let Some(&(_, cells)) = self.cells.iter().find(|(each, _)| each.is_same(content)) {
            return cells;
        }
        let cells = self.variable("cells", Role::Global, content);
        self.cells.push((content.clone(), cells));
        cells
    }
}

pub(super) fn none() -> Term {
    Term::record([("some", Term::literal(false))])
}

pub(super) fn some(value: Term) -> Term {
    Term::record([("some", Term::literal(true)), ("value", value)])
}
