//! Statements.

use sysm_calculus::resolved::{Arm, Block, Expr, Place, Stmt, StmtKind};
use sysm_calculus::token::observed_name;

use super::part::is_taken_out;
use super::{Compiler, Label};
use crate::code::{Op, Register};

impl<'p> Compiler<'_, 'p> {
    pub(super) fn statements(&mut self, statements: &[Stmt<'p>]) {
        for (position, statement) in statements.iter().enumerate() {
            self.scoped(|this| this.statement(statement));
            if statements.get(position + 1).is_some_and(|next| is_taken_out(statement, next)) {
                self.mark_overwritten();
            }
        }
    }

    fn statement(&mut self, &Stmt { ref kind, span }: &Stmt<'p>) {
        match kind {
            StmtKind::Assign(value, target) => self.assign(target, |this, to| this.evaluate(value, to)),
            StmtKind::Update(update) => self.update(update),
            StmtKind::Null(target) => {
                let to = self.place(target);
                self.emit(Op::Null { to }, target.span);
            }
            StmtKind::Observe(value) => self.observe(value),
            StmtKind::Discard(value) => {
                let from = self.in_temporary(value);
                self.emit(Op::Discard { from }, span);
            }
            StmtKind::If(arms, otherwise) => self.branches(arms, otherwise.as_ref()),
            StmtKind::While(arm) => self.repeat(&arm.block, |this, after| this.branch(&arm.head, false, after)),
            StmtKind::For(arm, target) => self.iterate(arm, target),
            StmtKind::Continue => self.emit(Op::Jump { target: self.loops[self.loops.len() - 1].0 }, span),
            StmtKind::Break => self.emit(Op::Jump { target: self.loops[self.loops.len() - 1].1 }, span),
            StmtKind::Return(value) => {
                let from = self.in_temporary(value);
                self.emit(Op::Return { from }, span);
            }
        }
    }

    /// Writes to `target` what `produce` leaves in the register it is given.
    fn assign(&mut self, target: &Place<'p>, produce: impl FnOnce(&mut Self, Register)) {
        if let Some(slot) = target.slot() {
            return produce(self, slot);
        }
        let from = self.temporary();
        produce(self, from);
        let to = self.place(target);
        self.emit(Op::Write { to, from }, target.span);
    }

    pub(super) fn observe(&mut self, observed: &Expr<'p>) {
        self.scoped(|this| {
            let (value, name) = (this.operand(observed), this.code.observed_names.len() as u32);
            this.code.observed_names.push(observed_name(this.code.source, observed.span));
            this.emit(Op::Observe { value, name }, observed.span);
        });
    }

    fn branches(&mut self, arms: &[Arm<'p>], otherwise: Option<&Block<'p>>) {
        let after = self.label();
        for (index, arm) in arms.iter().enumerate() {
            let next = self.label();
            self.branch(&arm.head, false, next);
            self.statements(&arm.block.statements);
            if index + 1 < arms.len() || otherwise.is_some() {
                self.emit(Op::Jump { target: after }, self.closing_brace(arm.block.span));
            }
            self.bind(next);
        }
        if let Some(block) = otherwise {
            self.statements(&block.statements);
        }
        self.bind(after);
    }

    fn iterate(&mut self, arm: &Arm<'p>, target: &Place<'p>) {
        let (list, position, span) = (self.in_temporary(&arm.head), self.temporary(), target.span.to(arm.head_span));
        self.emit(Op::Integer { to: position, value: 0 }, span);
        self.repeat(&arm.block, |this, after| {
            this.assign(target, |this, to| this.emit(Op::Next { to, list, target: after }, span));
        });
        self.emit(Op::Discard { from: list }, arm.head_span);
    }

    /// A loop. `begin_round` compiles what starts each round, given the way out.
    fn repeat(&mut self, block: &Block<'p>, begin_round: impl FnOnce(&mut Self, Label)) {
        let (next, after) = (self.label(), self.label());
        self.bind(next);
        self.scoped(|this| begin_round(this, after));
        self.loops.push((next, after));
        self.statements(&block.statements);
        self.loops.pop();
        self.emit(Op::Jump { target: next }, self.closing_brace(block.span));
        self.bind(after);
    }
}
