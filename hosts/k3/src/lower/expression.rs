//! Expressions.

use std::net::Ipv4Addr;

use sysm_base::Code;
use sysm_k3_syntax::tree::{BinaryOp, Expr, ExprKind, Name, UnaryOp};

use super::builder::{Attempt, Builder, MAX_LOWERED};
use super::convert::{none, some};
use super::value::{FunctionKind, Scope, Value};
use crate::code::*;
use crate::files::error;
use crate::site::SiteKind;
use crate::types::Type;

/// Deeper terms are cut, since System M limits nesting.
const DEEPEST_TERM: usize = 32;

/// Whether it names a place that the program can change.
pub(super) fn is_path(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Project(owner, _) => is_path(owner),
        kind => matches!(kind, ExprKind::Variable(_)),
    }
}

fn depth(term: &Term) -> usize {
    match term {
        Term::Operator(_, parts, _) | Term::Builtin(_, parts, _) => 1 + parts.iter().map(depth).max().unwrap_or(0),
        Term::Record(fields) => 1 + fields.iter().map(|(_, part)| depth(part)).max().unwrap_or(0),
        _ => 0,
    }
}

impl<'p> Builder<'p> {
    pub fn lower(&mut self, expr: &'p Expr, scope: &Scope<'p>) -> Attempt<Value<'p>> {
        let outer = std::mem::replace(&mut self.at, scope.blame(expr.at));
        self.lowered += 1;
        if self.lowered > MAX_LOWERED {
            let message = format!("inlining takes the program past the limit of {MAX_LOWERED} expressions");
            return Err(error(Code::Static, self.at, message));
        }
        let value = stacker::maybe_grow(256 << 10, 16 << 20, || self.lower_kind(expr, scope))?;
        let value =
            if matches!(&value, Value::Data(term, _) if depth(term) > DEEPEST_TERM) { self.pin(value) } else { value };
        self.at = outer;
        Ok(value)
    }

    pub fn lower_as(&mut self, expr: &'p Expr, scope: &Scope<'p>, wanted: &Type) -> Attempt<Term> {
        let value = self.lower(expr, scope)?;
        self.term(value, wanted)
    }

    /// An expression whose value is handed over.
    pub fn site(&mut self, expr: &'p Expr, scope: &Scope<'p>, kind: SiteKind) -> Attempt<Value<'p>> {
        let value = self.lower(expr, scope)?;
        Ok(self.mark(value, kind, expr.at, is_path(expr)))
    }

    /// An expression whose parts may be changed. That reaches a variable only if it names one.
    pub fn changeable(&mut self, expr: &'p Expr, scope: &Scope<'p>) -> Attempt<Value<'p>> {
        let value = self.lower(expr, scope)?;
        Ok(if is_path(expr) { value } else { self.pin(value) })
    }

    /// Evaluates it for its faults alone.
    pub fn discard(&mut self, value: Value<'p>) {
        if !matches!(value, Value::Data(Term::Place(_), _)) {
            self.pin(value);
        }
    }

    fn lower_kind(&mut self, expr: &'p Expr, scope: &Scope<'p>) -> Attempt<Value<'p>> {
        let ty = scope.types.of(expr);
        let term = match &expr.kind {
            ExprKind::Bool(value) => Term::literal(value),
            ExprKind::Int(value) => Term::literal(value),
            ExprKind::Real(value) => Term::literal(format!("{value:?}")),
            ExprKind::String(text) => Term::string(text),
            ExprKind::Address(host, port) => self.address(host, *port)?,
            ExprKind::Variable(name) => return self.named(name, &ty, scope),
            ExprKind::None => none(),
            ExprKind::Some(content) => some(self.handed(content, scope, SiteKind::Part, ty.content())?),
            ExprKind::Indirection(content) => {
                let content = self.handed(content, scope, SiteKind::Part, ty.content())?;
                let cells = self.cells(ty.content());
                self.assign(cells, self.builtin("append", [cells.into(), content]));
                let last = self.operator("-", [self.builtin("len", [cells.into()]), Term::literal(1)]);
                self.store(last, &ty).into()
            }
            ExprKind::Tuple(parts) if parts.is_empty() => Term::unit(),
            ExprKind::Tuple(_) | ExprKind::Record(_) => {
                let parts = self.in_order(expr.parts().into_iter().zip(ty.parts()), |this, (part, about)| {
                    let value = this.site(part, scope, SiteKind::Part)?;
                    this.convert(value, &about.ty)
                })?;
                return Ok(Value::Parts(parts, ty));
            }
            ExprKind::Collection(_, elements) => {
                let empty = self.empty(&ty)?;
                let collection = Place::from(self.store(empty, &ty));
                // An array has elements from the start, and no way to add one.
                if !elements.is_empty() && !self.context.members(&ty)?.all.contains_key("insert") {
                    self.assign(self.items(&collection, &ty), self.no_items(&ty)?);
                }
                for element in elements {
                    let element = self.site(element, scope, SiteKind::Part)?;
                    self.insert(&collection, &ty, element)?;
                }
                collection.into()
            }
            ExprKind::Lambda(..) => {
                return Ok(Value::function(FunctionKind::Lambda(expr, scope.clone()), 1, ty, self.at));
            }
            ExprKind::Apply(..) => return self.application(expr, scope),
            ExprKind::Project(owner, name) => {
                let owner = self.changeable(owner, scope)?;
                self.at = scope.blame(name.at);
                return self.project(owner, &name.text, &ty, scope);
            }
            ExprKind::Unary(operator, operand) => match (operator, self.lower_as(operand, scope, &ty)?) {
                (UnaryOp::Not, Term::Literal(truth)) => Term::literal(&*truth == "false"),
                (UnaryOp::Not, operand) => self.operator("!", [operand]),
                (UnaryOp::Negate, operand) => self.operator("-", [operand]),
            },
            ExprKind::Binary(operator, left, right) => self.binary(expr, *operator, [left, right], scope)?,
            ExprKind::Sequence(steps) => {
                let mut value = Value::unit();
                for step in steps {
                    self.discard(value);
                    value = self.lower(step, scope)?;
                }
                return Ok(value);
            }
            ExprKind::Assign(target, value) => {
                let value = self.site(value, scope, SiteKind::Binding)?;
                let target = self.lower(target, scope)?;
                self.overwrite(target, value)?;
                Term::unit()
            }
            ExprKind::Send(_, _, true) => return self.unsupported("a send with a `delay`"),
            ExprKind::Send(target, message, false) => self.send(target, message, scope)?,
            ExprKind::If(condition, then, otherwise) => {
                let condition = self.lower_as(condition, scope, &Type::Bool)?;
                return self.choose(
                    condition,
                    &ty,
                    |this| this.lower(then, scope),
                    |this| this.lower(otherwise, scope),
                );
            }
            ExprKind::Let(name, value, body) => return self.let_in(name, value, body, scope),
            ExprKind::Case(source, name, some, none) => return self.case(source, (name, some), none, &ty, scope),
            ExprKind::Bind(source, binder, body) => return self.bind_as(source, binder, body, scope),
            ExprKind::Annotated(..) | ExprKind::Typed(..) => return self.unsupported("an annotation here"),
        };
        Ok(Value::Data(term, ty))
    }

    pub fn handed(&mut self, expr: &'p Expr, scope: &Scope<'p>, kind: SiteKind, wanted: &Type) -> Attempt<Term> {
        let value = self.site(expr, scope, kind)?;
        self.term(value, wanted)
    }

    fn address(&self, host: &str, port: i64) -> Attempt<Term> {
        let host = if host == "localhost" { Ok(Ipv4Addr::LOCALHOST) } else { host.parse() };
        match (host, u16::try_from(port)) {
            (Ok(host), Ok(port)) => Ok(Term::literal(u64::from(host.to_bits()) << 16 | u64::from(port))),
            _ => Err(error(Code::Static, self.at, "an address is an IPv4 host and a port, as in 127.0.0.1:40000")),
        }
    }

    fn named(&mut self, name: &'p Name, ty: &Type, scope: &Scope<'p>) -> Attempt<Value<'p>> {
        if let Some(local) = scope.local(&name.text) {
            let value = local.value.clone();
            return Ok(if local.depth < scope.depth { self.shared(value, name) } else { value });
        }
        match &scope.receiver {
            Some((place, receiver)) if &*name.text == "self" => Ok(Value::of(place.clone(), receiver)),
            Some((place, receiver)) if self.context.members(receiver)?.all.contains_key(&name.text) => {
                self.project(Value::of(place.clone(), receiver), &name.text, ty, scope)
            }
            _ => self.global(&name.text, ty, Some(scope)),
        }
    }

    pub fn project(&mut self, owner: Value<'p>, name: &str, ty: &Type, scope: &Scope<'p>) -> Attempt<Value<'p>> {
        match owner {
            Value::Data(term, collection @ Type::Collection(..)) => {
                let place = self.as_place(term, &collection);
                self.member(place, &collection, name, ty, Some(scope))
            }
            record => Ok(self.part(record, name)),
        }
    }

    pub fn overwrite(&mut self, target: Value<'p>, value: Value<'p>) -> Attempt<()> {
        match target {
            Value::Data(Term::Place(place), ty) => {
                let term = self.term(value, &ty)?;
                self.assign(place, term);
            }
            Value::Parts(targets, ty) => {
                let whole = self.pin(value);
                for (target, part) in targets.into_iter().zip(ty.parts()) {
                    let value = self.part(whole.clone(), &part.name);
                    self.overwrite(target, value)?;
                }
            }
            _ => return self.unsupported("an assignment to this"),
        }
        Ok(())
    }

    /// The value of `then` or of `otherwise`.
    pub fn choose(
        &mut self,
        condition: Term,
        ty: &Type,
        then: impl FnOnce(&mut Self) -> Attempt<Value<'p>>,
        otherwise: impl FnOnce(&mut Self) -> Attempt<Value<'p>>,
    ) -> Attempt<Value<'p>> {
        if let Term::Literal(truth) = &condition {
            let value = if &**truth == "true" { then(self) } else { otherwise(self) }?;
            return self.convert(value, ty);
        }
        let result = (!ty.is_unit()).then(|| self.temporary(ty));
        let give = |this: &mut Self, value: Value<'p>| {
            match result {
                Some(result) => this.term(value, ty).map(|term| this.assign(result, term))?,
                None => this.discard(value),
            }
            Ok(())
        };
        self.branch(
            condition,
            |this| then(this).and_then(|it| give(this, it)),
            |this| otherwise(this).and_then(|it| give(this, it)),
        )?;
        Ok(Value::Data(result.map_or(Term::unit(), Term::from), ty.clone()))
    }

    fn binary(&mut self, expr: &Expr, operator: BinaryOp, operands: [&'p Expr; 2], scope: &Scope<'p>) -> Attempt<Term> {
        use BinaryOp::*;
        if let And | Or = operator {
            return self.short_circuit(operator == Or, operands, scope);
        }
        let ty = match (operator, operands.map(|operand| scope.types.of(operand))) {
            (Multiply | Divide | Remainder | Add | Subtract, types) if types.contains(&Type::Real) => Type::Real,
            (Multiply | Divide | Remainder | Add | Subtract, _) => Type::Int,
            (Concatenate, _) => Type::String,
            _ => scope.types.of_operands(expr),
        };
        let values =
            self.in_order(operands, |this, operand| Ok(Value::Data(this.lower_as(operand, scope, &ty)?, ty.clone())))?;
        let Ok([Value::Data(left, _), Value::Data(right, _)]) = <[_; 2]>::try_from(values) else {
            unreachable!("both are terms")
        };
        let result = match operator {
            Remainder if ty == Type::Real => {
                let (left, right) = (self.atom(left, &ty), self.atom(right, &ty));
                self.fail_if(
                    self.operator("==", [right.clone(), Term::literal("0.0")]),
                    "`%` makes a division by zero",
                )?;
                self.builtin("real_remainder", [left, right])
            }
            Remainder => self.operator("%", [left, right]),
            Multiply => self.operator("*", [left, right]),
            Divide => self.operator("/", [left, right]),
            Add | Concatenate => self.operator("+", [left, right]),
            Subtract => self.operator("-", [left, right]),
            _ => return self.compare(operator, [left, right], &ty),
        };
        // Integers are divided as such, even if a real is later assigned to the variable that gets the result.
        self.term(Value::Data(result, ty), &scope.types.of(expr))
    }

    /// The right side runs unless the left is `decisive`.
    fn short_circuit(&mut self, decisive: bool, [left, right]: [&'p Expr; 2], scope: &Scope<'p>) -> Attempt<Term> {
        let left = self.lower_as(left, scope, &Type::Bool)?;
        let (mut block, right) = self.nested(|this| this.lower_as(right, scope, &Type::Bool))?;
        if block.is_empty() {
            return Ok(self.operator(if decisive { "||" } else { "&&" }, [left, right]));
        }
        let holds = self.store(left, &Type::Bool);
        block.push(Statement { kind: StatementKind::Assign(holds.into(), right), at: self.at });
        let is_open = if decisive { self.operator("!", [holds.into()]) } else { holds.into() };
        self.push(StatementKind::If(is_open, block, Block::new()));
        Ok(holds.into())
    }
}
