//! Operands, which are read where they lie unless a later one may change them.

use sysm_calculus::resolved::{Builtin, Expr, ExprKind, Place};

use super::Compiler;
use crate::code::{Op, Operand};

impl<'p> Compiler<'_, 'p> {
    /// Evaluates an operand of the very next instruction.
    pub(super) fn operand(&mut self, expr: &Expr<'p>) -> Operand {
        direct(expr).unwrap_or_else(|| self.look(expr, false))
    }

    pub(super) fn operands(&mut self, left: &Expr<'p>, right: &Expr<'p>) -> (Operand, Operand) {
        (self.operand_ahead_of(left, [right]), self.operand(right))
    }

    /// Evaluates an operand that comes before the operands `later`.
    pub(super) fn operand_ahead_of<'e>(
        &mut self,
        expr: &Expr<'p>,
        later: impl IntoIterator<Item = &'e Expr<'e>> + Clone,
    ) -> Operand {
        if later.clone().into_iter().all(|later| direct(later).is_some()) {
            return self.operand(expr);
        }
        self.held(expr, self.may_change(later, expr))
    }

    /// Evaluates an operand now, so that it meets any hole before what follows. It is a duplicate if it must be `owned`.
    pub(super) fn held(&mut self, expr: &Expr<'p>, owned: bool) -> Operand {
        match direct(expr) {
            Some(integer @ Operand::Integer(_)) => integer,
            _ => self.look(expr, owned),
        }
    }

    fn look(&mut self, expr: &Expr<'p>, owned: bool) -> Operand {
        let to = self.temporary();
        self.scoped(|this| match &expr.kind {
            ExprKind::String(text) => this.string(text, expr.span, to, false),
            ExprKind::Read(place) if owned => {
                let from = this.place(place);
                this.emit(Op::Snapshot { to, from }, expr.span);
            }
            _ => this.produce(expr, to, owned),
        });
        Operand::Register(to)
    }

    /// Whether one of `later` may change what the operand `expr` is a view of.
    pub(super) fn may_change<'e>(&self, later: impl IntoIterator<Item = &'e Expr<'e>>, expr: &Expr<'_>) -> bool {
        viewed(expr).is_some_and(|place| later.into_iter().any(|later| self.changes.may_change(later, place)))
    }
}

/// The operand for an expression that needs no step of its own.
fn direct(expr: &Expr<'_>) -> Option<Operand> {
    match &expr.kind {
        &ExprKind::Integer(value) => value.try_into().ok().map(Operand::Integer),
        ExprKind::Read(place) => place.slot().map(Operand::Register),
        _ => None,
    }
}

/// The place within which the value of an operand may lie.
pub(super) fn viewed<'e, 'p>(expr: &'e Expr<'p>) -> Option<&'e Place<'p>> {
    match &expr.kind {
        ExprKind::Read(place) => Some(place),
        ExprKind::Select(owner, _) => viewed(owner),
        ExprKind::Builtin(operands, Builtin::Get) => viewed(&operands[0]),
        _ => None,
    }
}
