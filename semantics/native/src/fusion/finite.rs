//! Which `while` loops are sure to end: those in which every round brings a counter closer to its bound.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::jumps::has_jump;
use crate::ir::*;

/// For each variable that a loop changes, the one way in which it goes, if there is one.
type Trends = FxHashMap<Var, Option<Ordering>>;

pub(super) fn is_finite(body: &[Stmt]) -> bool {
    let may_skip = |statement: &Stmt| has_jump(statement.alone(), |jump| matches!(jump, StmtKind::Continue));
    let every_round = &body[..body.iter().position(may_skip).unwrap_or(body.len())];
    let (trends, mut counters) = (trends(body), Vec::new());
    for statement in every_round {
        if let StmtKind::If(condition, then, _) = &statement.kind
            && !falls_through(then)
        {
            gaps(condition, false, &mut |low, high| {
                if only_goes(low, Ordering::Greater, &trends) && only_goes(high, Ordering::Less, &trends) {
                    counters.extend([low, high].into_iter().filter_map(Expr::variable_read));
                }
            });
        }
    }
    advances(every_round, &counters)
}

/// Visits pairs of operands of which the first is at most the second whenever `condition` has `value`.
fn gaps<'p>(condition: &Expr<'p>, value: bool, visit: &mut impl FnMut(&Expr<'p>, &Expr<'p>)) {
    use BinaryOp::*;
    match &condition.kind {
        ExprKind::Unary(UnaryOp::Not, operand) => gaps(operand, !value, visit),
        ExprKind::Binary(operator, operands) => match (operator, value) {
            (And, true) | (Or, false) => operands.iter().for_each(|operand| gaps(operand, value, visit)),
            (Less | LessEqual, true) | (Greater | GreaterEqual, false) => visit(&operands[0], &operands[1]),
            (Less | LessEqual, false) | (Greater | GreaterEqual, true) => visit(&operands[1], &operands[0]),
            _ => {}
        },
        _ => {}
    }
}

/// The variable and the direction of `i = i + 1`, `i = i - 2` and the like.
fn step(statement: &Stmt) -> Option<(Var, Ordering)> {
    let StmtKind::Assign(target, value) = &statement.kind else { return None };
    let ExprKind::Binary(operator, operands) = &value.kind else { return None };
    let counter = target.variable().filter(|&counter| operands[0].variable_read() == Some(counter))?;
    match (operator, &operands[1].kind) {
        (BinaryOp::Add, ExprKind::Integer(1..)) => Some((counter, Ordering::Greater)),
        (BinaryOp::Subtract, ExprKind::Integer(1..)) => Some((counter, Ordering::Less)),
        _ => None,
    }
}

fn trends(body: &[Stmt]) -> Trends {
    let mut trends = Trends::default();
    walk(body, &mut |statement| {
        let direction = step(statement).map(|(_, direction)| direction);
        statement.places(&mut |place| {
            if place.access.changes() {
                trends.entry(place.root).or_insert(direction).take_if(|known| Some(*known) != direction);
            }
        });
    });
    trends
}

/// Whether `value` is fixed, or is a counter that never goes the other way.
fn only_goes(value: &Expr, direction: Ordering, trends: &Trends) -> bool {
    let mut is_fixed = true;
    value.places(&mut |place| is_fixed &= !trends.contains_key(&place.root));
    is_fixed || value.variable_read().is_some_and(|counter| trends[&counter] == Some(direction))
}

/// Whether every path through `block` steps one of the counters, or leaves the loop.
fn advances(block: &[Stmt], counters: &[Var]) -> bool {
    block.iter().any(|statement| match &statement.kind {
        StmtKind::If(_, then, otherwise) => advances(then, counters) && advances(otherwise, counters),
        StmtKind::Break | StmtKind::Return(_) => true,
        _ => step(statement).is_some_and(|(counter, _)| counters.contains(&counter)),
    })
}
