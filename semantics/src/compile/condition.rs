//! Conditions, which become jumps rather than values.

use sysm_calculus::syntax::{BinaryOp, Expr, ExprKind, UnaryOp};

use super::{Compiler, Label};
use crate::code::{Op, Register};

pub(super) fn short_circuits(rest: &[(BinaryOp, Expr)]) -> bool {
    matches!(rest, [(BinaryOp::And | BinaryOp::Or, _), ..])
}

fn compares(operator: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(operator, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual)
}

impl<'p> Compiler<'_, 'p> {
    /// Jumps to `target` if `condition` equals `when`.
    pub(super) fn branch(&mut self, condition: &'p Expr, when: bool, target: Label) {
        let top = self.top;
        let condition = condition.without_parens();
        match &condition.kind {
            ExprKind::Boolean(value) if *value != when => {}
            ExprKind::Unary(operators, inner) if operators.iter().all(|&each| each == UnaryOp::Not) => {
                self.branch(inner, when ^ (operators.len() % 2 == 1), target);
            }
            ExprKind::Chain(first, rest) if short_circuits(rest) => {
                let decisive = rest[0].0 == BinaryOp::Or;
                let after = self.label();
                let mut operand = &**first;
                for (_, next) in rest {
                    self.branch(operand, decisive, if when == decisive { target } else { after });
                    operand = next;
                }
                self.branch(operand, when, target);
                self.bind(after);
            }
            ExprKind::Chain(first, rest) if rest.len() == 1 && compares(rest[0].0) => {
                let (operator, second) = (rest[0].0, &rest[0].1);
                let (left, right, spans) = self.read_pair(first, second);
                self.emit_with_operands(Op::Compare { operator, left, right, when, target }, condition.span, spans);
            }
            _ => {
                let value = self.read(condition);
                self.emit(Op::Test { value, when, target }, condition.span);
            }
        }
        self.top = top;
    }

    /// The value of an `&&` or `||` chain.
    pub(super) fn truth(&mut self, condition: &'p Expr, to: Register) {
        let (otherwise, after) = (self.label(), self.label());
        self.branch(condition, false, otherwise);
        self.emit(Op::Boolean { to, value: true }, condition.span);
        self.emit(Op::Jump { target: after }, condition.span);
        self.bind(otherwise);
        self.emit(Op::Boolean { to, value: false }, condition.span);
        self.bind(after);
    }
}
