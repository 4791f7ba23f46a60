//! Which expressions can fault.

use super::builtins;
use super::shape::Shape;
use super::tree::{BinaryOp, Expr, ExprKind, Place, Step, UnaryOp};
use super::typing::Typing;

impl<'p> Typing<'_, 'p> {
    /// Whether anything in `expr` can fault, other than by a lack of memory.
    pub fn can_fault(self, expr: &Expr<'p>) -> bool {
        let mut can_fault = false;
        expr.exprs(&mut |part| can_fault |= !self.always_works(part));
        can_fault
    }

    /// Whether every step of `place` is a field that its owner always has.
    pub fn always_exists(self, place: &Place<'p>) -> bool {
        let field = |owner, (step, _): &(Step, _)| match (owner, step) {
            (Shape::Record(record), Step::Field(name)) => {
                self.shapes.records[record].field(name).filter(|field| !field.is_optional).map(|field| field.shape)
            }
            _ => None,
        };
        place.steps.iter().try_fold(self.variables[place.root].shape, field).is_some()
    }

    fn always_works(self, expr: &Expr<'p>) -> bool {
        use BinaryOp::*;
        match &expr.kind {
            ExprKind::Place(place) => self.always_exists(place),
            ExprKind::Unary(operator, operand) => matches!(
                (operator, self.expr(operand)),
                (UnaryOp::Not | UnaryOp::Truth, Shape::Boolean)
                    | (UnaryOp::Len, Shape::List(_) | Shape::Dict(_) | Shape::Tag | Shape::Text)
                    | (UnaryOp::Negate, Shape::Real)
                    | (UnaryOp::Routine, Shape::Record(_))
            ),
            ExprKind::Binary(operator, operands) => {
                match (operator, operands.each_ref().map(|operand| self.expr(operand))) {
                    (Divide | Remainder, [Shape::Integer, _]) => matches!(operands[1].kind, ExprKind::Integer(1..)),
                    (Subtract | Multiply | Divide | Remainder, _) => false,
                    (_, [left, right]) if left.is_text() && right.is_text() => true,
                    (Add, _) => false,
                    (And | Or | Equal | NotEqual, [Shape::Boolean, Shape::Boolean]) => true,
                    (Equal | NotEqual, [Shape::List(_), Shape::List(_)] | [Shape::Dict(_), Shape::Dict(_)]) => true,
                    (_, shapes) => shapes == [Shape::Integer; 2] || shapes == [Shape::Real; 2],
                }
            }
            ExprKind::Range(_, bounds) => bounds.iter().all(|bound| self.expr(bound) == Shape::Integer),
            &ExprKind::Builtin(_, builtin, ref operands) => {
                builtins::always_works(builtin, &Vec::from_iter(operands.iter().map(|operand| self.expr(operand))))
            }
            _ => true,
        }
    }
}
