//! Charges the instructions of a graph of calls to its copies.
//!
//! Each line of the project is followed into the library code that it runs, as far as a copy or the project's next line.
//! The graph has the exact cost of each call. Below that, a function's callers share each of its steps by what they spent in it.

use sysm_base::Cost;

use crate::charge::Charger;
use crate::ledger::Ledger;
use crate::recording::{Frame, Function, Recording, Step};

/// A line's call is followed until less than this part of it is left, or until the stack has this many frames.
const SMALLEST_PART: f64 = 1e-3;
const MOST_FRAMES: usize = 256;

pub(super) fn charge<'c>(recording: &Recording, charger: &'c Charger<'c>, ledger: &mut Ledger<'c>) {
    ledger.measurement.total = counted(recording.instructions as f64);
    let has =
        |test: &dyn Fn(&Frame) -> bool| Vec::from_iter(recording.addresses.iter().map(|it| it.frames.iter().any(test)));
    let is_own = has(&|frame| charger.ordinary_line(frame).is_some());
    let (is_copy, resembles_copy) = (has(&|frame| charger.is_copy(frame)), has(&|frame| charger.resembles_copy(frame)));
    // A copy may call the project, which may copy in turn. Only the outermost copy counts.
    let outside_copies = recording.shares(|function, shares| {
        let inside = |(caller, step): (usize, &Step)| {
            step.instructions * if is_copy[step.address] { 1.0 } else { 1.0 - shares[caller] }
        };
        (1.0 - recording.calls_of(function).map(inside).sum::<f64>() / function.instructions).max(0.0)
    });
    let never_copies = recording.shares(|function, shares| {
        let may_copy = |step: &Step| {
            resembles_copy[step.address] || (!is_own[step.address] && step.callee.is_some_and(|it| shares[it] == 0.0))
        };
        f64::from(!function.steps.iter().any(may_copy))
    });
    for (function, outside) in recording.functions.iter().zip(outside_copies) {
        let called: f64 = recording.calls_of(function).map(|(_, step)| step.instructions).sum();
        for step in &function.steps {
            let is_own = is_own[step.address];
            // The system starts the program and each thread.
            let share = if is_own { outside } else { 1.0 - called / function.instructions };
            let (instructions, mut frames) = (step.instructions * share, recording.frames_of(&[step.address]));
            if is_own && step.callee.is_none() {
                ledger.measurement.within += counted(step.instructions);
            }
            let least = (instructions * SMALLEST_PART).max(1.0);
            let mut walk = Walk { recording, charger, ledger, never_copies: &never_copies, function, is_own, least };
            if instructions >= 1.0 && !walk.stops_at(&frames, instructions) {
                walk.enter(&mut frames, step, instructions);
            }
        }
    }
}

fn counted(instructions: f64) -> Cost {
    Cost { instructions: instructions.round() as u64, ..Cost::default() }
}

/// The search below one step of `function`.
struct Walk<'w, 'c> {
    recording: &'w Recording,
    charger: &'c Charger<'c>,
    ledger: &'w mut Ledger<'c>,
    /// For each function, 0 if it may run a copy before it reaches a line of the project.
    never_copies: &'w [f64],
    function: &'w Function,
    /// Whether the step is on a line of the project.
    is_own: bool,
    least: f64,
}

impl Walk<'_, '_> {
    /// `frames` end with those of `step`.
    fn enter(&mut self, frames: &mut Vec<Frame>, step: &Step, instructions: f64) {
        let Some(index) = step.callee.filter(|_| instructions >= self.least && frames.len() < MOST_FRAMES) else {
            return;
        };
        let (callee, depth) = (&self.recording.functions[index], frames.len());
        frames.push(Frame { function: callee.name, ..Frame::default() });
        if !self.stops_at(frames, instructions) && self.never_copies[index] == 0.0 {
            for step in &callee.steps {
                frames.truncate(depth);
                frames.extend(self.recording.frames_of(&[step.address]));
                let own = frames[depth..].iter().position(|frame| self.charger.ordinary_line(frame).is_some());
                let part = instructions * step.instructions / callee.instructions;
                if !self.stops_at(&frames[..own.map_or(frames.len(), |own| depth + own)], part) && own.is_none() {
                    self.enter(frames, step, part);
                }
            }
        }
        frames.truncate(depth);
    }

    /// Charges a stack that is within a copy or a destructor, and says whether it is.
    fn stops_at(&mut self, frames: &[Frame], instructions: f64) -> bool {
        let Walk { recording, charger, .. } = *self;
        let Some((callers, copy)) = charger.find_copy(frames) else {
            let destruction = frames.windows(2).find_map(|pair| {
                let class = charger.names[pair[1].function].last.strip_prefix('~')?;
                Some((charger.ordinary_line(&pair[0])?, class))
            });
            destruction.inspect(|&key| *self.ledger.destructions.entry(key).or_default() += instructions);
            return destruction.is_some();
        };
        match callers.first() {
            // The copy is around this line, and so was charged to one further out.
            None if self.is_own => {}
            Some(&line) if charger.passes_on(line) && !self.function.callers.is_empty() => {
                for (_, call) in recording.calls_of(self.function) {
                    let outer = recording.frames_of(&[call.address]);
                    let lines = outer.iter().filter_map(|frame| charger.ordinary_line(frame)).chain(callers.clone());
                    let part = instructions * call.instructions / self.function.instructions;
                    self.ledger.charge(&Vec::from_iter(lines), &copy, counted(part), None);
                }
            }
            _ => self.ledger.charge(&callers, &copy, counted(instructions), None),
        }
        true
    }
}
