//! Runs both programs on the machine. Nothing else may refute.

use std::ops::ControlFlow;

use sysm_calculus::Program;
use sysm_semantics::{Ending, Executable, Options, Outcome, Value};

use super::inputs::Input;
use super::{Counterexample, Side};

/// A run that observes more than this counts as having met a limit.
const MOST_TRACE_BYTES: usize = 256 << 20;

pub(super) enum Replayed {
    Same,
    Different(Box<Counterexample>),
    /// A run met a limit.
    Undecided,
}

pub(super) struct Replayer<'p> {
    executables: [Executable<'p>; 2],
    supplied: Vec<&'p str>,
    second_is_canonical: bool,
    steps: u64,
}

impl<'p> Replayer<'p> {
    pub fn new([one, other]: [&'p Program; 2], second_is_canonical: bool, steps: u64) -> Option<Self> {
        let executables = [Executable::compile(one).ok()?, Executable::compile(other).ok()?];
        Some(Replayer { executables, supplied: one.supplied(), second_is_canonical, steps })
    }

    /// Runs both on `inputs`, one for each of the first program's `supply` names, with a `share`th of the budget.
    pub fn replay(&self, inputs: &[Input], share: u64) -> Replayed {
        let named = |(name, input): (&&str, &Input)| Some((name.to_string(), input.to_string().parse().ok()?));
        let Some(inputs) = self.supplied.iter().zip(inputs).map(named).collect::<Option<Vec<_>>>() else {
            return Replayed::Undecided;
        };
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

    fn run(&self, side: usize, inputs: &[(String, Value)], share: u64) -> Option<(Vec<String>, Outcome)> {
        let mut options = Options::default();
        options.canonical = side == 1 && self.second_is_canonical;
        options.limits.steps = Some(self.steps / share);
        // Copying is one step however much it copies, so a short run gets little memory too.
        options.limits.memory = (options.limits.memory / share).max(1 << 20);
        let (mut trace, mut room) = (Vec::new(), MOST_TRACE_BYTES / share as usize);
        let mut observe = |line: &str| {
            trace.push(line.to_owned());
            room = room.saturating_sub(line.len() + size_of::<String>());
            if room == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let outcome = self.executables[side].run(inputs, &options, &mut observe).ok()?;
        (outcome.ending() != Ending::Limit).then_some((trace, outcome))
    }
}
