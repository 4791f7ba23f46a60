//! How collections are stored. Their members are written in K3, on top of these few.

use super::builder::{Attempt, Builder};
use super::value::{Scope, Value};
use crate::code::*;
use crate::types::{Storage, Type};

/// The field for the elements, in a collection that has other state.
const ITEMS: &str = "__items";

impl<'p> Builder<'p> {
    pub fn storage_of(&self, ty: &Type) -> Attempt<Storage> {
        Ok(self.context.members(ty)?.storage)
    }

    pub fn has_state(&self, ty: &Type) -> bool {
        matches!(ty, Type::Collection(..))
            && self.context.members(ty).is_ok_and(|members| members.state().next().is_some())
    }

    /// Whether System M's `==` is K3's for it.
    pub fn is_plain(&self, ty: &Type) -> bool {
        !ty.contains(&|part| self.has_state(part) || matches!(part, Type::Function(..)))
    }

    /// The list or dict of the collection at `place`.
    pub fn items(&self, place: &Place, ty: &Type) -> Place {
        let place = Place { site: None, ..place.clone() };
        if self.has_state(ty) { place.field(ITEMS) } else { place }
    }

    pub fn no_items(&self, ty: &Type) -> Attempt<Term> {
        Ok(if self.storage_of(ty)? == Storage::List { Term::List(Vec::new()) } else { self.builtin("dict", []) })
    }

    /// A collection with no elements, which has what `first` gives for each type of its state.
    pub fn bare(&mut self, ty: &Type, first: fn(&mut Self, &Type) -> Attempt<Term>) -> Attempt<Term> {
        let items = self.no_items(ty)?;
        if !self.has_state(ty) {
            return Ok(items);
        }
        self.make(ty, |this| {
            let state = this.context.members(ty)?.state();
            let fields = state.map(|member| Ok((member.name.text.clone(), first(this, &this.state_type(member, ty))?)));
            Ok(Term::Record(fields.chain([Ok((ITEMS.into(), items))]).collect::<Attempt<_>>()?))
        })
    }

    /// A new collection, whose state has been initialised.
    pub fn empty(&mut self, ty: &Type) -> Attempt<Term> {
        let mut whole = self.bare(ty, Self::default)?;
        for member in self.context.members(ty)?.state() {
            let Some(body) = &member.body else { continue };
            let (place, state) = (self.as_place(whole, ty), self.state_type(member, ty));
            let scope = self.enter((&[], &member.ty, body), Some((member, ty)), &state, None)?;
            let scope = Scope { receiver: Some((place.clone(), ty.clone())), ..scope };
            let first = self.make(ty, |this| this.lower_as(body, &scope, &state))?;
            self.assign(place.field(&member.name.text), first);
            whole = place.into();
        }
        Ok(whole)
    }

    /// Makes the state of a collection, unless that needs the state of another such.
    fn make(&mut self, ty: &Type, state: impl FnOnce(&mut Self) -> Attempt<Term>) -> Attempt<Term> {
        if self.making.iter().any(|outer| outer.is_same(ty)) || self.making.len() == sysm_calculus::MAX_NESTING {
            return self.unsupported("a collection whose state holds another of its kind");
        }
        self.making.push(ty.clone());
        let made = state(self);
        self.making.pop();
        made
    }

    /// The types of a key and of its value.
    pub fn entry_types(&self, ty: &Type) -> Attempt<[Type; 2]> {
        let content = ty.content();
        Ok(match self.storage_of(ty)? {
            Storage::List => [Type::Int, content.clone()],
            Storage::Set => [content.clone(), Type::unit()],
            Storage::Dict => ["key", "value"].map(|name| content.part(name).map_or(Type::Unknown, |it| it.ty.clone())),
        })
    }

    /// The element of a list, which faults now if there is none.
    fn element(&mut self, list: &Place, index: Term) -> Attempt<Place> {
        let index = self.atom(index, &Type::Int);
        let is_low = self.operator("<", [index.clone(), Term::literal(0)]);
        let is_high = self.operator(">=", [index.clone(), self.builtin("len", [list.clone().into()])]);
        let missing = self.builtin("at", [list.clone().into(), index.clone()]);
        self.when(self.operator("||", [is_low, is_high]), |this| Ok(_ = this.store(missing, &Type::Int)))?;
        Ok(list.index(index))
    }

    /// Runs `body` for each element, in the order of their adding.
    pub fn each(
        &mut self,
        place: &Place,
        ty: &Type,
        body: impl FnOnce(&mut Self, Value<'p>) -> Attempt<()>,
    ) -> Attempt<()> {
        let (items, storage, content) = (Term::from(self.items(place, ty)), self.storage_of(ty)?, ty.content());
        let list = if storage == Storage::List { items } else { self.builtin("entries", [items]) };
        self.repeat(list, content, |this, element| {
            let element = Place::from(element);
            body(this, Value::of(if storage == Storage::Set { element.field("key") } else { element }, content))
        })
    }

    /// The elements of a sorted collection, as a list in their order. Any other value stays as it is.
    pub fn listed(&mut self, place: Place, ty: &Type) -> Attempt<(Place, Type)> {
        if !self.has_state(ty) || !self.context.members(ty)?.all.contains_key("__listed") {
            return Ok((place, ty.clone()));
        }
        let listed = self.member(place, ty, "__listed", &Type::Unknown, None)?;
        let list = self.apply(listed, Value::unit(), &Type::Unknown)?;
        let ty = list.ty().clone();
        let term = self.term(list, &ty)?;
        Ok((self.as_place(term, &ty), ty))
    }

    /// Adds an element as the collection's own `insert` does, if it has one.
    pub fn insert(&mut self, place: &Place, ty: &Type, element: Value<'p>) -> Attempt<()> {
        if self.context.members(ty)?.all.contains_key("insert") {
            let insert = Type::function(ty.content().clone(), Type::unit());
            let insert = self.member(place.clone(), ty, "insert", &insert, None)?;
            return self.run(insert, element);
        }
        self.add(place, ty, element)
    }

    /// Adds an element to the storage alone.
    pub fn add(&mut self, place: &Place, ty: &Type, element: Value<'p>) -> Attempt<()> {
        let (name, arguments) = match self.storage_of(ty)? {
            Storage::List => ("__append", vec![element]),
            Storage::Set => ("__put", vec![element, Value::unit()]),
            Storage::Dict => {
                let entry = self.pin(element);
                ("__put", ["key", "value"].map(|name| self.part(entry.clone(), name)).into())
            }
        };
        self.storage(name, place, ty, arguments).map(drop)
    }

    /// The elements of a collection, in one with fewer annotations.
    pub fn recollect(&mut self, term: Term, from: &Type, to: &Type) -> Attempt<Term> {
        if self.storage_of(from)? == self.storage_of(to)? && !self.has_state(from) {
            return Ok(term);
        }
        let (source, bare) = (self.as_place(term, from), self.zero(to)?);
        let target = Place::from(self.store(bare, to));
        self.each(&source, from, |this, element| this.add(&target, to, element))?;
        for member in self.context.members(to)?.state() {
            self.assign(target.field(&member.name.text), source.field(&member.name.text));
        }
        Ok(target.into())
    }

    /// A member of `__List`, `__Dict` or `__Set`.
    pub fn storage(&mut self, name: &str, place: &Place, ty: &Type, arguments: Vec<Value<'p>>) -> Attempt<Value<'p>> {
        let (items, [key, value]) = (self.items(place, ty), self.entry_types(ty)?);
        if !self.is_plain(&key) {
            return self.unsupported(format!("a key of the type `{key}`"));
        }
        let (whole, is_list) = (Term::from(items.clone()), self.storage_of(ty)? == Storage::List);
        let (first, last) = (arguments[0].clone(), arguments[arguments.len() - 1].clone());
        let find = |this: &mut Self, key_value| {
            let index = this.term(key_value, &key)?;
            if is_list { this.element(&items, index) } else { Ok(items.index(this.atom(index, &key))) }
        };
        let changed = match name {
            "__size" => return Ok(Value::of(self.builtin("len", [whole]), &Type::Int)),
            "__first" => return Ok(Value::of(self.builtin("first_key", [whole]), &key)),
            "__blank" => return Ok(Value::of(self.empty(ty)?, ty)),
            "__has" => {
                return self.term(first, &key).map(|key| Value::of(self.builtin("has", [whole, key]), &Type::Bool));
            }
            "__at" => return Ok(Value::of(find(self, first)?, &value)),
            "__each" => return self.each(place, ty, |this, element| this.run(first, element)).map(|()| Value::unit()),
            "__put" => {
                let (key, value) = (self.term(first, &key)?, self.term(last, &value)?);
                self.assign(items.index(key), value);
                return Ok(Value::unit());
            }
            "__change" => {
                let (element, old) = (find(self, first)?, self.temporary(&value));
                return self.borrow(old, element, &value, |this| {
                    let new = this.apply(last, Value::of(old, &value), &value)?;
                    this.overwrite(Value::of(old, &value), new).map(|()| Value::unit())
                });
            }
            "__clear" => self.no_items(ty)?,
            "__pop" => self.builtin("pop", [whole]),
            "__remove" => self.term(first, &key).map(|key| self.builtin("remove", [whole, key]))?,
            _ => self.term(first, &value).map(|element| self.builtin("append", [whole, element]))?,
        };
        self.assign(items, changed);
        Ok(Value::unit())
    }
}
