//! Operators, on operands of every kind.

use std::rc::Rc;

use sysm_calculus::resolved::{BinaryOp, UnaryOp};

use super::Executor;
use crate::logic::{FALSE, Op, Sort, TRUE, Term};
use crate::symbolic::cell::{NUMBER, TAG, TEXT, TRUTH, Tag, Value};
use crate::symbolic::real;

impl Executor<'_> {
    pub(super) fn unary(&mut self, operator: UnaryOp, operand: &Value) -> Value {
        let (values, terms) = (self.values, self.terms);
        if operator == UnaryOp::Not {
            let truth = self.expect(operand, Tag::Boolean, TRUTH);
            return values.boolean(terms.not(truth));
        }
        let mut negated = values.plain(Tag::Integer);
        negated.slots[TAG] = operand.slots[TAG];
        negated.slots[NUMBER] = terms.subtract(terms.int(0), operand.slots[NUMBER]);
        let fits = terms.between(i64::MIN, negated.slots[NUMBER], i64::MAX);
        self.require(terms.or(values.is(operand, Tag::Real), terms.and(values.is(operand, Tag::Integer), fits)));
        Rc::new(negated)
    }

    pub(super) fn binary(&mut self, operator: BinaryOp, left: &Value, right: &Value) -> Value {
        use BinaryOp::*;
        let truth = match operator {
            Equal | NotEqual => self.equal(left, right),
            Less | GreaterEqual => self.less(left, right),
            Greater | LessEqual => self.less(right, left),
            _ => return self.arithmetic(operator, left, right),
        };
        self.values.boolean(if matches!(operator, Equal | Less | Greater) { truth } else { self.terms.not(truth) })
    }

    /// An integer that is the same for equal values, and that rises with `<`. A run meets finitely many values, so
    /// there is such a numbering.
    fn rank(&self, value: &Value) -> Term {
        self.terms.apply("rank", None, &[self.values.name_of(value)], Sort::Int)
    }

    fn equal(&mut self, left: &Value, right: &Value) -> Term {
        let (values, terms) = (self.values, self.terms);
        for (one, other) in [(left, right), (right, left)] {
            let is_mixed = terms.and(values.is(one, Tag::Integer), values.is(other, Tag::Real));
            self.require(terms.not(terms.or(values.is(one, Tag::Function), is_mixed)));
        }
        let both = |tag| values.are_both(left, right, tag);
        let same = |slot: usize| terms.equal(left.slots[slot], right.slots[slot]);
        let scalars = [(Tag::Integer, NUMBER), (Tag::Real, NUMBER), (Tag::Boolean, TRUTH), (Tag::String, TEXT)];
        let as_scalars = terms.any(scalars.map(|(tag, slot)| terms.and(both(tag), same(slot))));
        let may_be_equal = terms.any([both(Tag::Unit), both(Tag::Dict), terms.and(both(Tag::List), same(NUMBER))]);
        if may_be_equal == FALSE {
            return as_scalars;
        }
        let is_empty = |list: &Value| terms.equal(list.slots[NUMBER], terms.int(0));
        let are_empty = terms.all([both(Tag::List), is_empty(left), is_empty(right)]);
        terms.any([as_scalars, are_empty, terms.and(may_be_equal, terms.equal(self.rank(left), self.rank(right)))])
    }

    fn less(&mut self, left: &Value, right: &Value) -> Term {
        let (values, terms) = (self.values, self.terms);
        let [integers, reals, strings, lists] =
            [Tag::Integer, Tag::Real, Tag::String, Tag::List].map(|tag| values.are_both(left, right, tag));
        let mut less = terms.less(left.slots[NUMBER], right.slots[NUMBER]);
        let mut are_ordered = terms.any([integers, reals, strings]);
        if strings != FALSE {
            less = terms.ite(strings, terms.precedes(left.slots[TEXT], right.slots[TEXT]), less);
        }
        if lists != FALSE {
            let (a, b) = (self.rank(left), self.rank(right));
            let has_order = terms.apply("ordered", None, &terms.in_order(a, b), Sort::Bool);
            are_ordered = terms.or(are_ordered, terms.and(lists, has_order));
            let is_filled = |list: &Value| terms.less(terms.int(0), list.slots[NUMBER]);
            less = terms.ite(terms.all([lists, is_filled(left), is_filled(right)]), terms.less(a, b), less);
        }
        self.require(are_ordered);
        less
    }

    fn arithmetic(&mut self, operator: BinaryOp, left: &Value, right: &Value) -> Value {
        let (values, terms) = (self.values, self.terms);
        let both = |tag, is_allowed| if is_allowed { values.are_both(left, right, tag) } else { FALSE };
        let (integers, reals) = (both(Tag::Integer, true), both(Tag::Real, operator != BinaryOp::Remainder));
        let strings = both(Tag::String, operator == BinaryOp::Add);
        let (a, b) = (left.slots[NUMBER], right.slots[NUMBER]);
        let (mut result, mut succeeds) = (values.plain(Tag::Integer), strings);
        if reals != FALSE || strings != FALSE {
            result.slots[TAG] = if terms.is_constant(right.slots[TAG]) { right.slots[TAG] } else { left.slots[TAG] };
        }
        if integers != FALSE {
            let (number, exists) = self.of_integers(operator, a, b);
            result.slots[NUMBER] = number;
            succeeds = terms.or(succeeds, terms.and(integers, exists));
        }
        if reals != FALSE {
            let code = real::arithmetic(terms, operator, a, b);
            result.slots[NUMBER] = if integers == FALSE { code } else { terms.ite(reals, code, result.slots[NUMBER]) };
            succeeds = terms.or(succeeds, terms.and(reals, terms.between(-real::GREATEST, code, real::GREATEST)));
        }
        if strings != FALSE {
            result.slots[TEXT] = terms.concat(left.slots[TEXT], right.slots[TEXT]);
        }
        self.require(succeeds);
        Rc::new(result)
    }

    /// The result, and the condition under which there is one.
    fn of_integers(&self, operator: BinaryOp, a: Term, b: Term) -> (Term, Term) {
        let (terms, zero) = (self.terms, self.terms.int(0));
        let (number, is_defined) = match operator {
            BinaryOp::Add => (terms.add(a, b), TRUE),
            BinaryOp::Subtract => (terms.subtract(a, b), TRUE),
            BinaryOp::Multiply => (terms.arithmetic(Op::Multiply, a, b), TRUE),
            _ => {
                // SMT-LIB's division truncates only where the dividend isn't negative.
                let of_negative = terms.subtract(zero, terms.arithmetic(Op::Divide, terms.subtract(zero, a), b));
                let quotient = terms.ite(terms.less(a, zero), of_negative, terms.arithmetic(Op::Divide, a, b));
                if operator == BinaryOp::Remainder {
                    return (terms.subtract(a, terms.arithmetic(Op::Multiply, quotient, b)), terms.unequal(b, zero));
                }
                (quotient, terms.unequal(b, zero))
            }
        };
        (number, terms.and(is_defined, terms.between(i64::MIN, number, i64::MAX)))
    }
}
