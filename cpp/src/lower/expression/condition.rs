//! Conditions, and what they say about integers. z3 uses that to dismiss alarms, and never to allow a move.

use clang_sys::*;
use sysm_calculus::Span;
use sysm_calculus::flow::{Effect, Fact, Linear, Relation, Target};

use crate::clang::Node;
use crate::lower::Lowering;
use crate::lower::memory::{Fit, Value};

impl<'c, 'u> Lowering<'c, 'u> {
    /// Lowers a condition. Control goes on where it holds, and to `otherwise` where it doesn't.
    pub(in crate::lower) fn test(&mut self, node: &'c Node<'u>, otherwise: Target) {
        let (inner, holds) = (node.unwrapped(), self.walk.graph.target());
        match (inner.kind(), &inner.children[..]) {
            (CXCursor_UnaryOperator, [operand])
                if inner.unary_operator() == CXUnaryOperator_LNot && inner.ty().is_integer() =>
            {
                self.test(operand, holds);
                self.walk.graph.jump(otherwise);
                self.walk.graph.place(holds);
            }
            (CXCursor_BinaryOperator, [left, right])
                if inner.binary_operator() == CXBinaryOperator_LAnd && inner.ty().is_integer() =>
            {
                self.test(left, otherwise);
                self.test(right, otherwise);
                self.walk.graph.place(holds);
            }
            (CXCursor_BinaryOperator, [left, right])
                if inner.binary_operator() == CXBinaryOperator_LOr && inner.ty().is_integer() =>
            {
                let second = self.walk.graph.target();
                self.test(left, second);
                self.walk.graph.jump(holds);
                self.walk.graph.place(second);
                self.test(right, otherwise);
                self.walk.graph.place(holds);
            }
            _ => {
                self.evaluate(node);
                let comparison = self.comparison(inner);
                self.branch_on(comparison, otherwise);
                self.walk.graph.place(holds);
            }
        }
    }

    /// Goes on where the comparison holds, and to `otherwise` where it doesn't.
    pub(in crate::lower) fn branch_on(&mut self, mut comparison: Option<(Linear, Relation)>, otherwise: Target) {
        let holds = self.walk.graph.target();
        // z3 is asked only about conditions that test a variable.
        if let Some((linear, _)) = comparison.as_mut().filter(|(linear, _)| self.has_moves && linear.terms.is_empty()) {
            let constant = self.walk.graph.variable("<constant>");
            self.walk.graph.supply_on_entry(constant);
            self.walk.graph.fact(Fact::Becomes(constant, std::mem::replace(linear, Linear::of(constant))));
        }
        self.walk.graph.branch(holds);
        if let Some((linear, relation)) = comparison.clone() {
            self.walk.graph.fact(Fact::Holds(linear, relation.negated()));
        }
        self.walk.graph.jump(otherwise);
        self.walk.graph.place(holds);
        if let Some((linear, relation)) = comparison {
            self.walk.graph.fact(Fact::Holds(linear, relation));
        }
    }

    /// Initialises a Boolean variable by branching, so that a later test of it tells of `condition` too.
    pub(in crate::lower) fn initialise_flag(&mut self, place: usize, condition: &'c Node<'u>, span: Span) {
        let (otherwise, done) = (self.walk.graph.target(), self.walk.graph.target());
        let set = |this: &mut Self, number| {
            this.touch(Effect::Supply, place, span);
            let place = this.place_id(place);
            this.walk.graph.fact(Fact::Becomes(place, Linear::default().plus(number)));
        };
        self.test(condition, otherwise);
        set(self, 1);
        self.walk.graph.jump(done);
        self.walk.graph.place(otherwise);
        set(self, 0);
        self.walk.graph.place(done);
    }

    fn comparison(&mut self, node: &'c Node<'u>) -> Option<(Linear, Relation)> {
        if let Some(comparison) = self.compared_objects(node) {
            return Some(comparison);
        }
        let relation = match node.binary_operator() {
            CXBinaryOperator_EQ => Relation::Equal,
            CXBinaryOperator_NE => Relation::Unequal,
            CXBinaryOperator_LT => Relation::Less,
            CXBinaryOperator_LE => Relation::AtMost,
            CXBinaryOperator_GT => Relation::Greater,
            CXBinaryOperator_GE => Relation::AtLeast,
            _ => return Some((self.linear(node)?, Relation::Unequal)),
        };
        let [left, right] = &node.children[..] else { return None };
        Some((self.linear(left)?.add(-1, self.linear(right)?), relation))
    }

    /// `node` as a sum of variables and constants, where it is one.
    pub(in crate::lower) fn linear(&mut self, node: &'c Node<'u>) -> Option<Linear> {
        self.sum(node).or_else(|| self.observe(node.unwrapped()))
    }

    fn sum(&mut self, node: &'c Node<'u>) -> Option<Linear> {
        let node = node.unwrapped();
        if node.kind() == CXCursor_CXXNullPtrLiteralExpr {
            return Some(Linear::default());
        }
        if !node.ty().is_integer() && !node.ty().is_pointer() {
            return None;
        }
        let is_constant = node.referenced().is_some_and(|named| {
            named.kind() == CXCursor_EnumConstantDecl || (named.has_global_storage() && named.ty().is_const())
        });
        match (node.kind(), &node.children[..], node.binary_operator()) {
            (CXCursor_IntegerLiteral | CXCursor_CXXBoolLiteralExpr | CXCursor_CharacterLiteral, ..) => {
                Some(Linear::default().plus(node.integer()?))
            }
            (CXCursor_DeclRefExpr, ..) if is_constant => Some(Linear::default().plus(node.integer()?)),
            (CXCursor_DeclRefExpr | CXCursor_MemberRefExpr, ..) => {
                let place = self.number_at(node)?;
                Some(Linear::of(self.place_id(place)))
            }
            (CXCursor_BinaryOperator, [left, right], operator @ (CXBinaryOperator_Add | CXBinaryOperator_Sub)) => {
                Some(self.linear(left)?.add(if operator == CXBinaryOperator_Add { 1 } else { -1 }, self.linear(right)?))
            }
            _ => None,
        }
    }

    fn number_at(&mut self, node: &'c Node<'u>) -> Option<usize> {
        let node = node.unwrapped();
        match node.kind() {
            _ if node.ty().is_volatile() => None,
            CXCursor_DeclRefExpr => {
                let root = &self.memory.roots[*self.memory.variables.get(&node.referenced()?)?];
                root.binding.as_ref().map_or(Some(root.place), Value::certain_place)
            }
            CXCursor_MemberRefExpr => {
                let field = node
                    .referenced()
                    .filter(|field| field.kind() == CXCursor_FieldDecl && field.ty().referent().is_none())?;
                let owner = match node.children.first() {
                    None => self.this().only()?.place,
                    Some(base) => self.number_at(base).filter(|_| base.ty().is_class())?,
                };
                Some(self.memory.field(owner, field))
            }
            _ => None,
        }
    }

    pub(in crate::lower) fn assign_number(&mut self, target: &Value, next: Option<Linear>, span: Span) {
        if target.stand_in.is_none() {
            target.at.iter().for_each(|loc| self.refill_elements(loc.place, span));
        }
        match target.certain_place().zip(next) {
            Some((place, next)) => {
                let id = self.place_id(place);
                self.walk.graph.fact(Fact::Becomes(id, next));
                self.walk.touches.push(crate::lower::Touch { effect: Effect::MaySupply, place, span });
            }
            None => target
                .at
                .iter()
                .chain(&target.stand_in)
                .filter(|loc| loc.fit == Fit::Whole)
                .for_each(|loc| self.touch(Effect::MaySupply, loc.place, span)),
        }
    }
}
