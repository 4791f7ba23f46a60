//! Conditions, as branches.

use clang_sys::*;
use sysm_facts::{Comparison, Hint, Label, Number, Op, Sum};

use crate::clang::{Cursor, Node};
use crate::describe::Describer;

impl<'u> Describer<'_, 'u> {
    /// A condition that is a full expression. Its temporaries end whichever way it goes.
    pub(in crate::describe) fn condition(&mut self, node: &Node<'u>, otherwise: Label) {
        let [fails, holds] = [(); 2].map(|()| self.facts.label());
        let ((), temporaries) = self.with_temporaries(|this| this.test(node, fails));
        self.facts.jump(holds);
        self.facts.place(fails);
        self.end_temporaries(&temporaries);
        self.facts.jump(otherwise);
        self.facts.place(holds);
        self.end_temporaries(&temporaries);
    }

    /// Control goes on where the condition holds, and to `otherwise` where it doesn't.
    pub(in crate::describe) fn test(&mut self, node: &Node<'u>, otherwise: Label) {
        let inner = node.unwrapped();
        let is_logical = |operator| inner.binary_operator() == operator && inner.ty().is_integer();
        match (inner.kind(), &inner.children[..]) {
            (CXCursor_UnaryOperator, [operand])
                if inner.unary_operator() == CXUnaryOperator_LNot && inner.ty().is_integer() =>
            {
                let holds = self.facts.label();
                self.test(operand, holds);
                self.facts.jump(otherwise);
                self.facts.place(holds);
            }
            (CXCursor_BinaryOperator, [left, right]) if is_logical(CXBinaryOperator_LAnd) => {
                self.test(left, otherwise);
                self.test(right, otherwise);
            }
            (CXCursor_BinaryOperator, [left, right]) if is_logical(CXBinaryOperator_LOr) => {
                let [second, holds] = [(); 2].map(|()| self.facts.label());
                self.test(left, second);
                self.facts.jump(holds);
                self.facts.place(second);
                self.test(right, otherwise);
                self.facts.place(holds);
            }
            _ => {
                self.scalar(node);
                let comparison = self.comparison(inner);
                self.branch_on(comparison, otherwise);
            }
        }
    }

    /// Goes on where the comparison holds, and to `otherwise` where it doesn't.
    pub(in crate::describe) fn branch_on(&mut self, comparison: Option<(Sum, Comparison)>, otherwise: Label) {
        let Some((mut sum, comparison)) = comparison else { return self.facts.branch(otherwise) };
        let (holds, span) = (self.facts.label(), self.span);
        // z3 is asked only about conditions that test a number.
        if sum.terms.is_empty() {
            let constant = self.facts.number(Number::new("constant".into(), Vec::new()));
            self.push(Op::Hint(Hint::Becomes(constant, std::mem::replace(&mut sum, Sum::of(constant)))), span);
        }
        self.facts.branch(holds);
        self.push(Op::Hint(Hint::Holds(sum.clone(), comparison, false)), span);
        self.facts.jump(otherwise);
        self.facts.place(holds);
        self.push(Op::Hint(Hint::Holds(sum, comparison, true)), span);
    }

    /// Initialises a Boolean variable by branching, so that a later test of it tells of `condition` too.
    pub(in crate::describe) fn initialise_flag(&mut self, variable: Cursor<'u>, condition: &Node<'u>) {
        let [otherwise, done] = [(); 2].map(|()| self.facts.label());
        self.condition(condition, otherwise);
        self.set_variable(variable, Some(Sum::default().plus(1)));
        self.facts.jump(done);
        self.facts.place(otherwise);
        self.set_variable(variable, Some(Sum::default()));
        self.facts.place(done);
    }
}
