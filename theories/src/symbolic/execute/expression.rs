//! Expressions.

use std::rc::Rc;

use sysm_calculus::resolved::{Bid, Expr, ExprKind, Field};

use super::Executor;
use crate::logic::Term;
use crate::symbolic::cell::{Cell, NUMBER, TEXT, TRUTH, Tag, Value};
use crate::symbolic::real;

impl Executor<'_> {
    pub(super) fn evaluate(&mut self, expr: &Expr<'_>) -> Value {
        let (values, terms) = (self.values, self.terms);
        if self.is_dead() {
            return values.hole(false);
        }
        match &expr.kind {
            ExprKind::Take(name, Bid::Move, _) if self.heeds_bids() => {
                let (value, place) = self.read_to_change(name);
                if let Some(place) = place {
                    self.store(&place, values.hole(true));
                }
                value
            }
            ExprKind::Read(name) | ExprKind::Take(name, ..) => self.read(name),
            &ExprKind::Function(function) => self.function_value(self.functions.code_of(function)),
            ExprKind::Integer(value) => values.integer(terms.int(*value)),
            ExprKind::String(value) => values.scalar(Tag::String, TEXT, terms.text(value)),
            ExprKind::Boolean(value) => self.values.boolean(terms.truth(*value)),
            ExprKind::Unary(operand, operators) => {
                let operand = self.evaluate(operand);
                operators.iter().fold(operand, |operand, operator| self.unary(*operator, &operand))
            }
            ExprKind::Chain(first, links) => {
                let first = self.evaluate(first);
                links.iter().fold(first, |left, link| {
                    let right = self.evaluate(&link.operand);
                    if self.is_dead() { left } else { self.binary(link.operator, &left, &right) }
                })
            }
            ExprKind::ShortCircuit { operands, decisive } => {
                let first = self.evaluate(&operands[0]);
                operands[1..].iter().fold(first, |left, right| self.short_circuit(*decisive, &left, right))
            }
            ExprKind::Builtin(operands, builtin) => {
                let operands: Vec<Value> = operands.iter().map(|operand| self.evaluate(operand)).collect();
                self.builtin(*builtin, &operands)
            }
            ExprKind::Call(call) => self.call(call),
            ExprKind::Record(fields) => self.with_fields(values.plain(Tag::Unit), fields),
            ExprKind::List(elements) => elements.iter().fold(Rc::new(values.plain(Tag::List)), |list, element| {
                let element = self.evaluate(element);
                self.append(&list, element)
            }),
            ExprKind::Closure(captures, function) => {
                let mut closure = values.plain(Tag::Function);
                closure.slots[NUMBER] = terms.int(self.functions.code_of(*function));
                self.with_fields(closure, captures)
            }
            &ExprKind::Real(value) => values.scalar(Tag::Real, NUMBER, terms.int(real::code_of(value))),
            ExprKind::Select(owner, selectors) => {
                let whole = self.evaluate(owner);
                selectors.iter().fold(whole, |owner, selector| {
                    let step = self.step(selector);
                    if self.is_dead() { owner } else { self.part(&owner, &step) }
                })
            }
        }
    }

    fn with_fields(&mut self, mut cell: Cell, fields: &[Field<'_>]) -> Value {
        for field in fields {
            cell.fields.insert(field.name.into(), self.evaluate(&field.value));
        }
        self.values.seal(cell)
    }

    pub(super) fn condition(&mut self, expr: &Expr<'_>) -> Term {
        let value = self.evaluate(expr);
        self.expect(&value, Tag::Boolean, TRUTH)
    }

    /// One slot of a value that has to be of kind `tag`.
    pub(super) fn expect(&mut self, value: &Value, tag: Tag, slot: usize) -> Term {
        self.require(self.values.is(value, tag));
        value.slots[slot]
    }

    fn short_circuit(&mut self, decisive: bool, left: &Value, right: &Expr<'_>) -> Value {
        if self.is_dead() {
            return left.clone();
        }
        let left = self.expect(left, Tag::Boolean, TRUTH);
        let is_settled = if decisive { left } else { self.terms.not(left) };
        let settled = self.fork(is_settled);
        let right = self.condition(right);
        self.join_by(is_settled, settled);
        self.values.boolean(self.terms.ite(is_settled, self.terms.truth(decisive), right))
    }
}
