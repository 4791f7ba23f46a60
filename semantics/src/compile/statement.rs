//! Statements.

use sysm_base::Span;
use sysm_calculus::syntax::{Arm, Block, Expr, Name, Stmt, StmtKind};

use super::{Compiler, Label};
use crate::code::{Op, Register};

impl<'p> Compiler<'_, 'p> {
    pub(super) fn statements(&mut self, statements: &'p [Stmt]) {
        for statement in statements {
            self.scoped(|this| this.statement(statement));
        }
    }

    fn statement(&mut self, statement: &'p Stmt) {
        let span = statement.span;
        match &statement.kind {
            StmtKind::Assign(target, value) => self.assign(target, |this, to| this.take(value, to)),
            StmtKind::Null(target) => {
                let to = self.place(target);
                self.emit(Op::Null { to }, target.span());
            }
            StmtKind::Observe(name) => self.observe(name),
            StmtKind::Call(call) => {
                let result = self.temporary();
                self.call(call, span, result);
                self.emit(Op::Discard { from: result }, span);
            }
            StmtKind::If(arms, otherwise) => self.branches(arms, otherwise.as_ref()),
            StmtKind::While(arm) => self.repeat(arm, |this, after| this.branch(&arm.head, false, after)),
            StmtKind::For(variable, arm) => self.iterate(*variable, arm),
            StmtKind::Break | StmtKind::Continue => {
                if let Some(&(next, after)) = self.loops.last() {
                    let target = if matches!(statement.kind, StmtKind::Break) { after } else { next };
                    self.emit(Op::Jump { target }, span);
                }
            }
            StmtKind::Return(value) => self.return_from(value.as_ref(), span),
            StmtKind::Supply(_) | StmtKind::Demand(_) | StmtKind::Function(_) | StmtKind::Error(_) => {}
        }
    }

    /// Writes to `target` what `produce` leaves in the register it is given.
    fn assign(&mut self, target: &Name, produce: impl FnOnce(&mut Self, Register)) {
        if let Some(variable) = self.variable(target) {
            return produce(self, variable);
        }
        let from = self.temporary();
        produce(self, from);
        let to = self.place(target);
        self.emit(Op::Write { to, from }, target.span());
    }

    pub(super) fn observe(&mut self, name: &Name) {
        self.scoped(|this| {
            let value = this.read_name(name);
            let index = this.code.observed_names.len() as u32;
            this.code.observed_names.push(this.code.program.spell(name));
            this.emit(Op::Observe { value, name: index }, name.span());
        });
    }

    pub(super) fn return_from(&mut self, value: Option<&'p Expr>, span: Span) {
        let from = self.temporary();
        match value {
            Some(value) => self.take(value, from),
            None => self.emit(Op::Unit { to: from }, span),
        }
        self.emit(Op::Return { from }, span);
    }

    fn branches(&mut self, arms: &'p [Arm], otherwise: Option<&'p Block>) {
        let after = self.label();
        for (index, arm) in arms.iter().enumerate() {
            let next = self.label();
            self.branch(&arm.head, false, next);
            self.statements(&arm.block.statements);
            if index + 1 < arms.len() || otherwise.is_some() {
                self.emit(Op::Jump { target: after }, closing_brace(&arm.block));
            }
            self.bind(next);
        }
        if let Some(block) = otherwise {
            self.statements(&block.statements);
        }
        self.bind(after);
    }

    fn iterate(&mut self, variable: Span, arm: &'p Arm) {
        let list = self.take_temporary(&arm.head);
        let position = self.temporary();
        self.emit(Op::Integer { to: position, value: 0 }, variable.to(arm.head.span));
        self.repeat(arm, |this, after| {
            this.assign(&Name::bare(variable), |this, to| {
                this.emit(Op::Next { to, list, target: after }, variable.to(arm.head.span));
            });
        });
        self.emit(Op::Discard { from: list }, arm.head.span);
    }

    /// A loop. `begin_round` compiles what starts each round, given the way out.
    fn repeat(&mut self, arm: &'p Arm, begin_round: impl FnOnce(&mut Self, Label)) {
        let (next, after) = (self.label(), self.label());
        self.bind(next);
        self.scoped(|this| begin_round(this, after));
        self.loops.push((next, after));
        self.statements(&arm.block.statements);
        self.loops.pop();
        self.emit(Op::Jump { target: next }, closing_brace(&arm.block));
        self.bind(after);
    }
}

fn closing_brace(block: &Block) -> Span {
    Span::new(block.span.end - 1, block.span.end)
}
