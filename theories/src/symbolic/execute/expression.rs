//! Expressions and built-ins.

use std::rc::Rc;

use sysm_calculus::resolved::{Bid, BinaryOp, Builtin, Expr, ExprKind, Field, UnaryOp};

use super::Executor;
use crate::logic::{FALSE, Op, Term};
use crate::symbolic::cell::{Cell, Items, ListChange, NUMBER, TAG, TEXT, TRUTH, Tag, Value};

impl Executor<'_> {
    pub(super) fn evaluate(&mut self, expr: &Expr<'_>) -> Value {
        let (values, terms) = (self.values, self.terms);
        if self.is_dead() {
            return values.hole(false);
        }
        match &expr.kind {
            ExprKind::Take(name, Bid::Move, _) if !self.canonical => {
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
            ExprKind::Boolean(value) => self.boolean(terms.truth(*value)),
            ExprKind::Unary(operand, operators) => {
                let operand = self.evaluate(operand);
                operators.iter().fold(operand, |operand, operator| self.unary(*operator, &operand))
            }
            ExprKind::Chain(first, links) => {
                let first = self.evaluate(first);
                links.iter().fold(first, |left, link| self.binary(link.operator, &left, &link.operand))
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
            _ => todo!(),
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
    fn expect(&mut self, value: &Value, tag: Tag, slot: usize) -> Term {
        self.require(self.values.is(value, tag));
        value.slots[slot]
    }

    fn boolean(&self, truth: Term) -> Value {
        self.values.scalar(Tag::Boolean, TRUTH, truth)
    }

    fn checked(&mut self, number: Term) -> Value {
        self.require(self.terms.between(i64::MIN, number, i64::MAX));
        self.values.integer(number)
    }

    fn unary(&mut self, operator: UnaryOp, operand: &Value) -> Value {
        match operator {
            UnaryOp::Not => {
                let truth = self.expect(operand, Tag::Boolean, TRUTH);
                self.boolean(self.terms.not(truth))
            }
            UnaryOp::Negate => {
                let number = self.expect(operand, Tag::Integer, NUMBER);
                self.checked(self.terms.subtract(self.terms.int(0), number))
            }
        }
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
        self.boolean(self.terms.ite(is_settled, self.terms.truth(decisive), right))
    }

    fn binary(&mut self, operator: BinaryOp, left: &Value, right: &Expr<'_>) -> Value {
        use BinaryOp::*;
        let terms = self.terms;
        if self.is_dead() {
            return left.clone();
        }
        let right = &self.evaluate(right);
        match operator {
            Equal | NotEqual => {
                let equal = self.equal(left, right);
                return self.boolean(if operator == Equal { equal } else { terms.not(equal) });
            }
            Add => return self.sum(left, right),
            _ => {}
        }
        let (a, b) = (self.expect(left, Tag::Integer, NUMBER), self.expect(right, Tag::Integer, NUMBER));
        match operator {
            Less => self.boolean(terms.less(a, b)),
            LessEqual => self.boolean(terms.at_most(a, b)),
            Greater => self.boolean(terms.less(b, a)),
            GreaterEqual => self.boolean(terms.at_most(b, a)),
            Subtract => self.checked(terms.subtract(a, b)),
            Multiply => self.checked(terms.arithmetic(Op::Multiply, a, b)),
            _ => {
                let zero = terms.int(0);
                self.require(terms.unequal(b, zero));
                // SMT-LIB's division truncates only where the dividend isn't negative.
                let of_negative = terms.subtract(zero, terms.arithmetic(Op::Divide, terms.subtract(zero, a), b));
                let quotient = terms.ite(terms.less(a, zero), of_negative, terms.arithmetic(Op::Divide, a, b));
                match operator {
                    Divide => self.checked(quotient),
                    _ => self.values.integer(terms.subtract(a, terms.arithmetic(Op::Multiply, quotient, b))),
                }
            }
        }
    }

    fn equal(&mut self, left: &Value, right: &Value) -> Term {
        let (values, terms) = (self.values, self.terms);
        let kinds = [(Tag::Integer, NUMBER), (Tag::Boolean, TRUTH), (Tag::String, TEXT)];
        for operand in [left, right] {
            self.require(terms.any(kinds.map(|(tag, _)| values.is(operand, tag))));
        }
        terms.any(kinds.map(|(tag, slot)| {
            terms.all([values.is(left, tag), values.is(right, tag), terms.equal(left.slots[slot], right.slots[slot])])
        }))
    }

    fn sum(&mut self, left: &Value, right: &Value) -> Value {
        let (values, terms) = (self.values, self.terms);
        let [integers, strings] =
            [Tag::Integer, Tag::String].map(|tag| terms.and(values.is(left, tag), values.is(right, tag)));
        let mut sum = values.plain(if integers == FALSE { Tag::String } else { Tag::Integer });
        if integers != FALSE {
            sum.slots[NUMBER] = terms.add(left.slots[NUMBER], right.slots[NUMBER]);
        }
        if strings != FALSE {
            sum.slots[TEXT] = terms.concat(left.slots[TEXT], right.slots[TEXT]);
            sum.slots[TAG] = terms.ite(integers, sum.slots[TAG], terms.int(Tag::String.code()));
        }
        self.require(terms.or(strings, terms.and(integers, terms.between(i64::MIN, sum.slots[NUMBER], i64::MAX))));
        Rc::new(sum)
    }

    fn append(&self, list: &Value, element: Value) -> Value {
        let length = list.slots[NUMBER];
        let step = ListChange::Set(list.items.clone(), length, element);
        self.changed_list(list, step, self.terms.add(length, self.terms.int(1)))
    }

    fn changed_list(&self, list: &Value, step: ListChange, length: Term) -> Value {
        let mut changed = Cell::clone(list);
        (changed.items, changed.slots[NUMBER]) = (self.values.items(step), length);
        self.values.seal(changed)
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[Value]) -> Value {
        let (values, terms, first) = (self.values, self.terms, &arguments[0]);
        let zero = terms.int(0);
        match builtin {
            Builtin::Len => {
                let (is_list, is_string) = (values.is(first, Tag::List), values.is(first, Tag::String));
                self.require(terms.or(is_list, is_string));
                values.integer(terms.ite(is_list, first.slots[NUMBER], terms.length(first.slots[TEXT])))
            }
            Builtin::Range => {
                let count = self.expect(first, Tag::Integer, NUMBER);
                let mut list = values.plain(Tag::List);
                (list.items, list.slots[NUMBER]) = (Items::Range, terms.ite(terms.less(zero, count), count, zero));
                Rc::new(list)
            }
            Builtin::Append => {
                self.expect(first, Tag::List, NUMBER);
                self.append(first, arguments[1].clone())
            }
            Builtin::Concat => {
                let (length, more) =
                    (self.expect(first, Tag::List, NUMBER), self.expect(&arguments[1], Tag::List, NUMBER));
                let step = ListChange::Concat(first.items.clone(), length, arguments[1].items.clone());
                self.changed_list(first, step, terms.add(length, more))
            }
            Builtin::At | Builtin::Put => {
                let (length, index) =
                    (self.expect(first, Tag::List, NUMBER), self.expect(&arguments[1], Tag::Integer, NUMBER));
                self.require(terms.and(terms.at_most(zero, index), terms.less(index, length)));
                let Some(element) = arguments.get(2) else { return values.element(&first.items, index) };
                self.changed_list(first, ListChange::Set(first.items.clone(), index, element.clone()), length)
            }
            _ => todo!(),
        }
    }
}
