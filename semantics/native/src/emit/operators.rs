//! Binary operators. Each goes by the shapes of its operands, and tags them if those don't suit it.

use super::body::Body;
use super::tagged;
use crate::ir::*;

impl<'p> Body<'_, 'p> {
    pub fn binary(&self, expr: &Expr<'p>, operator: BinaryOp, operands: &[Expr<'p>; 2]) -> String {
        use BinaryOp::*;
        match operator {
            And | Or => {
                // Brackets go only around the other of the two.
                let [left, right] = operands.each_ref().map(|expr| {
                    let is_other = matches!(expr.kind, ExprKind::Binary(inner @ (And | Or), _) if inner != operator);
                    let is_nested = is_other || matches!(expr.kind, ExprKind::Unary(UnaryOp::Truth, _));
                    self.boolean(expr, "a condition must be a Boolean", expr.at, is_nested)
                });
                format!("{left} {} {right}", operator.spelling())
            }
            Add | Subtract | Multiply | Divide | Remainder => self.calculation(expr, operator, operands),
            _ => self.comparison(operator, operands, self.line(expr.at)),
        }
    }

    fn calculation(&self, expr: &Expr<'p>, operator: BinaryOp, [left, right]: &[Expr<'p>; 2]) -> String {
        let (line, result) = (self.line(expr.at), self.typing.expr(expr));
        match (result, self.typing.expr(left), self.typing.expr(right)) {
            (_, Shape::Integer, Shape::Integer) => self.arithmetic(expr).0,
            (Shape::Real, Shape::Real, Shape::Real) => {
                format!("m::calculate<'{}'>({}, {}, {line})", operator.spelling(), self.expr(left), self.expr(right))
            }
            (Shape::Text, one, other) if one.is_text() && other.is_text() => {
                format!("m::join({}, {}, {line})", self.value(left, Shape::Text), self.chars(right))
            }
            (Shape::Integer, ..) => tagged::on_integers(operator, &self.tagged(left), &self.tagged(right), line),
            _ => {
                let value = tagged::binary(operator, &self.tagged(left), &self.tagged(right), line);
                match result {
                    Shape::Real => value + ".real()",
                    Shape::Text => value + ".take_text()",
                    _ => value,
                }
            }
        }
    }

    fn comparison(&self, operator: BinaryOp, [left, right]: &[Expr<'p>; 2], line: u32) -> String {
        let (sign, one, other) = (operator.spelling(), self.typing.expr(left), self.typing.expr(right));
        let is_equality = matches!(operator, BinaryOp::Equal | BinaryOp::NotEqual);
        let not = if operator == BinaryOp::NotEqual { "!" } else { "" };
        let plain = || format!("{} {sign} {}", self.nested(left), self.nested(right));
        match one {
            Shape::Integer | Shape::Real if one == other => plain(),
            Shape::Boolean | Shape::Tag if one == other && is_equality => plain(),
            _ if one.is_text() && other.is_text() && is_equality => {
                format!("{} {sign} {}", self.chars(left), self.chars(right))
            }
            _ if one.is_text() && other.is_text() => {
                format!("{}.order({}) {sign} 0", self.chars(left), self.chars(right))
            }
            _ if other.is_text() && is_equality => {
                tagged::binary(operator, &self.tagged(left), &self.chars(right), line)
            }
            _ if one.is_text() && is_equality => tagged::binary(operator, &self.tagged(right), &self.chars(left), line),
            Shape::List(_) if one == other && !is_equality => {
                self.context.types.compare(one);
                format!("m::order({}, {}, \"{sign}\", {line}) {sign} 0", self.expr(left), self.expr(right))
            }
            Shape::List(_) | Shape::Dict(_) | Shape::Record(_) if one == other && is_equality => {
                self.context.types.compare(one);
                let [left, right] = [left, right].map(|operand| match one {
                    Shape::Record(_) => format!("m::comparable({}, \"{sign}\", {line})", self.expr(operand)),
                    _ => self.expr(operand),
                });
                format!("{not}m::same({left}, {right})")
            }
            _ => tagged::binary(operator, &self.tagged(left), &self.tagged(right), line),
        }
    }
}
