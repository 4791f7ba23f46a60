//! Runs some statements from the middle of a routine, on any values.

use std::rc::Rc;

use sysm_calculus::resolved::Stmt;

use super::{Behaviour, Executor, Jumps, State};
use crate::logic::{FALSE, TRUE, Term};
use crate::symbolic::cell::{Value, Values};

/// A way to leave some statements.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Exit {
    Next,
    Continue,
    Break,
    Return,
}

impl Exit {
    pub const ALL: [Exit; 4] = [Exit::Next, Exit::Continue, Exit::Break, Exit::Return];
}

pub(crate) struct PieceRun {
    pub run: Behaviour,
    /// The paths that take each exit.
    exits: [State; 4],
    slot_count: usize,
}

impl Executor<'_> {
    /// `slots` has an unknown value for each that matters, and `closure` is the one whose fields the closure has.
    /// Running to the end counts as `end`.
    pub fn piece(
        mut self,
        routine: usize,
        statements: &[Stmt<'_>],
        slots: &[Option<Term>],
        closure: Term,
        end: Exit,
    ) -> PieceRun {
        let values = self.values;
        let value = |id: &Option<Term>| id.map_or_else(|| values.hole(false), |id| Rc::new(values.unknown(id)));
        self.frames = vec![(routine, TRUE)];
        let closure = self.any_closure(routine, closure);
        self.state.variables = self.frame(self.routine(), slots.iter().map(value).collect(), Some(closure));
        self.jumps.push(Jumps::default());
        self.statements(statements);
        if end == Exit::Return {
            self.leave_function(None);
        }
        let Jumps { continuing, breaking } = self.jumps.pop().unwrap_or_default();
        let mut exits = [Vec::new(), continuing, breaking, std::mem::take(&mut self.returned)];
        exits[end as usize].push(self.fork(TRUE));
        let exits = exits.map(|states| {
            self.state.reached = FALSE;
            self.join(states);
            self.state.clone()
        });
        PieceRun { run: self.run, exits, slot_count: slots.len() }
    }
}

impl Values<'_> {
    /// Only one of the pieces takes `exit`, or both do and leave different results, closures or values in some `slots`.
    pub fn exits_differ(self, pieces: [&PieceRun; 2], exit: Exit, slots: &[[usize; 2]]) -> Term {
        let terms = self.terms;
        let [one, other] = pieces.map(|piece| &piece.exits[exit as usize]);
        let both = terms.and(one.reached, other.reached);
        let only_one = terms.unequal(one.reached, other.reached);
        if both == FALSE || terms.is_exhausted() {
            return only_one;
        }
        let always = if exit == Exit::Return { vec![[0; 2], [1; 2]] } else { vec![pieces.map(|it| it.slot_count)] };
        let values = |&[a, b]: &[usize; 2]| -> [&Value; 2] { [&one.variables[a], &other.variables[b]] };
        let differ = always.iter().chain(slots).map(values).map(|[one, other]| self.differ(one, other, true));
        terms.or(only_one, terms.and(both, terms.any(differ)))
    }
}
