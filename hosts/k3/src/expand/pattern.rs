//! Matches an expression against the pattern of a rule.

use std::sync::Arc;

use sysm_k3_syntax::tree::{self, BINDER, Binder, EXPR, Expr, ExprKind, LABEL, Name, TYPE, TypeKind, Value};

use crate::declarations::has_property;
use crate::types::{Type, Types};

pub(super) struct Matcher<'a> {
    pub types: &'a Types,
    /// Gives the type that a typedef stands for.
    pub typedef: &'a dyn Fn(&str) -> Option<Type>,
    pub values: Vec<(Arc<str>, Value)>,
    /// Whether it has looked at a type that isn't wholly known, as it may be once other annotations are expanded.
    pub is_premature: bool,
}

fn variable(name: &Name) -> Option<&str> {
    name.text.strip_prefix('?')
}

impl Matcher<'_> {
    /// A variable that stands twice in a pattern must match the same in both places.
    fn bind(&mut self, variable: &str, fields: Vec<(&str, Value)>) -> bool {
        let value = Value::Record(fields.into_iter().map(|(name, value)| (name.into(), value)).collect());
        let agrees =
            self.values.iter().all(|(name, earlier)| &**name != variable || variable.is_empty() || *earlier == value);
        self.values.push((variable.into(), value));
        agrees
    }

    fn name(&mut self, name: &Name, pattern: &Name) -> bool {
        match variable(pattern) {
            Some(variable) => self.bind(variable, vec![(LABEL, Value::Label(name.clone()))]),
            None => name == pattern,
        }
    }

    fn names(&mut self, names: Vec<&Name>, patterns: Vec<&Name>) -> bool {
        names.len() == patterns.len() && names.into_iter().zip(patterns).all(|(name, pattern)| self.name(name, pattern))
    }

    fn typed(&mut self, expr: &Expr, pattern: &tree::Type) -> bool {
        let ty = self.types.of(expr);
        self.is_premature |= ty.contains(&|part| *part == Type::Unknown);
        self.ty(&ty, pattern, expr.at)
    }

    pub fn expr(&mut self, expr: &Expr, pattern: &Expr) -> bool {
        use ExprKind::*;
        if !pattern.properties.iter().all(|wanted| has_property(&expr.properties, &wanted.text)) {
            return false;
        }
        let is_alike = match (&expr.kind, &pattern.kind) {
            (_, Typed(inner, ty)) => return self.expr(expr, inner) && self.typed(expr, ty),
            (_, Variable(name)) if let Option::Some(variable) = variable(name) => {
                let ty = Value::Type(self.types.of(expr).syntax(expr.at));
                let mut fields = vec![(EXPR, Value::Expr(expr.clone())), (TYPE, ty)];
                if let Variable(name) = &expr.kind {
                    fields.push((LABEL, Value::Label(name.clone())));
                }
                return self.bind(variable, fields);
            }
            // `;` groups to the left.
            (Sequence(steps), Sequence(patterns)) if steps.len() > patterns.len() => {
                let (first, rest) = steps.split_at(steps.len() - patterns.len() + 1);
                return self.expr(&Sequence(first.to_vec()).at(expr.at), &patterns[0])
                    && rest.iter().zip(&patterns[1..]).all(|(step, pattern)| self.expr(step, pattern));
            }
            (Collection(..), Collection(ty, _)) => self.typed(expr, ty),
            (Record(fields), Record(patterns)) => self
                .names(fields.iter().map(|field| &field.0).collect(), patterns.iter().map(|field| &field.0).collect()),
            (Lambda(name, _), Lambda(pattern, _))
            | (Project(_, name), Project(_, pattern))
            | (Let(name, ..), Let(pattern, ..))
            | (Case(_, name, ..), Case(_, pattern, ..)) => self.name(name, pattern),
            (Bind(_, binder, _), Bind(_, pattern, _)) => self.binder(binder, pattern),
            (Unary(one, _), Unary(other, _)) => one == other,
            (Binary(one, ..), Binary(other, ..)) => one == other,
            (Send(.., one), Send(.., other)) => one == other,
            (kind, other) if pattern.parts().is_empty() => kind == other,
            (kind, other) => std::mem::discriminant(kind) == std::mem::discriminant(other),
        };
        let (parts, patterns) = (expr.parts(), pattern.parts());
        is_alike && parts.len() == patterns.len() && parts.iter().zip(patterns).all(|(part, it)| self.expr(part, it))
    }

    fn binder(&mut self, binder: &Binder, pattern: &Binder) -> bool {
        let is_alike = match (binder, pattern) {
            (_, Binder::Named(name)) => {
                return variable(name).is_some_and(|it| self.bind(it, vec![(BINDER, Value::Binder(binder.clone()))]));
            }
            (Binder::Record(fields), Binder::Record(patterns)) => self
                .names(fields.iter().map(|field| &field.0).collect(), patterns.iter().map(|field| &field.0).collect()),
            _ => std::mem::discriminant(binder) == std::mem::discriminant(pattern),
        };
        is_alike && self.names(binder.variables(), pattern.variables())
    }

    fn ty(&mut self, ty: &Type, pattern: &tree::Type, at: tree::At) -> bool {
        match (ty, &pattern.kind) {
            (_, TypeKind::Named(name)) => match variable(name) {
                Some(variable) => self.bind(variable, vec![(TYPE, Value::Type(ty.syntax(at)))]),
                None => (self.typedef)(&name.text).is_some_and(|named| named.is_same(ty)),
            },
            (Type::Option(_), TypeKind::Option(content))
            | (Type::Indirection(_), TypeKind::Indirection(content))
            | (Type::Trigger(_), TypeKind::Trigger(content)) => self.ty(ty.content(), content, at),
            (Type::Collection(_, annotations), TypeKind::Collection(content, wanted)) => {
                wanted.iter().all(|wanted| annotations.iter().any(|annotation| annotation.name == wanted.name))
                    && self.ty(ty.content(), content, at)
            }
            (Type::Tuple(parts), TypeKind::Tuple(patterns)) => {
                parts.len() == patterns.len() && parts.iter().zip(patterns).all(|(part, it)| self.ty(&part.ty, it, at))
            }
            (Type::Record(parts), TypeKind::Record(patterns)) => {
                let mut has =
                    |(name, pattern): &(Name, _)| ty.part(&name.text).is_some_and(|it| self.ty(&it.ty, pattern, at));
                parts.len() == patterns.len() && patterns.iter().all(&mut has)
            }
            (Type::Function(parameter, result), TypeKind::Function(takes, gives)) => {
                self.ty(parameter, takes, at) && self.ty(result, gives, at)
            }
            _ => *ty != Type::Unknown && ty.syntax(at).kind == pattern.kind,
        }
    }
}
