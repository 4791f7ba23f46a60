//! The built-in operators.

use clang_sys::*;
use sysm_base::flow::Term;
use sysm_facts::Op;

use crate::describe::{Describer, Value};
use crate::eligible::Sink;
use crate::tree::Node;

impl<'u> Describer<'_, 'u> {
    pub fn unary(&mut self, node: &Node<'u>, operand: &Node<'u>) -> Value {
        let (operator, span) = (node.unary_operator(), self.span_of(node));
        match operator {
            CXUnaryOperator_AddrOf => {
                let at = self.operand(operand).at();
                Value::address(if node.ty().is_data_pointer() { at } else { None })
            }
            CXUnaryOperator_Deref if node.ty().is_function() => Value::address(self.scalar(operand)),
            CXUnaryOperator_Deref => {
                self.need_owner(operand);
                let to = self.scalar(operand);
                Value { name: Some(span), ..self.dereference(to) }
            }
            CXUnaryOperator_PostInc..=CXUnaryOperator_PreDec => {
                let step = if matches!(operator, CXUnaryOperator_PostInc | CXUnaryOperator_PreInc) { 1 } else { -1 };
                let target = self.operand(operand);
                let next = self.sum(operand).map(|sum| sum.plus(step));
                self.update(operand, target, next);
                target.unnamed()
            }
            CXUnaryOperator_Extension | CXUnaryOperator_Real | CXUnaryOperator_Imag => self.operand(operand).unnamed(),
            CXUnaryOperator_Plus => Value::address(self.scalar(operand)),
            CXUnaryOperator_Minus | CXUnaryOperator_Not | CXUnaryOperator_LNot => {
                self.scalar(operand);
                Value::default()
            }
            _ => self.opaque(node),
        }
    }

    /// Changes a number or a pointer by some amount.
    fn update(&mut self, node: &Node<'u>, target: Value, next: Option<Term>) {
        let (Some(at), span) = (target.at(), self.span_of(node)) else { return };
        if node.ty().is_data_pointer() {
            let before = self.load(at, span);
            self.note_step(Some(before), node.ty(), span);
            let after = self.inside(before, span);
            self.store(at, Some(after), span);
        }
        self.assign_number(node, target, next);
    }

    pub fn binary(&mut self, node: &Node<'u>, left: &Node<'u>, right: &Node<'u>) -> Value {
        let (operator, span) = (node.binary_operator(), self.span_of(node));
        match operator {
            CXBinaryOperator_LAnd | CXBinaryOperator_LOr if node.ty().is_integer() => {
                let done = self.facts.label();
                self.test(node, done);
                self.facts.place(done);
                Value::default()
            }
            CXBinaryOperator_Comma => {
                self.discard(left);
                Value { is_new: false, ..self.operand(right).unnamed() }
            }
            CXBinaryOperator_Assign..=CXBinaryOperator_OrAssign => self.assignment(left, right, operator),
            CXBinaryOperator_PtrMemD | CXBinaryOperator_PtrMemI => {
                let object =
                    if operator == CXBinaryOperator_PtrMemI { self.scalar(left) } else { self.operand(left).at() };
                self.scalar(right);
                Value::object(object.map_or(self.world, |at| self.inside(at, span)))
            }
            _ if [left, right].iter().any(|operand| operand.ty().is_class()) => self.opaque(node),
            _ => {
                let operands = self.unsequenced(2, true, |this, index| this.scalar(&node.children[index]));
                if let [Some(one), Some(other)] = operands[..] {
                    self.push(Op::Identify { at: one, against: Some(other) }, span);
                    self.push(Op::Identify { at: other, against: Some(one) }, span);
                }
                let array = if node.ty().is_data_pointer() { operands.into_iter().flatten().next() } else { None };
                self.note_step(array, node.ty(), span);
                Value::address(array.map(|array| self.inside(array, span)))
            }
        }
    }

    fn assignment(&mut self, left: &Node<'u>, right: &Node<'u>, operator: CXBinaryOperatorKind) -> Value {
        let span = self.span_of(left);
        let operands = self.unsequenced(2, false, |this, index| match index {
            // In C, a structure is assigned without a call.
            0 if right.ty().is_class() => this.operand(right),
            0 => {
                this.note_trivial_copy(right.unwrapped());
                Value::address(this.scalar(right))
            }
            _ => this.operand(left),
        });
        let (source, target) = (operands[0], operands[1]);
        let at = self.address(target, left.ty(), span);
        if right.ty().is_class() {
            self.copy(right, source.unnamed(), at, Sink::Stored);
            self.write(at, left.ty(), span);
        } else if operator == CXBinaryOperator_Assign {
            let (value, next) = (self.rvalue(source, right.ty(), span), self.sum(right));
            self.store(at, value, span);
            self.assign_number(left, target, next);
        } else {
            let next = self.updated(left, operator, right);
            self.update(left, target, next);
        }
        target.unnamed()
    }
}
