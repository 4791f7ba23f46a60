//! Profiles, against figures worked out by hand.

use std::ops::ControlFlow;

use sysm_calculus::Program;
use sysm_semantics::profile::Usage;
use sysm_semantics::{Ending, Executable, Limits, Options, Outcome};

fn profile(text: &str, limits: Limits) -> (Outcome, Usage) {
    let program = Program::parse(text).unwrap();
    let executable = Executable::compile(&program).unwrap();
    let options = Options { limits, ..Options::default() };
    let (outcome, usage) = executable.profile(&[], &options, &mut |_| ControlFlow::Continue(())).unwrap();
    assert_eq!(outcome, executable.trace(&[], &options).unwrap().1, "profiling changes nothing");
    assert_eq!(usage.copies.iter().map(|copies| copies.cells).sum::<u64>(), outcome.stats.cells_copied);
    assert_eq!(usage.timeline.peaks.iter().max(), Some(&outcome.stats.peak_cells));
    (outcome, usage)
}

#[test]
fn memory_load_is_the_sum_of_the_lifetimes() {
    let text = "xs = range(3)\nxs = null\ns = \"a\"\nr = {a = 1}\nf = fn[c = 1]() { return c }\n";
    let (outcome, usage) = profile(text, Limits::default());
    assert_eq!(usage.timeline.peaks, [1, 2, 3, 4, 1, 2, 3, 4, 5]);
    assert_eq!((outcome.stats.peak_cells, usage.cells_allocated), (5, 9));
    // The list's cells last 4, 3, 2 and 1 ticks, the string 5, the record's 4 and 3, and the closure's 2 and 1.
    assert_eq!(usage.memory_load, 10 + 5 + 7 + 3);
    assert_eq!(usage.lifetimes, [vec![0, 0, 1], vec![0, 0, 1], vec![0, 0, 1], vec![0, 1], vec![]]);
}

#[test]
fn a_moved_value_lives_on() {
    let (_, usage) = profile("xs = range(3)\nys = move xs\nzs = range(3)\n", Limits::default());
    assert_eq!((usage.memory_load, &usage.lifetimes[0][..]), (36, &[0, 0, 1, 1][..]));
}

#[test]
fn a_long_run_keeps_its_one_spike_in_a_short_timeline() {
    let text = "i = 0\nwhile i < 200000 { x = [i]; if i == 777 { y = range(5000); y = null } i = i + 1 }\n";
    let (outcome, usage) = profile(text, Limits::default());
    // `i`, the two cells of `x`, and the range.
    assert_eq!(outcome.stats.peak_cells, 1 + 2 + 5001);
    assert_eq!((usage.cells_allocated, usage.timeline.interval), (1 + 400_000 + 5001, 1024));
    assert_eq!(usage.timeline.peaks.len(), 396);
    assert_eq!(usage.lifetimes[0].iter().sum::<u64>(), 200_001);
}

#[test]
fn a_copy_that_the_memory_limit_cuts_short_is_not_counted() {
    let text = "xs = []\nfor i in range(100) { xs = append(move xs, [0]) }\nys = xs\n";
    let (outcome, usage) = profile(text, Limits { memory: 20_000, ..Limits::default() });
    assert_eq!((outcome.ending(), outcome.stats.moves, usage.copies.len()), (Ending::Limit, 100, 0));
    assert_eq!(usage.lifetimes[0].iter().sum::<u64>(), 102);
}
