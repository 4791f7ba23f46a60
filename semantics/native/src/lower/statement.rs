//! Bodies and statements.

use sysm_base::Span;
use sysm_calculus::resolved as tree;
use sysm_calculus::token::observed_name;

use super::builder::Builder;
use crate::ir::*;

/// Longer chains of `else if` are cut, since every pass and C++ itself nest them.
const LONGEST_CHAIN: usize = 32;
const MOST_CONJUNCTS: usize = 4;

impl<'p> Builder<'_, 'p> {
    pub fn body(mut self) -> Function<'p> {
        let routine = self.routine;
        self.block = self.statements(&routine.statements);
        routine.demanded.iter().for_each(|demanded| self.observe(demanded));
        if self.function.result.is_some() && falls_through(&self.block) {
            let nothing = ExprKind::Record(Shape::Never, Code::default(), Vec::new()).at(At(routine.span));
            self.push(StmtKind::Return(Some(nothing)), routine.span);
        }
        self.function.variables.iter_mut().for_each(|variable| variable.is_temporary |= routine.is_library);
        Function { body: self.block, ..self.function }
    }

    fn statements(&mut self, statements: &[tree::Stmt<'p>]) -> Block<'p> {
        let (block, ()) = self.nested(|this| {
            for statement in statements {
                this.statement(statement);
                if !falls_through(&this.block) {
                    break;
                }
            }
        });
        block
    }

    fn statement(&mut self, statement: &tree::Stmt<'p>) {
        let span = statement.span;
        match &statement.kind {
            tree::StmtKind::Assign(value, target) => self.assign(self.place(target, Access::Write), value, span),
            tree::StmtKind::Null(target) => {
                let mut owner = self.place(target, Access::Probe);
                owner.steps.pop();
                self.probe(&owner, target.span);
            }
            tree::StmtKind::Observe(value) => self.observe(value),
            tree::StmtKind::Discard(tree::Expr { kind: tree::ExprKind::Call(call), .. }) => self.call(None, call),
            tree::StmtKind::Discard(value) => {
                let value = self.operand(value);
                self.push(StmtKind::Check(value), span);
            }
            tree::StmtKind::If(arms, otherwise) => {
                self.branches(arms, otherwise.as_ref().map_or(&[], |block| &block.statements), span);
            }
            tree::StmtKind::While(arm) => self.repeat(arm, span),
            tree::StmtKind::For(arm, target) => self.each(arm, target, span),
            tree::StmtKind::Break => self.push(StmtKind::Break, span),
            tree::StmtKind::Continue => self.push(StmtKind::Continue, span),
            tree::StmtKind::Return(value) => {
                let value = kept(self.operand(value));
                self.push(StmtKind::Return(Some(value)), span);
            }
            tree::StmtKind::Update(update) => self.assign_by_index(update, span),
        }
    }

    fn observe(&mut self, observed: &tree::Expr<'p>) {
        let value = self.operand(observed);
        self.push(StmtKind::Observe(observed_name(self.source, observed.span).into(), value), observed.span);
    }

    fn branches(&mut self, arms: &[tree::Arm<'p>], otherwise: &[tree::Stmt<'p>], span: Span) {
        if arms.len() <= LONGEST_CHAIN {
            let chain = self.chain_of_arms(arms, &mut |this| this.statements(otherwise));
            return self.block.extend(chain);
        }
        let (at, is_open) = (At(span), self.temporary("is_open"));
        let set = |value| Stmt::assign(is_open, ExprKind::Boolean(value).at(at));
        let while_open = |block| StmtKind::If(Expr::variable(is_open, Access::Read, at), block, Block::new());
        self.block.push(set(true));
        let mut all_leave = true;
        for group in arms.chunks(LONGEST_CHAIN) {
            let chain = self.chain_of_arms(group, &mut |_| vec![set(true)]);
            all_leave &= every_arm_leaves(&chain);
            self.push(while_open(std::iter::once(set(false)).chain(chain).collect()), span);
        }
        let otherwise = self.statements(otherwise);
        // A test that can't fail would make the function seem to reach its end, and so to return `{}`.
        if all_leave { self.block.extend(otherwise) } else { self.push(while_open(otherwise), span) }
    }

    fn chain_of_arms(&mut self, arms: &[tree::Arm<'p>], last: &mut dyn FnMut(&mut Self) -> Block<'p>) -> Block<'p> {
        let Some((arm, rest)) = arms.split_first() else { return last(self) };
        let (then, otherwise) = (self.statements(&arm.block.statements), self.chain_of_arms(rest, last));
        let tests = if otherwise.is_empty() {
            self.conjuncts(&arm.head)
        } else {
            vec![self.nested(|this| this.condition(&arm.head))]
        };
        let mut otherwise = Some(otherwise);
        tests.into_iter().rev().fold(then, |then, (mut block, condition)| {
            block.push(StmtKind::If(condition, then, otherwise.take().unwrap_or_default()).at(At(arm.head.span)));
            block
        })
    }

    /// Conditions that hold in turn if `head` does, each with the statements that it needs. Apart, they tell more.
    fn conjuncts(&mut self, head: &tree::Expr<'p>) -> Vec<(Block<'p>, Expr<'p>)> {
        let operands = match &head.kind {
            tree::ExprKind::ShortCircuit { operands, decisive: false }
                if operands.len() <= MOST_CONJUNCTS && self.later([head]).calls =>
            {
                &operands[..]
            }
            _ => std::slice::from_ref(head),
        };
        operands.iter().map(|operand| self.nested(|this| this.condition(operand))).collect()
    }

    fn repeat(&mut self, arm: &tree::Arm<'p>, span: Span) {
        let mut body = Block::new();
        for (statements, condition) in self.conjuncts(&arm.head) {
            body.extend(statements);
            if condition.kind != ExprKind::Boolean(true) {
                let at = condition.at;
                let leave = vec![StmtKind::Break.at(at)];
                body.push(StmtKind::If(Expr::unary(UnaryOp::Not, condition, at), leave, Block::new()).at(at));
            }
        }
        body.extend(self.statements(&arm.block.statements));
        self.push(StmtKind::Loop(body), span);
    }

    fn each(&mut self, arm: &tree::Arm<'p>, target: &tree::Place<'p>, span: Span) {
        let (head, target) = (target.span.to(arm.head_span), self.place(target, Access::Write));
        if let tree::ExprKind::Builtin(bounds, Builtin::Range) = &arm.head.kind {
            let series = Series::range(self.builtin_operands(Builtin::Range, bounds, At(arm.head.span)));
            let body = self.statements(&arm.block.statements);
            return self.push(StmtKind::Generate(target, series, body), arm.head.span);
        }
        let list = self.temporary("items");
        self.assign(Place::whole(list, Access::Write), &arm.head, span);
        let body = self.statements(&arm.block.statements);
        self.push(StmtKind::Each(target, Place::whole(list, Access::Read), body), head);
    }
}

/// Whether each arm of `chain`, but its last `else`, ends in a jump.
fn every_arm_leaves(chain: &[Stmt]) -> bool {
    let Some(Stmt { kind: StmtKind::If(_, then, otherwise), .. }) = chain.last() else { return true };
    !falls_through(then) && every_arm_leaves(otherwise)
}
