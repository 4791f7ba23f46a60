//! Running a program's text.

use sysm_calculus::Program;
use sysm_semantics::{Ending, Executable, Limits, Options, Outcome};

pub fn run_within(text: &str, limits: Limits) -> (String, Outcome) {
    let program = Program::parse(text).unwrap();
    let executable = Executable::compile(&program).unwrap();
    let (trace, outcome) = executable.trace(&[], &Options { limits, ..Options::default() }).unwrap();
    (trace.join("; "), outcome)
}

#[track_caller]
pub fn check(text: &str, trace: &str, ending: Ending) {
    let (found, outcome) = run_within(text, Limits::default());
    assert_eq!((&*found, outcome.ending()), (trace, ending), "{:?}", outcome.fault);
}

pub fn peak_cells(text: &str) -> u64 {
    let (_, outcome) = run_within(text, Limits::default());
    assert_eq!(outcome.fault, None);
    outcome.stats.peak_cells
}
