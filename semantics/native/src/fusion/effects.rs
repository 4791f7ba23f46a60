//! What statements may do besides changing variables.

use std::ops::BitOr;

use super::finite::is_finite;
use crate::ir::*;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Effects {
    pub prints: bool,
    /// It may end the run in `error`.
    pub faults: bool,
    /// It may end the run at the limit on nested calls.
    pub recurses: bool,
    /// It may never end.
    pub spins: bool,
}

impl BitOr for Effects {
    type Output = Effects;

    fn bitor(self, other: Effects) -> Effects {
        Effects {
            prints: self.prints || other.prints,
            faults: self.faults || other.faults,
            recurses: self.recurses || other.recurses,
            spins: self.spins || other.spins,
        }
    }
}

impl Effects {
    pub fn any(self) -> bool {
        self != Effects::default()
    }

    /// Those of a call of each function.
    pub fn of_calls(unit: &Unit, graph: &CallGraph) -> Vec<Effects> {
        let mut calls = vec![Effects::default(); unit.functions.len()];
        for group in &graph.groups {
            let own = Effects { recurses: graph.is_recursive(group[0]), ..Effects::default() };
            let effects = group.iter().map(|&member| &unit.functions[member]).fold(own, |effects, function| {
                let typing = Typing { shapes: &unit.shapes, variables: &function.variables };
                effects | Effects::of(&function.body, typing, &calls)
            });
            group.iter().for_each(|&member| calls[member] = effects);
        }
        calls
    }

    pub fn of<'p>(block: &[Stmt<'p>], typing: Typing<'_, 'p>, calls: &[Effects]) -> Effects {
        let mut effects = Effects::default();
        walk(block, &mut |statement| {
            effects.faults |= statement_can_fault(statement, typing);
            statement.exprs(&mut |expr| effects.faults |= operation_can_fault(expr, typing));
            statement.places(&mut |place| effects.faults |= place_can_fault(place, typing));
            match &statement.kind {
                StmtKind::Observe(..) => effects.prints = true,
                StmtKind::Call(_, Callee::Function(callee), _) => effects = effects | calls[*callee],
                StmtKind::Loop(body) => effects.spins |= !is_finite(body),
                // The fault that was kept may be of either kind.
                StmtKind::Raise(_) => effects.recurses = true,
                _ => {}
            }
        });
        effects
    }
}

pub(super) fn is_list(shape: Shape) -> bool {
    matches!(shape, Shape::List(_))
}

fn statement_can_fault<'p>(statement: &Stmt<'p>, typing: Typing<'_, 'p>) -> bool {
    match &statement.kind {
        StmtKind::Append(list, _) | StmtKind::Each(_, list, _) => !is_list(typing.place(list)),
        StmtKind::Extend(list, more) => !is_list(typing.place(list)) || !is_list(typing.expr(more)),
        StmtKind::If(condition, ..) => typing.expr(condition) != Shape::Boolean,
        StmtKind::Count(_, end, _) => typing.expr(end) != Shape::Integer,
        StmtKind::Callable(..) | StmtKind::Raise(_) => true,
        _ => false,
    }
}

/// Whether it can fault although its operands don't.
fn operation_can_fault<'p>(expr: &Expr<'p>, typing: Typing<'_, 'p>) -> bool {
    use BinaryOp::*;
    let is_safe: fn(Shape) -> bool = match &expr.kind {
        ExprKind::Unary(UnaryOp::Negate, _) | ExprKind::Binary(Subtract | Multiply, _) => return true,
        ExprKind::Binary(Divide | Remainder, operands) if !matches!(operands[1].kind, ExprKind::Integer(1..)) => {
            return true;
        }
        ExprKind::Binary(Add, _) => Shape::is_text,
        ExprKind::Unary(UnaryOp::Not | UnaryOp::Truth, _) | ExprKind::Binary(And | Or, _) => |it| it == Shape::Boolean,
        ExprKind::Unary(UnaryOp::Len, _) => |it| it.is_text() || is_list(it),
        ExprKind::Binary(Equal | NotEqual, _) => |it| it.is_text() || matches!(it, Shape::Integer | Shape::Boolean),
        ExprKind::Binary(..) | ExprKind::Range(..) => |it| it == Shape::Integer,
        _ => return false,
    };
    let mut can_fault = false;
    expr.operands(&mut |operand| can_fault |= !is_safe(typing.expr(operand)));
    can_fault
}

pub(super) fn place_can_fault<'p>(place: &Place<'p>, typing: Typing<'_, 'p>) -> bool {
    let follow = |owner, (index, (step, _)): (usize, &(Step<'p>, At))| {
        let (Shape::Record(record), Step::Field(name)) = (owner, step) else { return None };
        let is_added = place.access == Access::Write && index + 1 == place.steps.len();
        typing.shapes.records[record]
            .field(name)
            .filter(|field| is_added || !field.is_optional)
            .map(|field| field.shape)
    };
    place.steps.iter().enumerate().try_fold(typing.variables[place.root].shape, follow).is_none()
}
