//! The variables of a body that only ever hold a bare number or Boolean.

use rustc_hash::FxHashSet;
use sysm_calculus::resolved::{BinaryOp, Builtin, Expr, ExprKind, Root, Routine, StmtKind};

/// Starts from every local, and strikes out each that some assignment may give another kind of value.
pub(super) fn scalars(routine: &Routine<'_>) -> FxHashSet<Box<str>> {
    let mut is_scalar = vec![true; routine.slot_count()];
    is_scalar[..routine.parameters.len()].fill(false);
    let mut unchecked = Vec::new();
    routine.walk(&mut |statement| {
        let (target, value) = match &statement.kind {
            StmtKind::Assign(value, target) => (target, target.fields.is_empty().then_some(value)),
            StmtKind::For(arm, target) if !matches!(arm.head.kind, ExprKind::Builtin(_, Builtin::Range)) => {
                (target, None)
            }
            _ => return,
        };
        match (target.root, value) {
            (Root::Slot(slot), Some(value)) => unchecked.push((slot as usize, value)),
            (Root::Slot(slot), None) => is_scalar[slot as usize] = false,
            _ => {}
        }
    });
    let mut readers = vec![Vec::new(); is_scalar.len()];
    for &(target, value) in &unchecked {
        value.walk(&mut |part| slot_of(part).into_iter().for_each(|slot| readers[slot].push((target, value))));
    }
    while let Some((target, value)) = unchecked.pop() {
        if is_scalar[target] && !yields_scalar(value, &is_scalar) {
            is_scalar[target] = false;
            unchecked.append(&mut readers[target]);
        }
    }
    routine.slots().zip(is_scalar).filter(|&(_, is_scalar)| is_scalar).map(|(name, _)| name.into()).collect()
}

fn slot_of(expr: &Expr<'_>) -> Option<usize> {
    let (ExprKind::Read(place) | ExprKind::Take(place, ..)) = &expr.kind else { return None };
    place.slot().map(|slot| slot as usize)
}

fn yields_scalar(expr: &Expr<'_>, is_scalar: &[bool]) -> bool {
    match &expr.kind {
        ExprKind::Integer(_) | ExprKind::Real(_) | ExprKind::Boolean(_) => true,
        ExprKind::Unary(..) | ExprKind::ShortCircuit { .. } => true,
        ExprKind::Builtin(_, builtin) => {
            use Builtin::*;
            matches!(builtin, Len | Find | Has | Ord | Int | Real)
                || matches!(builtin, Floor | Ceil | Round | Sqrt | Exp | Log | Pow | Sin | Cos | Tan | Atan)
        }
        // Only `+` can make a string, and only of strings.
        ExprKind::Chain(first, links) => {
            yields_scalar(first, is_scalar)
                || links.iter().any(|link| link.operator != BinaryOp::Add || yields_scalar(&link.operand, is_scalar))
        }
        _ => slot_of(expr).is_some_and(|slot| is_scalar[slot]),
    }
}
