//! Conditions, which become jumps rather than values.

use sysm_calculus::resolved::{BinaryOp, Expr, ExprKind, UnaryOp};

use super::{Compiler, Label};
use crate::code::{Op, Register};

fn compares(operator: BinaryOp) -> bool {
    use BinaryOp::*;
    matches!(operator, Equal | NotEqual | Less | LessEqual | Greater | GreaterEqual)
}

impl<'p> Compiler<'_, 'p> {
    /// Jumps to `target` if `condition` equals `when`.
    pub(super) fn branch(&mut self, condition: &Expr<'p>, when: bool, target: Label) {
        let top = self.top;

        match &condition.kind {
            ExprKind::Boolean(value) if *value != when => {}
            ExprKind::Unary(inner, operators) if operators.iter().all(|&each| each == UnaryOp::Not) => {
                self.branch(inner, when ^ (operators.len() % 2 == 1), target);
            }
            &ExprKind::ShortCircuit { ref operands, decisive } if let [earlier @ .., last] = &operands[..] => {
                let after = self.label();
                for operand in earlier {
                    self.branch(operand, decisive, if when == decisive { target } else { after });
                }
                self.branch(last, when, target);
                self.bind(after);
            }
            ExprKind::Chain(first, links)
                if let [link] = &links[..]
                    && compares(link.operator) =>
            {
                let (left, right) = self.operands(first, &link.operand);
                let op = Op::Compare { operator: link.operator, left, right, when, target };
                self.emit_with_operands(op, condition.span, [first.span, link.operand.span]);
            }
            _ => {
                let value = self.operand(condition);
                self.emit(Op::Test { value, when, target }, condition.span);
            }
        }
        self.top = top;
    }

    /// The value of an `&&` or `||` chain.
    pub(super) fn truth(&mut self, condition: &Expr<'p>, to: Register) {
        let (otherwise, after) = (self.label(), self.label());
        self.branch(condition, false, otherwise);
        self.emit(Op::Boolean { to, value: true }, condition.span);
        self.emit(Op::Jump { target: after }, condition.span);
        self.bind(otherwise);
        self.emit(Op::Boolean { to, value: false }, condition.span);
        self.bind(after);
    }
}
