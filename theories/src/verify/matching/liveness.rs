//! The variables of a canonical variant whose values may yet be needed.

use std::collections::BTreeSet;

use sysm_calculus::resolved::{Callee, Expr, ExprKind, Place, Root, Routine, Stmt, StmtKind};

use crate::symbolic::Exit;

pub(super) type Slots = BTreeSet<usize>;

/// What follows some statements.
#[derive(Clone)]
pub(super) struct Afterwards {
    /// The slots that are needed after each [`Exit`].
    needed: [Slots; 4],
    /// What it amounts to if they run to their end.
    pub end: Exit,
}

impl Afterwards {
    pub fn of(routine: &Routine<'_>, end: Exit) -> Self {
        let mut needed = <[Slots; 4]>::default();
        needed[Exit::Next as usize].extend(routine.demanded.iter().filter_map(variable_used));
        Afterwards { needed, end }
    }

    pub fn at(&self, exit: Exit) -> &Slots {
        &self.needed[exit as usize]
    }

    /// The slots that are needed before `statements`, which this follows.
    pub fn needed_before(&self, statements: &[Stmt<'_>]) -> Slots {
        let Usage { mut read, assigned } = Usage::of(statements);
        for (needed, assigned) in self.needed.iter().zip(&assigned) {
            read.extend(assigned.iter().flat_map(|assigned| needed.difference(assigned)));
        }
        read
    }

    /// What follows the code that comes before `rest`, which this follows.
    pub fn before(&self, rest: &[Stmt<'_>]) -> Self {
        let mut earlier = self.clone();
        if !rest.is_empty() {
            (earlier.needed[Exit::Next as usize], earlier.end) = (self.needed_before(rest), Exit::Next);
        }
        earlier
    }

    /// What follows the blocks of `statement`, which this follows.
    pub fn within(&self, statement: &Stmt<'_>) -> Self {
        if !matches!(statement.kind, StmtKind::While(_) | StmtKind::For(..)) {
            return self.clone();
        }
        let again = self.needed_before(std::slice::from_ref(statement));
        Afterwards { needed: [again.clone(), again, self.at(Exit::Next).clone(), Slots::new()], end: Exit::Continue }
    }
}

/// The slots whose values from before `statements` may be read by them.
pub(super) fn read_by(statements: &[Stmt<'_>]) -> Slots {
    Usage::of(statements).read
}

/// Whether no run of its canonical variant meets a hole in one of its own variables.
pub(super) fn has_no_holes(routine: &Routine<'_>) -> bool {
    let mut has_null = false;
    routine.walk(&mut |statement| has_null |= matches!(statement.kind, StmtKind::Null(_)));
    let needed = Afterwards::of(routine, Exit::Next).needed_before(&routine.statements);
    !has_null && routine.unbound.is_empty() && needed.iter().all(|&slot| slot < routine.parameters.len())
}

#[derive(Default)]
struct Usage {
    read: Slots,
    /// For each [`Exit`] that may be taken, the slots that every path to it assigns.
    assigned: [Option<Slots>; 4],
}

impl Usage {
    fn of(statements: &[Stmt<'_>]) -> Self {
        let (mut usage, mut so_far) = (Usage::default(), Slots::new());
        for statement in statements {
            let Usage { read, mut assigned } = Usage::of_one(statement);
            usage.read.extend(read.difference(&so_far));
            let next = assigned[Exit::Next as usize].take();
            for (exit, assigned) in assigned.into_iter().enumerate() {
                assigned.into_iter().for_each(|assigned| usage.add_path(exit, &so_far, &assigned));
            }
            let Some(next) = next else { return usage };
            so_far.extend(next);
        }
        usage.assigned[Exit::Next as usize] = Some(so_far);
        usage
    }

    fn add_path(&mut self, exit: usize, earlier: &Slots, later: &Slots) {
        let assigned = self.assigned[exit].get_or_insert_with(|| earlier | later);
        assigned.retain(|slot| earlier.contains(slot) || later.contains(slot));
    }

    fn of_one(statement: &Stmt<'_>) -> Self {
        let (mut usage, mut next) = (Usage::default(), Some(Slots::new()));
        match &statement.kind {
            StmtKind::Assign(_, target) | StmtKind::Null(target) => match target.slot() {
                Some(slot) => next = Some(Slots::from([slot as usize])),
                None => usage.read.extend(variable_of(target)),
            },
            StmtKind::Update(update) => usage.read.extend(variable_of(&update.place)),
            StmtKind::Observe(_) | StmtKind::Discard(_) => {}
            StmtKind::If(_, otherwise) => {
                next = next.filter(|_| otherwise.is_none());
                for Usage { read, assigned } in statement.blocks().map(|block| Usage::of(&block.statements)) {
                    usage.read.extend(read);
                    for (exit, assigned) in assigned.iter().enumerate() {
                        assigned.iter().for_each(|assigned| usage.add_path(exit, assigned, &Slots::new()));
                    }
                }
            }
            // One round is enough: a second reads nothing from before the first that the first may not.
            StmtKind::While(arm) | StmtKind::For(arm, _) => {
                let mut round = Usage::of(&arm.block.statements);
                usage.read = round.read;
                if let StmtKind::For(_, variable) = &statement.kind {
                    usage.read.retain(|&slot| variable.slot() != Some(slot as u32));
                } else if matches!(arm.head.kind, ExprKind::Boolean(true)) {
                    next = round.assigned[Exit::Break as usize].take();
                }
            }
            StmtKind::Break => usage.assigned[Exit::Break as usize] = next.take(),
            StmtKind::Continue => usage.assigned[Exit::Continue as usize] = next.take(),
            StmtKind::Return(_) => next = None,
        }
        next.iter().for_each(|next| usage.add_path(Exit::Next as usize, next, &Slots::new()));
        statement.walk_expressions(&mut |expr| usage.read.extend(variable_used(expr)));
        usage
    }
}

fn variable_of(place: &Place<'_>) -> Option<usize> {
    if let Root::Slot(slot) = place.root { Some(slot as usize) } else { None }
}

fn variable_used(expr: &Expr<'_>) -> Option<usize> {
    match &expr.kind {
        ExprKind::Read(place) | ExprKind::Take(place, ..) => variable_of(place),
        ExprKind::Call(call) if let Callee::Place(place) = &call.callee => variable_of(place),
        _ => None,
    }
}
