//! The instructions of each line of a project, with those of the library code that it runs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::recording::{Recording, Step};

/// A file's index and a line.
pub type Line = (usize, u32);

#[derive(Debug, Default)]
pub struct LineCosts {
    /// Each instruction counts for the innermost line of the project that led to it, and so at most once.
    pub instructions: BTreeMap<Line, f64>,
    /// Each line, with each that ran for it: directly, inlined, or called back by a library.
    pub calls: BTreeSet<(Line, Line)>,
}

impl LineCosts {
    /// `files` are canonical. `count_as` may rename a line, or leave it to its callers like a library's.
    pub fn of(recording: &Recording, files: &[&Path], count_as: impl Fn(Line) -> Option<Line>) -> Self {
        let located = recording.locate(files);
        let lines = Vec::from_iter(recording.addresses.iter().map(|address| {
            let own = address.frames.iter().rev().filter_map(|frame| count_as((located[frame.file]?, frame.line)));
            Vec::from_iter(own)
        }));
        let until_next_line =
            |step: &Step, shares: &[f64]| step.instructions * step.callee.map_or(1.0, |callee| shares[callee]);
        let shares = recording.shares(|function, shares| {
            let foreign = function.steps.iter().filter(|step| lines[step.address].is_empty());
            foreign.map(|step| until_next_line(step, shares)).sum::<f64>() / function.instructions
        });
        let entered_by = |callee: usize| {
            let (mut pending, mut seen, mut entered) = (vec![callee], BTreeSet::new(), BTreeSet::new());
            while let Some(function) = pending.pop() {
                for step in &recording.functions[function].steps {
                    match lines[step.address].first() {
                        Some(&line) => drop(entered.insert(line)),
                        None => pending.extend(step.callee.filter(|&next| shares[next] < 1.0 && seen.insert(next))),
                    }
                }
            }
            entered
        };
        let (mut costs, mut entered) = (LineCosts::default(), BTreeMap::new());
        for step in recording.functions.iter().flat_map(|function| &function.steps) {
            let inlined = &lines[step.address];
            let Some(&line) = inlined.last() else { continue };
            *costs.instructions.entry(line).or_default() += until_next_line(step, &shares);
            costs.calls.extend(inlined.windows(2).map(|pair| (pair[0], pair[1])));
            if let Some(callee) = step.callee {
                let entered = entered.entry(callee).or_insert_with(|| entered_by(callee));
                costs.calls.extend(entered.iter().map(|&next| (line, next)));
            }
        }
        costs
    }
}
