//! Conditions whose idiom says that a path runs only once, or that two exclude each other. These only dismiss alarms.

use clang_sys::*;
use sysm_base::Span;
use sysm_base::flow::{Comparison, Scalar, Term};
use sysm_facts::{Hint, Op, Pointer, Symbol};

use crate::describe::{Describer, Rounds};
use crate::tree::{CallForm, Cursor, Node};

impl<'u> Describer<'_, 'u> {
    /// A synthetic number, and the address where a write makes its value unknown.
    pub fn hidden_number(&mut self, span: Span) -> (Scalar, Pointer) {
        let at = self.scratch(span);
        (self.facts.number(vec![at], false), at)
    }

    pub fn set_number(&mut self, (number, at): (Scalar, Pointer), value: Option<Term>, span: Span) {
        if let Some(value) = value {
            self.push(Op::Hint(Hint::Becomes(Box::new((number, value)))), span);
        }
        self.push(Op::Write { at, ty: Symbol::ANY }, span);
    }

    pub fn count_rounds(&mut self, variable: Cursor<'u>, node: &Node<'u>) -> Option<Rounds<'u>> {
        if !self.has_moves {
            return None;
        }
        let range = self.span_of(node);
        let is_measured = self.subject.any(&|part| {
            part.kind() == CXCursor_CallExpr
                && self.counted_by(part).is_some_and(|it| self.are_spelled_alike(self.span_of(it), range))
        });
        let size = if is_measured { self.count_of(node.unwrapped()) } else { None };
        let remaining = self.hidden_number(range);
        self.set_number(remaining, size.map(Term::Scalar), range);
        self.conditions.rounds.push(Rounds { variable, range, remaining });
        self.conditions.rounds.last().copied()
    }

    pub fn next_round(&mut self, Rounds { range, remaining, .. }: Rounds<'u>) {
        self.push(Op::Hint(Hint::holds(Term::Scalar(remaining.0), Comparison::Greater, true)), range);
        self.set_number(remaining, Some(Term::Scalar(remaining.0).plus(-1)), range);
    }

    /// `&each == &range.back()`, or `std::holds_alternative<T>(v)`.
    pub fn idiom(&mut self, node: &Node<'u>) -> Option<(Term, Comparison)> {
        if let Some(variant) = self.arguments_of(node, "std::holds_alternative").and_then(|all| all.first().copied()) {
            let name = self.spelling(Span::new(self.span_of(node).start, self.span_of(variant).start));
            return Some((Term::Scalar(self.number(variant)?).plus(-self.literal(name)), Comparison::Equal));
        }
        let comparison = match node.binary_operator() {
            CXBinaryOperator_EQ => Comparison::Equal,
            CXBinaryOperator_NE => Comparison::Unequal,
            _ => return None,
        };
        let addressed =
            node.children.iter().map(Node::unwrapped).filter(|it| it.unary_operator() == CXUnaryOperator_AddrOf);
        let addressed = Vec::from_iter(addressed.flat_map(|it| it.expressions()).map(Node::unwrapped));
        let is_last_round = |rounds: &&Rounds<'u>| {
            addressed.iter().any(|it| it.referenced() == Some(rounds.variable))
                && addressed.iter().any(|it| self.is_back_of(it, rounds.range))
        };
        Some((Term::Scalar(self.conditions.rounds.iter().find(is_last_round)?.remaining.0), comparison))
    }

    pub fn arguments_of<'n>(&self, call: &'n Node<'u>, name: &str) -> Option<Vec<&'n Node<'u>>> {
        let form = self.has_moves.then(|| CallForm::of_call(call))??;
        (&*self.tree.qualified_name(form.callee?) == name).then_some(form.arguments)
    }
}
