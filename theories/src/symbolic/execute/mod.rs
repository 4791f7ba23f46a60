//! The executor: its state, its record of a run, and places.

mod alias;
mod builtin;
mod call;
mod expression;
mod loans;
mod operator;
mod piece;
mod statement;

use std::collections::BTreeSet;
use std::rc::Rc;

pub(crate) use builtin::uninterpreted_in;
use loans::{Holder, Owner};
pub(crate) use piece::Exit;
use rustc_hash::FxHashMap;
use sysm_calculus::resolved::{self, Expr, Root, Routine};

use super::Functions;
use super::cell::{DEEPEST, HOLE, MOVED, NUMBER, PRESENT, Tag, Value, Values};
use crate::logic::{FALSE, Loop, TRUE, Term, Terms};

/// What to do about loops and recursion.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Loops {
    /// Follow this many rounds that depend on the inputs, and cut off the paths that go on.
    Unroll(u32),
    /// Run one arbitrary round, and leave the invariant to be found.
    Summarise,
    /// Summarise loops, and follow no call at all.
    SummariseCalls,
}

#[derive(Clone)]
pub(super) struct Observation {
    pub reached: Term,
    /// Its index in the trace, counted from the start of the latest summarised round.
    pub position: Term,
    pub value: Value,
}

/// All the runs of a program. Each term is the condition under which something happens.
#[derive(Clone)]
pub(crate) struct Behaviour {
    pub(super) trace: Vec<Observation>,
    pub ends: Term,
    pub hole: Term,
    pub error: Term,
    /// The run needs a place that was moved from, and that its canonical variant still has.
    pub uses_moved: Term,
    /// The run goes on beyond what was unrolled.
    pub cut: Term,
    /// The run does something that these terms don't describe.
    pub unmodelled: Term,
    pub loops: Vec<Loop>,
    /// The callees of the calls that weren't followed; `None` for an unknown one.
    pub skipped_calls: BTreeSet<Option<usize>>,
}

/// The paths that are at one point of one frame.
#[derive(Clone)]
struct State {
    reached: Term,
    position: Term,
    /// The slots, then the closure and the loan table, then any that loops need.
    variables: Vec<Value>,
}

/// The paths that have left the body of one loop early.
#[derive(Default)]
struct Jumps {
    continuing: Vec<State>,
    breaking: Vec<State>,
}

/// A variable and a path of fields below it.
struct Place {
    variable: usize,
    path: Vec<Rc<str>>,
}

pub(crate) struct Executor<'a> {
    values: Values<'a>,
    terms: &'a Terms,
    functions: &'a Functions<'a>,
    canonical: bool,
    loops: Loops,
    /// The codes of functions that are better not followed.
    opaque: &'a BTreeSet<i128>,
    run: Behaviour,
    state: State,
    /// The body of each frame, with the condition under which it was entered.
    frames: Vec<(usize, Term)>,
    /// The paths that have left by `return`, with the value as one more variable.
    returned: Vec<State>,
    /// One for each enclosing loop.
    jumps: Vec<Jumps>,
    /// What each field of a loan table stands for.
    loans: FxHashMap<Rc<str>, (Holder, Owner)>,
}

impl<'a> Executor<'a> {
    pub fn new(values: Values<'a>, functions: &'a Functions<'a>, canonical: bool, loops: Loops) -> Self {
        let [ends, hole, error, uses_moved, cut, unmodelled] = [FALSE; 6];
        let (trace, skipped_calls, returned, jumps) = Default::default();
        let run = Behaviour { trace, ends, hole, error, uses_moved, cut, unmodelled, loops: Vec::new(), skipped_calls };
        let state = State { reached: TRUE, position: values.terms.int(0), variables: Vec::new() };
        Executor {
            values,
            terms: values.terms,
            functions,
            canonical,
            loops,
            opaque: const { &BTreeSet::new() },
            run,
            state,
            frames: vec![(0, TRUE)],
            returned,
            jumps,
            loans: FxHashMap::default(),
        }
    }

    pub fn leaving_alone(self, opaque: &'a BTreeSet<i128>) -> Self {
        Executor { opaque, ..self }
    }

    /// Runs the whole program on unknown inputs.
    pub fn program(mut self) -> Behaviour {
        let (top_level, values) = (self.routine(), self.values);
        let inputs = top_level.parameters.iter().map(|input| Rc::new(values.unknown(values.input(input.name))));
        self.state.variables = self.frame(top_level, inputs.collect(), None);
        self.statements(&top_level.statements);
        top_level.demanded.iter().for_each(|demanded| self.observe_value(demanded));
        self.run.ends = self.state.reached;
        self.run
    }

    /// The variables that `routine` starts with.
    fn frame(&self, routine: &Routine<'_>, mut arguments: Vec<Value>, closure: Option<Value>) -> Vec<Value> {
        let hole = self.values.hole(false);
        arguments.resize(routine.slot_count(), hole.clone());
        arguments.extend([closure.unwrap_or(hole), Rc::new(self.values.plain(Tag::Unit))]);
        arguments
    }

    fn routine(&self) -> &'a Routine<'a> {
        &self.functions.routines()[self.frames[self.frames.len() - 1].0]
    }

    /// The library is partition-safe, so its bids change nothing.
    fn heeds_bids(&self) -> bool {
        !self.canonical && !self.routine().is_library
    }

    fn is_dead(&self) -> bool {
        self.state.reached == FALSE || self.terms.is_exhausted()
    }

    /// Takes the paths on which `condition` holds out of the state, and gives their condition.
    fn divert(&mut self, condition: Term) -> Term {
        let diverted = self.terms.and(self.state.reached, condition);
        self.state.reached = self.terms.and(self.state.reached, self.terms.not(condition));
        diverted
    }

    /// Splits off the paths on which `condition` holds.
    fn fork(&mut self, condition: Term) -> State {
        self.terms.spend(self.state.variables.len() as u64 / 2);
        State { reached: self.divert(condition), ..self.state.clone() }
    }

    /// Adds the paths of `other`, on which `selector` holds and on no others.
    fn join_by(&mut self, selector: Term, other: State) {
        if self.state.reached == FALSE {
            self.state = other;
        } else if other.reached != FALSE {
            let state = &mut self.state;
            state.reached = self.terms.or(other.reached, state.reached);
            state.position = self.terms.ite(selector, other.position, state.position);
            for (mine, theirs) in state.variables.iter_mut().zip(&other.variables) {
                *mine = self.values.merge(selector, theirs, mine);
            }
        }
    }

    fn join(&mut self, others: Vec<State>) {
        others.into_iter().rev().for_each(|other| self.join_by(other.reached, other));
    }

    /// Ends in an error unless `condition` holds.
    fn require(&mut self, condition: Term) {
        let fails = self.divert(self.terms.not(condition));
        self.run.error = self.terms.or(self.run.error, fails);
    }

    fn refuse_hole(&mut self, hole: Term, moved: Term) {
        self.run.uses_moved = self.terms.or(self.run.uses_moved, self.terms.and(self.state.reached, moved));
        let fails = self.divert(hole);
        self.run.hole = self.terms.or(self.run.hole, fails);
    }

    fn observe(&mut self, value: Value) {
        if !self.is_dead() {
            self.run.trace.push(Observation { reached: self.state.reached, position: self.state.position, value });
            self.state.position = self.terms.add(self.state.position, self.terms.int(1));
        }
    }

    fn observe_value(&mut self, expr: &Expr<'_>) {
        let value = self.evaluate(expr);
        self.observe(value);
    }

    /// `None` for a variable that nothing assigns.
    fn place(&self, place: &resolved::Place<'_>) -> Option<Place> {
        let variable = match place.root {
            Root::Slot(slot) => slot as usize,
            Root::Closure => self.routine().slot_count(),
            Root::Unbound(_) => return None,
        };
        let is_affordable = self.terms.spend(if place.fields.len() > DEEPEST as usize { u64::MAX } else { 1 });
        is_affordable.then(|| Place { variable, path: place.fields.iter().map(|&field| field.into()).collect() })
    }

    /// The cell at `path` below a variable. Neither it nor any above it may be a hole.
    fn descend(&mut self, variable: usize, path: &[Rc<str>]) -> Value {
        let mut cell = self.state.variables[variable].clone();
        self.refuse_hole(cell.slots[HOLE], cell.slots[MOVED]);
        for name in path {
            cell = self.values.field(&cell, name);
            self.require(cell.slots[PRESENT]);
            self.refuse_hole(cell.slots[HOLE], cell.slots[MOVED]);
        }
        cell
    }

    fn function_value(&self, code: i128) -> Value {
        self.values.scalar(Tag::Function, NUMBER, self.terms.int(code))
    }

    fn read(&mut self, name: &resolved::Place<'_>) -> Value {
        let Some(place) = self.place(name) else {
            self.refuse_hole(TRUE, FALSE);
            return self.function_value(0);
        };
        let cell = self.descend(place.variable, &place.path);
        self.refuse_hole(self.values.marked(&cell, HOLE), self.values.marked(&cell, MOVED));
        self.values.intact(&cell)
    }

    /// Reads what is to be moved or called, and ends its aliases.
    fn read_to_change(&mut self, name: &resolved::Place<'_>) -> (Value, Option<Place>) {
        let place = self.place(name);
        // This comes first: an alias ends the run in a hole even where the field is missing.
        if let Some(place) = &place {
            self.need_owner(place);
        }
        let value = self.read(name);
        if let Some(place) = &place {
            self.sever(place);
        }
        (value, place)
    }

    fn write(&mut self, name: &resolved::Place<'_>, value: Value) {
        let Some(place) = self.place(name) else { return self.refuse_hole(TRUE, FALSE) };
        if let Some((_, parent)) = place.path.split_last() {
            self.need_owner(&place);
            self.descend(place.variable, parent);
        } else {
            self.bind(Holder::Variable(place.variable), Vec::new());
        }
        self.sever(&place);
        self.store(&place, value);
    }

    fn store(&mut self, place: &Place, value: Value) {
        let variable = &mut self.state.variables[place.variable];
        *variable = self.values.store(variable, &place.path, value);
    }
}
