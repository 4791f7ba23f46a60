//! `let`, `bind` and `case`, and what a function captures.

use std::rc::Rc;

use sysm_k3_syntax::tree::{Binder, Expr, ExprKind, Name};

use super::builder::{Attempt, Builder};
use super::expression::is_path;
use super::value::{Function, FunctionKind, Scope, Value};
use crate::code::*;
use crate::site::{Site, SiteKind};
use crate::types::{Part, Type};

/// A name, the part that it stands for, and whether that is `mut`.
type Opened<'p> = (&'p Name, Value<'p>, bool);

/// The first mention of each variable that `expr` doesn't bind itself.
fn free_variables<'e>(expr: &'e Expr, bound: &mut Vec<&'e str>, free: &mut Vec<&'e Name>) {
    let (names, scope) = match &expr.kind {
        ExprKind::Variable(name) if !bound.contains(&&*name.text) && !free.contains(&name) => return free.push(name),
        ExprKind::Lambda(name, _) => (vec![name], 0),
        ExprKind::Let(name, ..) | ExprKind::Case(_, name, ..) => (vec![name], 1),
        ExprKind::Bind(_, binder, _) => (binder.variables(), 1),
        _ => (Vec::new(), 0),
    };
    for (index, part) in expr.parts().into_iter().enumerate() {
        let outer = bound.len();
        bound.extend(names.iter().filter(|_| index == scope).map(|name| &*name.text));
        free_variables(part, bound, free);
        bound.truncate(outer);
    }
}

impl<'p> Builder<'p> {
    pub fn let_in(&mut self, name: &Name, value: &'p Expr, body: &'p Expr, scope: &Scope<'p>) -> Attempt<Value<'p>> {
        let given = self.site(value, scope, SiteKind::Binding)?;
        let given = self.convert(given, &scope.types.of(value))?;
        let given = if scope.caller.is_some() { given } else { self.isolate(given)? };
        let bound = self.bind(name, given, value.is_mutable)?;
        self.lower(body, &scope.with(&name.text, bound, value.is_mutable))
    }

    /// A function that is stored or given a name has its own copy of each variable that it uses, unless that is `mut`.
    pub fn isolate(&mut self, value: Value<'p>) -> Attempt<Value<'p>> {
        match value {
            Value::Function(ref function, ref ty)
                if let (FunctionKind::Lambda(lambda, outer), false) = (&function.kind, function.is_argument) =>
            {
                let (mut free, mut inner) = (Vec::new(), Scope { depth: outer.depth + 1, ..outer.clone() });
                free_variables(lambda, &mut Vec::new(), &mut free);
                for name in free {
                    if let Some(local) = outer.local(&name.text).filter(|local| !local.is_mutable) {
                        let captured = self.mark(local.value.clone(), SiteKind::Capture, name.at, true);
                        inner = inner.with(&name.text, self.bind(name, captured, false)?, false);
                    }
                }
                let kind = FunctionKind::Lambda(lambda, Scope { depth: outer.depth, ..inner });
                Ok(Value::Function(Rc::new(Function { kind, ..(**function).clone() }), ty.clone()))
            }
            Value::Parts(parts, ty) => {
                Ok(Value::Parts(parts.into_iter().map(|part| self.isolate(part)).collect::<Attempt<_>>()?, ty))
            }
            value => Ok(value),
        }
    }

    /// A variable that a function uses where it lies.
    pub fn shared(&mut self, value: Value<'p>, name: &Name) -> Value<'p> {
        if !self.context.declarations.is_shipped(name.at) && !matches!(value, Value::Function(..)) {
            let is_scalar = value.ty().is_scalar();
            self.sites.push(Site { kind: SiteKind::Capture, at: name.at, is_temporary: false, is_scalar });
        }
        value
    }

    pub fn bind_as(
        &mut self,
        source: &'p Expr,
        binder: &'p Binder,
        body: &'p Expr,
        scope: &Scope<'p>,
    ) -> Attempt<Value<'p>> {
        let whole = self.changeable(source, scope)?;
        let ty = whole.ty().clone();
        let mut open =
            |field: &str, name| (name, self.part(whole.clone(), field), ty.part(field).is_some_and(|it| it.is_mutable));
        let parts: Vec<Opened> = match (binder, &ty) {
            (Binder::Tuple(names), _) => {
                names.iter().enumerate().map(|(index, name)| open(&Part::position(index), name)).collect()
            }
            (Binder::Record(fields), _) => fields.iter().map(|(field, name)| open(&field.text, name)).collect(),
            (Binder::Indirection(name), Type::Indirection(content)) => {
                let cell = self.term(whole, &ty).and_then(|indirection| self.cell(indirection, &content.ty))?;
                vec![(name, Value::of(cell, &content.ty), content.is_mutable)]
            }
            _ => return self.unsupported("a `bind` on a value of no known type"),
        };
        let writes_back = is_path(source) || matches!(binder, Binder::Indirection(_));
        self.open(&parts, writes_back, body, scope)
    }

    pub fn case(
        &mut self,
        source: &'p Expr,
        (name, some): (&'p Name, &'p Expr),
        none: &'p Expr,
        ty: &Type,
        scope: &Scope<'p>,
    ) -> Attempt<Value<'p>> {
        let option = self.changeable(source, scope)?;
        let about = option.ty().clone();
        let term = self.term(option, &about)?;
        let place = self.as_place(term, &about);
        let is_mutable = matches!(&about, Type::Option(content) if content.is_mutable);
        // The branch may assign the option too, so it is put back whole.
        let some = |this: &mut Self| {
            let own = this.temporary(&about);
            this.borrow(own, place.clone(), &about, |this| {
                let content = Value::of(Place::from(own).field("value"), about.content());
                this.open(&[(name, content, is_mutable)], is_path(source), some, scope)
            })
        };
        self.choose(place.field("some").into(), ty, some, |this| this.lower(none, scope))
    }

    /// Lowers `body` with a name for each part. Those that it changes are written back after it.
    fn open(
        &mut self,
        parts: &[Opened<'p>],
        writes_back: bool,
        body: &'p Expr,
        scope: &Scope<'p>,
    ) -> Attempt<Value<'p>> {
        let [(name, part, is_mutable), rest @ ..] = parts else { return self.lower(body, scope) };
        let inner =
            |this: &mut Self, value| this.open(rest, writes_back, body, &scope.with(&name.text, value, *is_mutable));
        match self.mark(part.clone(), SiteKind::Binding, name.at, true) {
            Value::Data(Term::Place(place), ty) if writes_back => {
                let variable = self.local(name, &ty, *is_mutable);
                self.borrow(variable, place, &ty, |this| inner(this, Value::of(variable, &ty)))
            }
            part @ Value::Parts(..) if writes_back && !part.ty().has_function() => {
                let ty = part.ty().clone();
                let (term, variable) = (self.term(part.clone(), &ty)?, self.local(name, &ty, *is_mutable));
                self.push(StatementKind::Let(variable, term));
                let start = self.block.len();
                let value = inner(self, Value::of(variable, &ty))?;
                let value = self.pin(value);
                if changes(&self.block[start..], variable) {
                    self.overwrite(part, Value::of(variable, &ty))?;
                }
                Ok(value)
            }
            part => self.bind(name, part, *is_mutable).and_then(|value| inner(self, value)),
        }
    }

    /// Runs `body` with `variable` as a copy of `place`, which gets it back if it is changed.
    pub fn borrow(
        &mut self,
        variable: Var,
        place: Place,
        ty: &Type,
        body: impl FnOnce(&mut Self) -> Attempt<Value<'p>>,
    ) -> Attempt<Value<'p>> {
        let (block, value) = self.nested(|this| body(this).map(|value| this.pin(value)))?;
        if changes(&block, variable) {
            let blank = self.nested(|this| this.zero(ty)).ok().filter(|(needs, _)| needs.is_empty() && ty.is_heavy());
            self.push(StatementKind::Borrow(variable, place, blank.map(|(_, blank)| blank), block));
        } else {
            self.push(StatementKind::Let(variable, place.into()));
            self.block.extend(block);
        }
        Ok(value)
    }
}

fn changes(block: &[Statement], variable: Var) -> bool {
    let mut found = false;
    walk(block, &mut |statement| found |= statement.written().is_some_and(|place| place.root == variable));
    found
}
