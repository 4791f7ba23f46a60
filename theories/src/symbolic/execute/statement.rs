//! Statements and loops.

use sysm_calculus::resolved::{Arm, Block, Expr, ExprKind, Place, Stmt, StmtKind};

use super::loans::Holder;
use super::{Executor, Jumps, Loops, State};
use crate::logic::{FALSE, Loop, TRUE};
use crate::symbolic::cell::{NUMBER, Tag, Value};
use crate::symbolic::widen::{LoopState, Shape};

/// Rounds that don't depend on the inputs are cheap, so this many more of them are followed.
const CONCRETE_ROUNDS: u32 = 256;

/// What starts a round.
enum Head<'a> {
    While(&'a Expr<'a>),
    /// The loop variable, the list, the hidden variable that counts, and the list as an alias.
    For(&'a Place<'a>, Value, usize, Holder),
}

impl Executor<'_> {
    pub(super) fn statements(&mut self, statements: &[Stmt<'_>]) {
        for statement in statements {
            if self.is_dead() || !self.terms.spend(1) {
                return;
            }
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &Stmt<'_>) {
        match &statement.kind {
            StmtKind::Assign(value, target) => {
                let (loans, value) = (self.lend(value), self.evaluate(value));
                self.write(target, value);
                self.bind_variable(target, loans);
            }
            StmtKind::Null(target) => self.write(target, self.values.hole(false)),
            StmtKind::Observe(value) => self.observe_value(value),
            StmtKind::Discard(value) => drop(self.evaluate(value)),
            StmtKind::If(arms, otherwise) => self.branches(arms, otherwise.as_ref()),
            StmtKind::While(arm) => self.repeat(&Head::While(&arm.head), &arm.block),
            StmtKind::For(arm, variable) => {
                let list = self.evaluate(&arm.head);
                self.require(self.values.is(&list, Tag::List));
                let counter = self.state.variables.len();
                self.state.variables.push(self.values.integer(self.terms.int(0)));
                let source = Holder::Site(arm.head_span.start);
                self.bind(source, self.lend(&arm.head));
                self.repeat(&Head::For(variable, list, counter, source), &arm.block);
                self.bind(source, Vec::new());
                self.state.variables.truncate(counter);
            }
            StmtKind::Continue | StmtKind::Break => {
                let leaving = self.fork(TRUE);
                if let Some(jumps) = self.jumps.last_mut() {
                    match statement.kind {
                        StmtKind::Break => jumps.breaking.push(leaving),
                        _ => jumps.continuing.push(leaving),
                    }
                }
            }
            StmtKind::Return(value) => {
                let value = self.evaluate(value);
                self.leave_function(Some(value));
            }
            StmtKind::Update(update) => self.update(update),
        }
    }

    fn branches(&mut self, arms: &[Arm<'_>], otherwise: Option<&Block<'_>>) {
        let mut done = Vec::new();
        for arm in arms {
            if self.is_dead() {
                break;
            }
            let condition = self.condition(&arm.head);
            let skipping = self.fork(self.terms.not(condition));
            self.statements(&arm.block.statements);
            done.push((condition, std::mem::replace(&mut self.state, skipping)));
        }
        if let Some(block) = otherwise {
            self.statements(&block.statements);
        }
        done.into_iter().rev().for_each(|(condition, state)| self.join_by(condition, state));
    }

    fn repeat(&mut self, head: &Head<'_>, block: &Block<'_>) {
        let exits = match self.loops {
            Loops::Unroll(rounds) => self.unroll(head, block, rounds),
            Loops::Summarise | Loops::SummariseCalls => self.summarise(head, block),
        };
        self.join(exits);
    }

    /// Begins a round, and gives the paths that leave the loop instead.
    fn enter_round(&mut self, head: &Head<'_>) -> State {
        match head {
            Head::While(condition) => {
                let condition = self.condition(condition);
                self.fork(self.terms.not(condition))
            }
            Head::For(variable, list, counter, source) => {
                self.need_valid(*source);
                let index = self.state.variables[*counter].slots[NUMBER];
                let finished = self.fork(self.terms.at_most(list.slots[NUMBER], index));
                self.state.variables[*counter] = self.values.integer(self.terms.add(index, self.terms.int(1)));
                // The write may be to the list's own owner, and end the loans of `source`.
                let loans = self.lend_element(*source);
                self.write(variable, self.values.element(&list.items, index));
                self.bind_variable(variable, loans);
                finished
            }
        }
    }

    /// Runs a loop's block, and gives the paths that break.
    fn finish_round(&mut self, block: &Block<'_>) -> Vec<State> {
        self.jumps.push(Default::default());
        self.statements(&block.statements);
        let Jumps { continuing, breaking } = self.jumps.pop().unwrap_or_default();
        self.join(continuing);
        breaking
    }

    fn unroll(&mut self, head: &Head<'_>, block: &Block<'_>, rounds: u32) -> Vec<State> {
        let mut exits = Vec::new();
        let mut allowance = u64::from(rounds) * u64::from(CONCRETE_ROUNDS);
        while !self.is_dead() {
            let before = (exits.len(), self.returned.len());
            let exit = self.enter_round(head);
            if exit.reached != FALSE {
                exits.push(exit);
            }
            if allowance == 0 {
                self.cut_off();
            }
            exits.extend(self.finish_round(block));
            let is_concrete = before == (exits.len(), self.returned.len());
            allowance = allowance.saturating_sub(if is_concrete { 1 } else { CONCRETE_ROUNDS.into() });
        }
        exits
    }

    pub(super) fn cut_off(&mut self) {
        let cut = self.divert(TRUE);
        self.run.cut = self.terms.or(self.run.cut, cut);
    }

    /// Runs one arbitrary round, again and again until it changes nothing that was taken to be fixed.
    ///
    /// Where it can, it tests the head ahead of time, so that a round counts only if it runs the block.
    /// That puts a `for` in step with its `while`, and often makes the invariant trivial.
    fn summarise(&mut self, head: &Head<'_>, block: &Block<'_>) -> Vec<State> {
        let looks_ahead = !matches!(head, Head::While(condition) if calls_a_function(condition));
        let mut exits = if looks_ahead { vec![self.look_ahead(head)] } else { Vec::new() };
        if self.is_dead() {
            return exits;
        }
        let (first, before, returned) = (self.state.clone(), self.run.clone(), self.returned.len());
        let (index, values) = (before.loops.len(), self.values);
        let mut shapes: Vec<Shape> = first.variables.iter().map(|_| Shape::default()).collect();
        loop {
            self.terms.spend(16 + before.trace.len() as u64);
            self.run = before.clone();
            self.run.loops.push(Loop { entered: first.reached, repeats: FALSE, variables: Vec::new() });
            self.returned.truncate(returned);
            let current: Vec<Value> = shapes
                .iter()
                .zip(&first.variables)
                .map(|(shape, value)| shape.generalise(values, value, index))
                .collect();
            let position = self.terms.int((index as i128 + 1) << 40);
            self.state = State { reached: first.reached, position, variables: current.clone() };

            let mut leaving = vec![self.enter_round(head)];
            if looks_ahead {
                leaving.clear();
                (self.run.hole, self.run.error, self.run.uses_moved) = (before.hole, before.error, before.uses_moved);
            }
            leaving.extend(self.finish_round(block));
            if looks_ahead {
                leaving.push(self.look_ahead(head));
            }

            let next = if self.is_dead() { &current } else { &self.state.variables };
            let mut has_widened = false;
            for (at, shape) in shapes.iter_mut().enumerate() {
                has_widened |= shape.widen(values, &current[at], &next[at], 0);
            }
            if !has_widened || self.terms.is_exhausted() {
                let mut carried = LoopState::default();
                for (at, shape) in shapes.iter().enumerate() {
                    shape.carry(values, [&current[at], &first.variables[at], &next[at]], &mut carried);
                }
                let repeats = self.divert(TRUE);
                let hides_hole = self.terms.and(repeats, self.terms.any(carried.hidden_holes));
                self.run.unmodelled = self.terms.or(self.run.unmodelled, hides_hole);
                self.run.loops[index] = Loop { entered: first.reached, repeats, variables: carried.variables };
                exits.extend(leaving);
                return exits;
            }
        }
    }

    /// Keeps only the paths that will run another round, as they are before it, and gives the others.
    fn look_ahead(&mut self, head: &Head<'_>) -> State {
        let variables = self.state.variables.clone();
        let finished = self.enter_round(head);
        self.state.variables = variables;
        finished
    }
}

fn calls_a_function(expr: &Expr<'_>) -> bool {
    let mut calls = false;
    expr.walk(&mut |part| calls |= matches!(part.kind, ExprKind::Call(_)));
    calls
}
