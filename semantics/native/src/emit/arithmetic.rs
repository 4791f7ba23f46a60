//! Arithmetic on integers, with only the checks that their bounds leave a need for.

use super::body::Body;
use super::tagged;
use crate::ir::*;
use crate::ranges::Interval;

/// How tightly C++ binds `+` and `-`, `*`, and whatever has no operator.
const SUM: u8 = 0;
const PRODUCT: u8 = 1;
const CALL: u8 = 2;

/// How many operators may be worked out in vain to spare a branch.
const MOST_SPECULATED: usize = 3;

/// What the bounds of its operands allow an operator to be.
enum Form {
    Checked,
    /// It can't overflow.
    Plain,
    /// A division of integers that fit this unsigned type.
    Unsigned(&'static str),
}

impl<'p> Body<'_, 'p> {
    /// The parts of `expr`, if it is an operator on integers.
    fn operation<'e>(&self, expr: &'e Expr<'p>) -> Option<(BinaryOp, &'e [Expr<'p>; 2], Form)> {
        use BinaryOp::*;
        let &ExprKind::Binary(operator, ref operands) = &expr.kind else { return None };
        let bounds = self.context.ranges.operands(expr);
        let are_within = |high| bounds.iter().all(|bound| bound.is_within(Interval::new(0, high)));
        let form = match operator {
            // What no run gets to has no bounds, and could overflow in plain sight of the C++ compiler.
            _ if bounds.iter().any(|bound| bound.is_empty()) => Form::Checked,
            Divide | Remainder if are_within(u32::MAX.into()) => Form::Unsigned("std::uint32_t"),
            Divide | Remainder if are_within(i64::MAX) => Form::Unsigned("std::uint64_t"),
            Add | Subtract | Multiply if bounds[0].apply(operator, bounds[1]).is_within(Interval::ALL) => Form::Plain,
            _ => Form::Checked,
        };
        operands.iter().all(|operand| self.typing.expr(operand) == Shape::Integer).then_some((operator, operands, form))
    }

    /// `expr`, an integer, and how tightly it binds.
    pub fn arithmetic(&self, expr: &Expr<'p>) -> (String, u8) {
        let Some((operator, operands, form)) = self.operation(expr) else { return (self.expr(expr), CALL) };
        let [left, right] = operands.each_ref().map(|operand| self.arithmetic(operand));
        let (function, line) = (tagged::function(operator), self.line(expr.at));
        match form {
            Form::Checked => (format!("m::{function}({}, {}, {line})", left.0, right.0), CALL),
            Form::Unsigned(kind) => (format!("m::{function}_as<{kind}>({}, {}, {line})", left.0, right.0), CALL),
            Form::Plain => {
                let power = if operator == BinaryOp::Multiply { PRODUCT } else { SUM };
                let bracketed = |(code, binds), least| if binds < least { format!("({code})") } else { code };
                // Two literals would be added as `int`s.
                let is_literal = operands.iter().all(Expr::is_constant);
                let left = if is_literal { self.exact(&operands[0]) } else { bracketed(left, power) };
                (format!("{left} {} {}", operator.spelling(), bracketed(right, power + 1)), power)
            }
        }
    }

    /// One statement for `if condition { assignment }`, where a little arithmetic is cheaper than a wrong guess by the
    /// processor. C++ compilers do this by themselves only where there is none.
    pub fn selection(&self, condition: &Expr<'p>, assignment: &Stmt<'p>) -> Option<String> {
        let StmtKind::Assign(target, value) = &assignment.kind else { return None };
        let (operator, [left, right], form) = self.operation(value)?;
        if !self.is_at_hand(target) {
            return None;
        }
        let (place, mut budget) = (self.place(target), MOST_SPECULATED);
        let select = |chosen, other| format!("m::select({}, {chosen}, {other})", self.condition(condition));
        let value = match (operator, form) {
            (BinaryOp::Add | BinaryOp::Subtract, Form::Checked) if left.place().is_some_and(|left| left.is(target)) => {
                let change = select(self.speculated(right, &mut budget)?, "0");
                format!("m::{}({place}, {change}, {})", tagged::function(operator), self.line(value.at))
            }
            _ => select(self.speculated(value, &mut budget)?, &place),
        };
        Some(format!("{place} = {value};"))
    }

    /// `expr` in arithmetic that wraps around, and is so right within the bounds and harmless outside them.
    fn speculated(&self, expr: &Expr<'p>, budget: &mut usize) -> Option<String> {
        let Some((operator, [left, right], form)) = self.operation(expr) else {
            let is_safe = expr.place().map_or(expr.is_constant(), |place| self.is_at_hand(place));
            return is_safe.then(|| format!("m::Word({})", self.expr(expr)));
        };
        *budget = budget.checked_sub(1)?;
        match (form, &right.kind) {
            (Form::Plain, _) | (Form::Unsigned(_), ExprKind::Integer(1..)) => {
                let (left, right) = (self.speculated(left, budget)?, self.speculated(right, budget)?);
                Some(format!("({left} {} {right})", operator.spelling()))
            }
            _ => None,
        }
    }

    /// Whether it is an integer that lies in a variable, and can so be read wherever that is declared.
    fn is_at_hand(&self, place: &Place<'p>) -> bool {
        let root = self.function.variables[place.root];
        let is_flat = self.typing.shapes.is_flat(root.shape) && root.holding != Holding::Alias;
        is_flat
            && self.locals[place.root].is_declared
            && self.typing.always_exists(place)
            && self.typing.place(place) == Shape::Integer
    }
}
