//! Expressions.

mod braces;
mod condition;
mod lambda;
mod name;
mod observation;

use clang_sys::*;
use sysm_calculus::Span;

use super::copy::Sink;
use super::memory::{Fit, Loc, Value, WORLD, inside, outside};
use super::{Input, Lowering, Slot};
use crate::clang::{Node, Type};
pub(super) use observation::Observation;

impl<'c, 'u> Lowering<'c, 'u> {
    /// Lowers `node` and demands its result.
    pub(super) fn evaluate(&mut self, node: &'c Node<'u>) -> Value {
        let value = self.operand(node);
        self.mention(&value, self.span_of(node));
        Value { name: None, moved_by: None, ..value }
    }

    /// Lowers `node`, and leaves it to the caller to demand, take or refill the object that it designates.
    pub(super) fn operand(&mut self, node: &'c Node<'u>) -> Value {
        if let Some(inner) = node.wrapped() {
            let value = self.operand(inner);
            return self.convert(value, inner.ty(), node.ty());
        }
        match (node.kind(), &node.children[..]) {
            (CXCursor_DeclRefExpr, _) => self.name(node),
            (CXCursor_MemberRefExpr, _) => self.member(node),
            (CXCursor_CXXThisExpr, _) => {
                self.meet(node);
                Value::pointing_to(self.this().at)
            }
            (CXCursor_CallExpr, _) => self.call(node),
            (CXCursor_InitListExpr, _) => self.braces(node, Some(node.ty()), self.sink_of(node)),
            (CXCursor_LambdaExpr, _) => self.lambda(node),
            (CXCursor_UnaryOperator, [operand]) => self.unary(node, operand),
            (CXCursor_BinaryOperator | CXCursor_CompoundAssignOperator, [left, right]) => {
                self.binary(node, left, right)
            }
            (CXCursor_ConditionalOperator, [_, _, _]) => {
                let sink = self.sink_of(node);
                self.choice(node, |this, arm| {
                    let value = this.evaluate_into(arm, sink);
                    match value.moved_by {
                        Some(_) => this.transfer(arm, &value, sink),
                        None => this.mention(&value, this.span_of(arm)),
                    }
                    if value.moved_by.is_some() { Value::pointing_to(value.sources()) } else { value }
                })
            }
            (CXCursor_ArraySubscriptExpr, [_, _]) => {
                let operands = self.unsequenced(2, false, |this, index| this.evaluate(&node.children[index]));
                self.dereference(inside(operands.into_iter().flat_map(|operand| operand.to)), node.ty())
            }
            (
                CXCursor_CStyleCastExpr
                | CXCursor_CXXStaticCastExpr
                | CXCursor_CXXConstCastExpr
                | CXCursor_CXXFunctionalCastExpr,
                [.., inner],
            )
            | (CXCursor_CXXDynamicCastExpr | CXCursor_CXXReinterpretCastExpr, [.., inner]) => self.cast(node, inner),
            (CXCursor_CXXThrowExpr, thrown) => {
                for thrown in thrown {
                    let value = self.evaluate(thrown);
                    self.escape(WORLD, &value.to);
                }
                self.disturb_shares(self.span_of(node));
                self.throw();
                Value::default()
            }
            (CXCursor_CXXNewExpr | CXCursor_CXXDeleteExpr, parts) => {
                let parts: Vec<_> = parts.iter().filter(|part| part.is_expression()).collect();
                let values = self.unsequenced(parts.len(), false, |this, index| this.evaluate(parts[index]));
                let pointees = values.into_iter().flat_map(|value| value.to).collect();
                self.may_refill(&self.memory.reach(&pointees), self.span_of(node));
                self.change(&self.memory.reach(&pointees), None, self.span_of(node));
                if node.kind() == CXCursor_CXXNewExpr {
                    self.escape(WORLD, &pointees);
                } else {
                    self.change_anything(self.span_of(node));
                }
                self.disturb_shares(self.span_of(node));
                self.may_throw();
                Value::pointing_to(outside(WORLD))
            }
            // `sizeof`, `alignof` and `noexcept` evaluate nothing.
            (CXCursor_UnaryExpr | CXCursor_SizeOfPackExpr, _) => {
                let has_variable_length =
                    node.children.iter().any(|operand| operand.ty().kind() == CXType_VariableArray)
                        || node.integer().is_none();
                if self.is_spelled_out(node) && !has_variable_length {
                    self.meet_all(self.span_of(node));
                }
                Value::default()
            }
            (_, []) if node.ty().is_inert() => Value::default(),
            (_, []) => self.dereference(outside(WORLD), node.ty()),
            _ => self.opaque(node),
        }
    }

    /// Something that isn't understood. It may do anything with its operands, any number of times.
    pub(super) fn opaque(&mut self, node: &'c Node<'u>) -> Value {
        self.walk.opaque += 1;
        let values = self.unsequenced(node.children.len(), false, |this, index| match &node.children[index] {
            child if child.is_expression() => this.evaluate(child),
            child => {
                this.walk.is_confused |=
                    !matches!(child.kind(), CXCursor_OverloadedDeclRef | CXCursor_MemberRef | CXCursor_ParmDecl);
                this.statement(child);
                Value::default()
            }
        });
        self.walk.opaque -= 1;
        let sources = values.iter().flat_map(Value::sources).collect();
        self.may_refill(&self.memory.reach(&sources), self.span_of(node));
        self.change(&(&self.memory.reach(&sources) | &outside(WORLD)), None, self.span_of(node));
        self.escape(WORLD, &sources);
        self.disturb_shares(self.span_of(node));
        self.may_throw();
        self.dereference(outside(WORLD), node.ty())
    }

    /// The object of type `ty` at one of `at`.
    pub(super) fn dereference(&self, at: super::Locs, ty: Type<'u>) -> Value {
        let at = if at.is_empty() { outside(WORLD) } else { at };
        let to = if self.may_hold_pointers(ty) { self.memory.contents(&at) } else { Default::default() };
        Value { at, to, is_indirect: true, ..Value::default() }
    }

    fn convert(&mut self, mut value: Value, from: Type<'u>, to: Type<'u>) -> Value {
        let as_base = |locs: &mut super::Locs| {
            *locs = locs.iter().map(|loc| Loc { fit: loc.fit.max(Fit::Base), ..*loc }).collect()
        };
        let pointees = (from.pointee().map(Type::plain), to.pointee().map(Type::plain));
        if from.element().is_some() && to.is_pointer() {
            self.may_use(&value.at, value.name.unwrap_or(self.span));
            // The array may be a temporary, whose elements then stand in for it.
            return Value::pointing_to(if value.at.is_empty() { value.to } else { inside(value.at) });
        } else if from.is_class() && to.is_class() && from.plain() != to.plain() {
            as_base(&mut value.at);
            value.stand_in.iter_mut().for_each(|loc| loc.fit = Fit::Base);
        } else if pointees.0 != pointees.1 && to.is_pointer() {
            as_base(&mut value.to);
        } else if to.is_inert() && !from.is_inert() {
            self.mention(&value, value.name.unwrap_or(self.span));
            return Value::default();
        }
        value
    }

    fn cast(&mut self, node: &'c Node<'u>, inner: &'c Node<'u>) -> Value {
        let (from, to, span) = (inner.ty(), node.ty(), self.span_of(node));
        let value = self.evaluate_into(inner, self.sink_of(node));
        let is_const = |ty: Type<'u>| ty.pointee().unwrap_or(ty).is_const();
        self.walk.sees_through_const |= node.kind() == CXCursor_CXXConstCastExpr
            || (is_const(inner.unwrapped().ty())
                && !is_const(to)
                && (to.is_pointer() || (to.is_class() && !value.at.is_empty())));
        if node.kind() == CXCursor_CXXDynamicCastExpr {
            self.may_throw();
        }
        let target = Span::new(span.start, self.span_of(inner).start.max(span.start));
        let to_rvalue = self.is_spelled_out(node) && self.text.words(target).any(|word| word == "&&");
        if to_rvalue && value.name.is_some() {
            return Value { moved_by: Some(span), ..self.convert(value, from, to) };
        }
        self.mention(&value, span);
        let is_reinterpreted = match (from.pointee().map(Type::plain), to.pointee().map(Type::plain)) {
            (Some(_), None) => !matches!(to.kind(), CXType_Void | CXType_Bool),
            (None, None) => {
                node.kind() == CXCursor_CXXReinterpretCastExpr
                    || (from.is_class() && to.kind() != CXType_Void && !to.is_class())
            }
            _ => false,
        };
        if is_reinterpreted {
            self.escape(WORLD, &value.sources());
        }
        let mut value = Value { name: None, moved_by: None, ..self.convert(value, from, to) };
        if to.is_pointer() && from.pointee().map(Type::plain) != to.pointee().map(Type::plain) {
            // It may lead from a field to the object around it.
            let around = value.to.iter().map(|&loc| self.memory.whole(self.memory.root_of(loc))).collect::<Vec<_>>();
            value.to.extend(around.into_iter().filter(|_| node.kind() != CXCursor_CXXDynamicCastExpr));
            // What is stored through it may be of any type.
            value.to = &inside(value.to) | &outside(WORLD);
        }
        value
    }

    fn unary(&mut self, node: &'c Node<'u>, operand: &'c Node<'u>) -> Value {
        let (operator, value) = (node.unary_operator(), self.evaluate(operand));
        match operator {
            CXUnaryOperator_AddrOf => {
                // An alias has its source's address, and a copy hasn't.
                self.walk.sees_through_const |= operand.ty().is_const()
                    && value.at.iter().any(|&loc| {
                        matches!(
                            self.memory.roots[self.memory.root_of(loc)].slot,
                            Some(Slot::Referent(Input::Parameter(_)))
                        )
                    });
                self.change(
                    &value.at.iter().copied().filter(|&loc| !self.memory.is_exposed(loc)).collect(),
                    None,
                    self.span_of(node),
                );
                Value::pointing_to(if value.at.is_empty() { value.to } else { value.at })
            }
            CXUnaryOperator_Deref => Value { name: Some(self.span_of(node)), ..self.dereference(value.to, node.ty()) },
            CXUnaryOperator_PostInc..=CXUnaryOperator_PreDec => {
                let step = if matches!(operator, CXUnaryOperator_PostInc | CXUnaryOperator_PreInc) { 1 } else { -1 };
                self.store(&value.at, &inside(value.to.clone()));
                let next = self.linear(operand).map(|linear| linear.plus(step));
                self.change(&value.at, Some(operand.ty()), self.span_of(node));
                self.assign_number(&value, next, self.span_of(node));
                value
            }
            _ => Value {
                to: value.to,
                at: if operator == CXUnaryOperator_Extension { value.at } else { Default::default() },
                ..Value::default()
            },
        }
    }

    fn binary(&mut self, node: &'c Node<'u>, left: &'c Node<'u>, right: &'c Node<'u>) -> Value {
        let operator = node.binary_operator();
        // In a generic lambda the operator may turn out to be overloaded.
        if [left, right]
            .iter()
            .any(|operand| matches!(operand.ty().kind(), CXType_Dependent | CXType_Unexposed | CXType_Auto))
        {
            return self.opaque(node);
        }
        match operator {
            CXBinaryOperator_LAnd | CXBinaryOperator_LOr => {
                let done = self.walk.graph.target();
                self.test(node, done);
                self.walk.graph.place(done);
                Value::default()
            }
            CXBinaryOperator_Comma => {
                self.evaluate(left);
                self.evaluate(right)
            }
            CXBinaryOperator_Assign..=CXBinaryOperator_OrAssign => {
                let is_plain = operator == CXBinaryOperator_Assign;
                let operands = self.unsequenced(2, false, |this, index| match index {
                    0 => this.evaluate_into(right, Sink::Stored),
                    _ => this.evaluate(left),
                });
                let (source, target) = (&operands[0], &operands[1]);
                self.mention(source, self.span_of(right));
                self.store(&target.at, &if is_plain { source.to.clone() } else { inside(target.to.clone()) });
                let next = self.linear(right).filter(|_| is_plain);
                self.change(&target.at, Some(left.ty()), self.span_of(left));
                self.assign_number(target, next, self.span_of(left));
                Value { to: &source.to | &target.to, ..target.clone() }
            }
            CXBinaryOperator_PtrMemD | CXBinaryOperator_PtrMemI => self.opaque(node),
            _ => {
                let operands = self.unsequenced(2, true, |this, index| this.evaluate(&node.children[index]));
                let pointees = operands.into_iter().flat_map(|operand| operand.to).filter(|_| node.ty().is_pointer());
                Value::pointing_to(inside(pointees))
            }
        }
    }

    /// A `?:`, whose arms `lower_arm` lowers and demands.
    pub(super) fn choice(
        &mut self,
        node: &'c Node<'u>,
        mut lower_arm: impl FnMut(&mut Self, &'c Node<'u>) -> Value,
    ) -> Value {
        let (otherwise, done) = (self.walk.graph.target(), self.walk.graph.target());
        let head = self.span_of(&node.children[0]);
        self.test(&node.children[0], otherwise);
        self.walk.graph.enter_region(false, head);
        let one = lower_arm(self, &node.children[1]);
        self.walk.graph.jump(done);
        self.walk.graph.place(otherwise);
        let other = lower_arm(self, &node.children[2]);
        self.walk.graph.leave_region();
        self.walk.graph.place(done);
        one.or(other)
    }
}
