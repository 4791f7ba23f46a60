//! The variables of a canonical variant whose values may yet be needed.

use std::collections::BTreeSet;

use sysm_calculus::resolved::{Callee, Expr, ExprKind, Place, Root, Routine, Stmt, StmtKind};

use crate::symbolic::Exit;

pub(super) type Live = BTreeSet<usize>;

/// What follows some statements.
#[derive(Clone)]
pub(super) struct Afterwards {
    pub next: Live,
    pub continuing: Live,
    pub breaking: Live,
    /// What it amounts to if they run to their end.
    pub end: Exit,
}

impl Afterwards {
    pub fn of(routine: &Routine<'_>, end: Exit) -> Self {
        let mut next = Live::new();
        routine.demanded.iter().for_each(|demanded| demanded.walk(&mut |expr| note_use(expr, &mut next)));
        Afterwards { next, end, ..Self::of_nothing() }
    }

    pub fn of_nothing() -> Self {
        Afterwards { next: Live::new(), continuing: Live::new(), breaking: Live::new(), end: Exit::Next }
    }

    pub fn at(&self, exit: Exit) -> Option<&Live> {
        match exit {
            Exit::Next => Some(&self.next),
            Exit::Continue => Some(&self.continuing),
            Exit::Break => Some(&self.breaking),
            Exit::Return => None,
        }
    }

    /// What follows the code that comes before `rest`, which this follows.
    pub fn before(&self, rest: &[Stmt<'_>]) -> Self {
        let mut earlier = self.clone();
        for statement in rest.iter().rev() {
            earlier.step_back(statement);
            earlier.end = Exit::Next;
        }
        earlier
    }

    /// What follows the blocks of `statement`, which this follows.
    pub fn within(&self, statement: &Stmt<'_>) -> Self {
        let (StmtKind::While(arm) | StmtKind::For(arm, _)) = &statement.kind else { return self.clone() };
        let round = |head: Live| Afterwards {
            next: head.clone(),
            continuing: head,
            breaking: self.next.clone(),
            end: Exit::Continue,
        };
        // One round is enough: a second needs nothing from before the first that the first doesn't.
        let mut head = round(Live::new()).before(&arm.block.statements).next;
        match &statement.kind {
            StmtKind::For(_, variable) => note_write(variable, &mut head),
            _ => arm.head.walk(&mut |expr| note_use(expr, &mut head)),
        }
        if !matches!(arm.head.kind, ExprKind::Boolean(true)) {
            head.extend(&self.next);
        }
        round(head)
    }

    fn step_back(&mut self, statement: &Stmt<'_>) {
        match &statement.kind {
            StmtKind::Assign(_, target) | StmtKind::Null(target) => note_write(target, &mut self.next),
            StmtKind::Update(update) => self.next.extend(variable_of(&update.place)),
            StmtKind::Observe(_) | StmtKind::Discard(_) => {}
            StmtKind::If(_, otherwise) => {
                let taken: Live = statement.blocks().flat_map(|block| self.before(&block.statements).next).collect();
                if otherwise.is_some() {
                    self.next.clear();
                }
                self.next.extend(taken);
            }
            StmtKind::While(_) | StmtKind::For(..) => self.next = self.within(statement).next,
            StmtKind::Break => self.next.clone_from(&self.breaking),
            StmtKind::Continue => self.next.clone_from(&self.continuing),
            StmtKind::Return(_) => self.next.clear(),
        }
        statement.walk_expressions(&mut |expr| note_use(expr, &mut self.next));
    }
}

/// Whether no run of its canonical variant meets a hole in one of its own variables.
pub(super) fn has_no_holes(routine: &Routine<'_>) -> bool {
    let mut has_null = false;
    routine.walk(&mut |statement| has_null |= matches!(statement.kind, StmtKind::Null(_)));
    let needed = Afterwards::of(routine, Exit::Next).before(&routine.statements).next;
    !has_null && routine.unbound.is_empty() && needed.iter().all(|&slot| slot < routine.parameters.len())
}

fn variable_of(place: &Place<'_>) -> Option<usize> {
    if let Root::Slot(slot) = place.root { Some(slot as usize) } else { None }
}

fn note_write(target: &Place<'_>, live: &mut Live) {
    match target.slot() {
        Some(slot) => _ = live.remove(&(slot as usize)),
        None => live.extend(variable_of(target)),
    }
}

fn note_use(expr: &Expr<'_>, live: &mut Live) {
    match &expr.kind {
        ExprKind::Read(place) | ExprKind::Take(place, ..) => live.extend(variable_of(place)),
        ExprKind::Call(call) if let Callee::Place(place) = &call.callee => live.extend(variable_of(place)),
        _ => {}
    }
}
