//! Runs both programs on the machine. Nothing else may refute.

use std::cell::Cell;
use std::ops::ControlFlow;

use sysm_calculus::Program;
use sysm_semantics::{Ending, Executable, Options, Outcome, Value};

use super::{Counterexample, Side};

/// A run that observes more than this counts as having met a limit.
const MOST_TRACE_BYTES: u64 = 256 << 20;
const FIRST_STEPS: u64 = 4096;

pub(super) enum Replayed {
    Same,
    Different(Box<Counterexample>),
    /// A run met a limit, or came to read a file.
    Undecided,
}

pub(super) struct Replayer<'p> {
    executables: [Executable<'p>; 2],
    supplied: Vec<&'p str>,
    second_is_canonical: bool,
    steps: u64,
    work: Cell<u64>,
}

impl<'p> Replayer<'p> {
    pub fn new([one, other]: [&'p Program; 2], second_is_canonical: bool, steps: u64) -> Option<Self> {
        let executables = [Executable::compile(one).ok()?, Executable::compile(other).ok()?];
        Some(Replayer { executables, supplied: one.supplied(), second_is_canonical, steps, work: Cell::new(0) })
    }

    /// The steps, copied cells and observed bytes of all runs so far.
    pub fn work_done(&self) -> u64 {
        self.work.get()
    }

    /// A model gets a long run, until runs that didn't end have used up much of the budget.
    pub fn share_for_a_model(&self) -> u64 {
        if self.work_done() < self.steps / 4 { 10 } else { 200 }
    }

    /// Runs both on `inputs`, one for each of the first program's `supply` names, with a `share`th of the budget.
    pub fn replay(&self, inputs: &[Value], share: u64) -> Replayed {
        let inputs: Vec<_> = self.supplied.iter().map(|name| name.to_string()).zip(inputs.iter().cloned()).collect();
        let Some(one) = self.run(0, &inputs, share) else { return Replayed::Undecided };
        let Some(other) = self.run(1, &inputs, share) else { return Replayed::Undecided };
        let value = |line: &'_ String| line.split_once(" = ").map(|(_, value)| value.to_owned());
        let agreed =
            one.0.iter().zip(&other.0).take_while(|(one, other)| one == other || value(one) == value(other)).count();
        if agreed == one.0.len() && agreed == other.0.len() && one.1.ending() == other.1.ending() {
            return Replayed::Same;
        }
        let sides = [one, other].map(|(mut trace, outcome)| {
            trace.truncate(agreed + 1);
            Side { trace, fault: outcome.fault }
        });
        Replayed::Different(Box::new(Counterexample { inputs, agreed, sides }))
    }

    /// The machine counts a copy as one step whatever its size, so a run gets more steps only while it copies little.
    fn run(&self, side: usize, inputs: &[(String, Value)], share: u64) -> Option<(Vec<String>, Outcome)> {
        let most = self.steps / share;
        let mut steps = FIRST_STEPS.min(most);
        loop {
            let (trace, outcome, is_full) = self.run_for(steps, side, inputs, most)?;
            if outcome.ending() != Ending::Limit && !is_full {
                return Some((trace, outcome));
            }
            if is_full || steps == most || outcome.stats.cells_copied > most / 4 {
                return None;
            }
            let is_copying = outcome.stats.cells_copied > steps;
            steps = steps.saturating_mul(if is_copying { 2 } else { 16 }).min(most);
        }
    }

    /// The trace, the outcome, and whether the trace filled its `bytes`.
    fn run_for(
        &self,
        steps: u64,
        side: usize,
        inputs: &[(String, Value)],
        bytes: u64,
    ) -> Option<(Vec<String>, Outcome, bool)> {
        let mut options = Options { canonical: side == 1 && self.second_is_canonical, ..Options::default() };
        // A file's present contents prove nothing, and a path that z3 thought of mustn't be opened.
        options.forbids_files = true;
        options.limits.steps = Some(steps);
        options.limits.memory = options.limits.memory.min(bytes.saturating_mul(2)).max(1 << 20);
        let (mut trace, mut room) = (Vec::new(), bytes.min(MOST_TRACE_BYTES));
        let mut observe = |line: &str| {
            trace.push(line.to_owned());
            room = room.saturating_sub((line.len() + size_of::<String>()) as u64);
            if room == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let outcome = self.executables[side].run(inputs, &options, &mut observe).ok()?;
        let observed = bytes.min(MOST_TRACE_BYTES) - room;
        self.work.set(self.work.get() + outcome.stats.steps + outcome.stats.cells_copied + observed);
        Some((trace, outcome, room == 0))
    }
}
