//! The types of expressions.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use sysm_k3_syntax::tree::{At, BinaryOp, Binder, Expr, ExprKind, Name, UnaryOp};

use super::inference::Inference;
use super::ty::{Part, Type};

impl Inference<'_> {
    pub fn check(&mut self, expr: &Expr, wanted: &Type) {
        let found = self.infer(expr, Some(wanted));
        self.flow(&found, wanted, expr.at);
    }

    /// `hint` is the type that the result will flow to. It tells a function what its parameter is.
    fn infer(&mut self, expr: &Expr, hint: Option<&Type>) -> Type {
        let ty = self.infer_kind(expr, hint.map(|hint| self.head(hint)));
        self.types.nodes.insert(expr, ty.clone());
        ty
    }

    fn within<T>(&mut self, locals: Vec<(&Name, (Type, bool))>, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.locals.len();
        self.locals.extend(locals.into_iter().map(|(name, (ty, is_mutable))| (name.text.clone(), ty, is_mutable)));
        let result = work(self);
        self.locals.truncate(outer);
        result
    }

    pub fn refuse_repeats<'n>(&mut self, names: impl IntoIterator<Item = &'n Name>) {
        let mut seen = FxHashSet::default();
        for name in names.into_iter().filter(|name| !seen.insert(&name.text) && &*name.text != "_") {
            self.refuse(name.at, format!("`{}` is named twice", name.text));
        }
    }

    fn part(&mut self, name: &str, expr: &Expr, hint: Option<&Type>) -> Part {
        Part::new(name, self.infer(expr, hint), expr.is_mutable)
    }

    fn infer_kind(&mut self, expr: &Expr, hint: Option<Type>) -> Type {
        let part_hint = |name: &str| hint.as_ref().and_then(|hint| hint.part(name)).map(|part| &part.ty);
        match &expr.kind {
            ExprKind::Bool(_) => Type::Bool,
            ExprKind::Int(_) => Type::Int,
            ExprKind::Real(_) => Type::Real,
            ExprKind::String(_) => Type::String,
            ExprKind::Address(..) => Type::Address,
            ExprKind::Variable(_) | ExprKind::Project(..) => self.path(expr).0,
            ExprKind::None => Type::Option(Rc::new(Part::new("value", self.fresh(), expr.is_mutable))),
            ExprKind::Some(content) => Type::Option(Rc::new(self.part("value", content, None))),
            ExprKind::Indirection(content) => {
                let held = self.fresh();
                self.check(content, &held);
                Type::Indirection(Rc::new(Part::new("value", held, content.is_mutable)))
            }
            ExprKind::Tuple(parts) => {
                let named = parts.iter().enumerate().map(|(index, part)| (Part::position(index), part));
                Type::Tuple(named.map(|(name, part)| self.part(&name, part, part_hint(&name))).collect())
            }
            ExprKind::Record(fields) => {
                self.refuse_repeats(fields.iter().map(|(name, _)| name));
                Type::Record(fields.iter().map(|(name, it)| self.part(&name.text, it, part_hint(&name.text))).collect())
            }
            ExprKind::Collection(ty, elements) => {
                let collection = self.resolve(ty);
                elements.iter().for_each(|element| self.check(element, collection.content()));
                collection
            }
            ExprKind::Lambda(name, body) => {
                let (parameter, result) = match &hint {
                    Some(hint @ (Type::Function(..) | Type::Unknown)) => {
                        (hint.signature().0.clone(), hint.signature().1.clone())
                    }
                    _ => (self.fresh(), self.fresh()),
                };
                self.within(vec![(name, (parameter.clone(), false))], |this| this.check(body, &result));
                Type::function(parameter, result)
            }
            ExprKind::Apply(..) => self.apply(expr),
            ExprKind::Unary(UnaryOp::Not, operand) => self.operands(&[operand], Type::Bool),
            ExprKind::Unary(UnaryOp::Negate, operand) => self.number(operand),
            ExprKind::Binary(operator, left, right) => self.binary(expr, *operator, left, right),
            ExprKind::Sequence(steps) => {
                let (last, others) = steps.split_last().expect("a sequence has two steps or more");
                others.iter().for_each(|step| _ = self.infer(step, None));
                self.infer(last, hint.as_ref())
            }
            ExprKind::Assign(target, value) => self.assign(target, value),
            ExprKind::Send(target, message, _) => {
                let taken = self.fresh();
                self.check(
                    target,
                    &Type::tuple([(Type::Trigger(Rc::new(taken.clone())), false), (Type::Address, false)]),
                );
                self.check(message, &taken);
                Type::unit()
            }
            ExprKind::If(condition, then, otherwise) => {
                self.check(condition, &Type::Bool);
                let result = hint.unwrap_or_else(|| self.fresh());
                self.operands(&[then, otherwise], result)
            }
            ExprKind::Let(name, value, body) => {
                let variable = self.infer(value, None);
                self.within(vec![(name, (variable, value.is_mutable))], |this| this.infer(body, hint.as_ref()))
            }
            ExprKind::Case(source, name, some, none) => {
                let shape = Type::Option(Rc::new(Part::new("value", self.fresh(), true)));
                let content = self.opened(source, shape).pop().unwrap_or((Type::Unknown, true));
                let result = hint.unwrap_or_else(|| self.fresh());
                self.within(vec![(name, content)], |this| this.check(some, &result));
                self.operands(&[none], result)
            }
            ExprKind::Bind(source, binder, body) => {
                let parts = self.bound(source, binder).into_iter().chain(std::iter::repeat((Type::Unknown, true)));
                self.refuse_repeats(binder.variables());
                self.within(binder.variables().into_iter().zip(parts).collect(), |this| this.infer(body, hint.as_ref()))
            }
            // Its type is that of its expansion, which replaces it unless that fails.
            ExprKind::Annotated(target, _) => {
                let reported = self.types.errors.len();
                self.infer(target, None);
                self.types.errors.truncate(reported);
                Type::Unknown
            }
            ExprKind::Typed(..) => self.refuse(expr.at, "only a pattern can be given a type".into()),
        }
    }

    fn operands(&mut self, operands: &[&Expr], ty: Type) -> Type {
        operands.iter().for_each(|operand| self.check(operand, &ty));
        ty
    }

    /// The type of a variable or a projection, and whether it can be assigned.
    fn path(&mut self, expr: &Expr) -> (Type, bool) {
        let name = match &expr.kind {
            ExprKind::Variable(name) => name,
            ExprKind::Project(owner, name) => {
                let owner = self.infer(owner, None);
                return self.project(&owner, name);
            }
            _ => return (self.infer(expr, None), false),
        };
        if let Some((_, ty, is_mutable)) = self.locals.iter().rev().find(|(each, ..)| *each == name.text) {
            return (ty.clone(), *is_mutable);
        }
        if let Some(receiver) = self.receiver.clone() {
            if &*name.text == "self" {
                return (receiver, true);
            }
            if self.context.members(&self.ground(&receiver)).is_ok_and(|members| members.all.contains_key(&name.text)) {
                return self.project(&receiver, name);
            }
        }
        self.global(&name.text)
            .unwrap_or_else(|| (self.refuse(name.at, format!("`{}` isn't declared", name.text)), true))
    }

    fn assign(&mut self, target: &Expr, value: &Expr) -> Type {
        let (ty, is_mutable) = self.path(target);
        if let ExprKind::Variable(name) | ExprKind::Project(_, name) = &target.kind
            && !is_mutable
        {
            self.refuse(target.at, format!("`{}` isn't `mut`, so it can't be assigned", name.text));
        }
        self.types.nodes.insert(target, ty.clone());
        self.check(value, &ty);
        Type::unit()
    }

    /// The parts of `source`, which must be of the same kind as `shape`.
    fn opened(&mut self, source: &Expr, shape: Type) -> Vec<(Type, bool)> {
        let found = self.infer(source, None);
        if self.types.table.equate(&found, &shape).is_err() {
            self.flow(&found, &shape, source.at);
        }
        match &self.head(&found) {
            Type::Option(part) | Type::Indirection(part) => vec![(part.ty.clone(), part.is_mutable)],
            head => head.parts().iter().map(|part| (part.ty.clone(), part.is_mutable)).collect(),
        }
    }

    fn bound(&mut self, source: &Expr, binder: &Binder) -> Vec<(Type, bool)> {
        match binder {
            Binder::Indirection(_) => {
                let shape = Type::Indirection(Rc::new(Part::new("value", self.fresh(), true)));
                self.opened(source, shape)
            }
            Binder::Tuple(names) => {
                let shape = Type::tuple(Vec::from_iter(names.iter().map(|_| (self.fresh(), true))));
                self.opened(source, shape)
            }
            Binder::Record(fields) => {
                let owner = self.infer(source, None);
                fields.iter().map(|(field, _)| self.project(&owner, field)).collect()
            }
            Binder::Named(name) => vec![(self.refuse(name.at, "expected `ind`, a tuple or a record".into()), true)],
        }
    }

    fn number(&mut self, operand: &Expr) -> Type {
        let found = self.infer(operand, None);
        match self.head(&found) {
            number @ (Type::Int | Type::Real | Type::Number(_) | Type::Unknown) => number,
            Type::Variable(_) => {
                let number = self.types.table.exact_number();
                self.flow(&found, &number, operand.at);
                number
            }
            _ => self.refuse(operand.at, format!("expected a number, found `{}`", self.ground(&found))),
        }
    }

    fn binary(&mut self, expr: &Expr, operator: BinaryOp, left: &Expr, right: &Expr) -> Type {
        use BinaryOp::*;
        match operator {
            Multiply | Divide | Remainder | Add | Subtract => match [self.number(left), self.number(right)] {
                numbers if numbers.contains(&Type::Unknown) => Type::Unknown,
                numbers => self.types.table.above(&numbers),
            },
            Concatenate => self.operands(&[left, right], Type::String),
            And | Or => self.operands(&[left, right], Type::Bool),
            Less | LessEqual | Greater | GreaterEqual | Equal | NotEqual => {
                let common = self.fresh();
                self.types.operands.insert(expr, common.clone());
                self.operands(&[left, right], common);
                Type::Bool
            }
        }
    }

    fn signature(&mut self, function: &Type, at: At) -> (Type, Type) {
        match self.head(function) {
            head @ (Type::Function(..) | Type::Unknown) => (head.signature().0.clone(), head.signature().1.clone()),
            Type::Variable(_) => {
                let (parameter, result) = (self.fresh(), self.fresh());
                self.flow(function, &Type::function(parameter.clone(), result.clone()), at);
                (parameter, result)
            }
            _ => {
                let message = format!("this is given an argument, but it is a `{}`", self.ground(function));
                (self.refuse(at, message), Type::Unknown)
            }
        }
    }

    /// Functions are checked last, when the other arguments have said what they are given.
    fn apply(&mut self, expr: &Expr) -> Type {
        let (head, applications) = expr.spine();
        let is_lambda = |expr: &Expr| matches!(expr.kind, ExprKind::Lambda(..));
        let function = if is_lambda(head) { self.fresh() } else { self.infer(head, None) };
        let (mut result, mut at, mut arguments) = (function.clone(), head.at, Vec::new());
        for (application, argument) in applications {
            let parameter;
            (parameter, result) = self.signature(&result, at);
            self.types.nodes.insert(application, result.clone());
            arguments.push((argument, parameter));
            at = application.at;
        }
        arguments.extend(is_lambda(head).then_some((head, function)));
        let (functions, others): (Vec<_>, _) = arguments.into_iter().partition(|(argument, _)| is_lambda(argument));
        for (argument, parameter) in others.into_iter().chain(functions) {
            self.check(argument, &parameter);
            self.settle();
        }
        result
    }
}
