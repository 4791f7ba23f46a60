//! Arithmetic on integers, with only the checks that their bounds leave a need for.

use super::body::Body;
use super::tagged;
use crate::ir::*;
use crate::ranges::Interval;

/// How tightly C++ binds `+` and `-`, `*`, and whatever has no operator.
const SUM: u8 = 0;
const PRODUCT: u8 = 1;
const CALL: u8 = 2;

impl<'p> Body<'_, 'p> {
    /// `expr`, an integer, and how tightly it binds.
    pub fn arithmetic(&self, expr: &Expr<'p>) -> (String, u8) {
        use BinaryOp::*;
        let &ExprKind::Binary(operator, ref operands) = &expr.kind else { return (self.expr(expr), CALL) };
        if operands.iter().any(|operand| self.typing.expr(operand) != Shape::Integer) {
            return (self.expr(expr), CALL);
        }
        let [left, right] = operands.each_ref().map(|operand| self.arithmetic(operand));
        let (bounds, line) = (self.context.ranges.operands(expr), self.line(expr.at));
        let function = tagged::function(operator);
        let are_within = |high| bounds.iter().all(|bound| bound.is_within(Interval::new(0, high)));
        let call = |function: &str| (format!("m::{function}({}, {}, {line})", left.0, right.0), CALL);
        match operator {
            // What no run gets to has no bounds, and could overflow in plain sight of the C++ compiler.
            _ if bounds.iter().any(|bound| bound.is_empty()) => call(function),
            Divide | Remainder if are_within(u32::MAX.into()) => call(&format!("{function}_as<std::uint32_t>")),
            Divide | Remainder if are_within(i64::MAX) => call(&format!("{function}_as<std::uint64_t>")),
            Add | Subtract | Multiply if bounds[0].apply(operator, bounds[1]).is_within(Interval::ALL) => {
                let power = if operator == Multiply { PRODUCT } else { SUM };
                let bracketed = |(code, binds): &(String, u8), least| {
                    if *binds < least { format!("({code})") } else { code.clone() }
                };
                // Two literals would be added as `int`s.
                let left = if operands.iter().all(Expr::is_constant) {
                    self.exact(&operands[0])
                } else {
                    bracketed(&left, power)
                };
                (format!("{left} {} {}", operator.spelling(), bracketed(&right, power + 1)), power)
            }
            _ => call(function),
        }
    }
}
