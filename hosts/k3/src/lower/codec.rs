//! Values as lists of strings, which is how settings arrive and how messages pass between processes.

use super::builder::{Attempt, Builder};
use super::convert::{none, some};
use super::value::Value;
use crate::code::*;
use crate::types::{Part, Type};

/// Strings that are being read.
#[derive(Clone, Copy)]
pub(super) struct Reader {
    pub texts: Var,
    pub position: Var,
    /// Whether they came from `encode`, and so have the state of each collection.
    pub has_state: bool,
}

/// How the reader of settings is told of a type. It has nothing for one that can't be set.
pub(super) fn schema(ty: &Type) -> Option<String> {
    let all =
        |each: fn(&Part) -> Option<String>| Some(ty.parts().iter().map(each).collect::<Option<Vec<_>>>()?.join(","));
    Some(match ty {
        Type::Bool => "b".into(),
        Type::Int => "i".into(),
        Type::Real => "r".into(),
        Type::String => "s".into(),
        Type::Address => "a".into(),
        Type::Option(_) => format!("?{}", schema(ty.content())?),
        Type::Collection(..) => format!("[{}]", schema(ty.content())?),
        Type::Tuple(_) => format!("({})", all(|part| schema(&part.ty))?),
        Type::Record(_) => format!("{{{}}}", all(|part| Some(format!("{}:{}", part.name, schema(&part.ty)?)))?),
        _ => return None,
    })
}

impl<'p> Builder<'p> {
    pub fn reader(&mut self, texts: Var, has_state: bool) -> Reader {
        Reader { texts, position: self.store(Term::literal(0), &Type::Int), has_state }
    }

    fn next_text(&mut self, reader: Reader) -> Term {
        let text = self.store(Place::from(reader.texts).index(reader.position.into()).into(), &Type::String);
        self.assign(reader.position, self.operator("+", [reader.position.into(), Term::literal(1)]));
        text.into()
    }

    /// Its term stays the same whatever is read next.
    pub fn decode(&mut self, reader: Reader, ty: &Type) -> Attempt<Term> {
        Ok(match ty {
            Type::String => self.next_text(reader),
            Type::Bool | Type::Real | Type::Int | Type::Address | Type::Trigger(_) => {
                let text = self.next_text(reader);
                match ty {
                    Type::Bool => self.operator("==", [text, Term::string("1")]),
                    _ => self.builtin(if *ty == Type::Real { "real" } else { "int" }, [text]),
                }
            }
            Type::Option(content) => {
                let is_some = self.decode(reader, &Type::Bool)?;
                let some = |this: &mut Self| Ok(Value::of(some(this.decode(reader, &content.ty)?), ty));
                let option = self.choose(is_some, ty, some, |_| Ok(Value::of(none(), ty)))?;
                self.term(option, ty)?
            }
            Type::Collection(content, _) => {
                let count = self.decode(reader, &Type::Int)?;
                let first = if reader.has_state { self.zero(ty) } else { self.empty(ty) }?;
                let collection = Place::from(self.store(first, ty));
                if self.has_state(ty) {
                    self.assign(self.items(&collection, ty), self.no_items(ty)?);
                }
                self.repeat(self.builtin("range", [count]), &Type::Int, |this, _| {
                    let element = Value::of(this.decode(reader, content)?, content);
                    let has_body = this.context.members(ty)?.all.get("insert").is_some_and(|it| it.body.is_some());
                    if has_body && !reader.has_state {
                        this.insert(&collection, ty, element)
                    } else {
                        this.add(&collection, ty, element)
                    }
                })?;
                for member in self.context.members(ty)?.state().filter(|_| reader.has_state) {
                    let state = self.decode(reader, &self.state_type(member, ty))?;
                    self.assign(collection.field(&member.name.text), state);
                }
                collection.into()
            }
            _ if ty.is_unit() => Term::unit(),
            _ => {
                let parts = ty.parts().iter().map(|part| Ok((part.name.clone(), self.decode(reader, &part.ty)?)));
                Term::Record(parts.collect::<Attempt<_>>()?)
            }
        })
    }

    /// Appends to `texts`.
    pub fn encode(&mut self, texts: Var, place: &Place, ty: &Type) -> Attempt<()> {
        let add = |this: &mut Self, text: Term| Ok(this.assign(texts, this.builtin("append", [texts.into(), text])));
        match ty {
            Type::Bool => {
                self.branch(place.clone().into(), |it| add(it, Term::string("1")), |it| add(it, Term::string("0")))
            }
            Type::Int | Type::Real | Type::String | Type::Address | Type::Trigger(_) => {
                add(self, self.builtin("text", [place.clone().into()]))
            }
            Type::Option(content) => {
                self.encode(texts, &place.field("some"), &Type::Bool)?;
                self.when(place.field("some").into(), |this| this.encode(texts, &place.field("value"), &content.ty))
            }
            Type::Collection(content, _) => {
                add(self, self.builtin("text", [self.builtin("len", [self.items(place, ty).into()])]))?;
                self.each(place, ty, |this, element| {
                    let element = this.term(element, content)?;
                    let element = this.as_place(element, content);
                    this.encode(texts, &element, content)
                })?;
                let mut state = self.context.members(ty)?.state();
                state.try_for_each(|member| {
                    self.encode(texts, &place.field(&member.name.text), &self.state_type(member, ty))
                })
            }
            _ => ty.parts().iter().try_for_each(|part| self.encode(texts, &place.field(&part.name), &part.ty)),
        }
    }

    /// Whether a value means the same to another peer.
    pub fn can_travel(&self, ty: &Type) -> bool {
        !ty.contains(&|part| match part {
            Type::Function(..) | Type::Indirection(_) => true,
            Type::Collection(..) => self
                .context
                .members(part)
                .is_ok_and(|members| members.state().any(|member| !self.can_travel(&self.state_type(member, part)))),
            _ => false,
        })
    }
}
