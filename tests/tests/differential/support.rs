//! Running a property over generated programs, and the steps that properties share.

use std::fmt;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use sysm_base::flow::Graph;
use sysm_base::{Code, Report};
use sysm_calculus::Program;
use sysm_semantics::{Executable, Value};
use sysm_system_m::InferOptions;
use sysm_tests::generate::{Focus, Generated, Options, generate};
use sysm_tests::reference::{self, Observed, Settings};

pub const COPIES: Options = Options { size: 30, straight_line: false, random_bids: false, aliases: false, focus: None };
pub const RANDOM_BIDS: Options = Options { random_bids: true, ..COPIES };
pub const ALIASES: Options = Options { size: 14, aliases: true, ..COPIES };
pub const ALIASES_AND_MOVES: Options = Options { random_bids: true, ..ALIASES };
pub const PIPELINES: Options = Options { size: 7, focus: Some(Focus::Pipelines), ..COPIES };
pub const SHAPES: Options = Options { size: 7, focus: Some(Focus::Shapes), ..COPIES };
pub const UPDATES: Options = Options { size: 5, focus: Some(Focus::Updates), ..COPIES };
pub const SHARING: Options = Options { size: 7, focus: Some(Focus::Sharing), ..COPIES };
pub const LOOPS: Options = Options { size: 4, focus: Some(Focus::Loops), ..COPIES };
pub const NUMBERS: Options = Options { size: 7, focus: Some(Focus::Numbers), ..COPIES };
pub const INDICES: Options = Options { size: 5, focus: Some(Focus::Indices), ..COPIES };
pub const DICTS: Options = Options { size: 6, focus: Some(Focus::Dicts), ..COPIES };
pub const SCALARS: Options = Options { size: 6, focus: Some(Focus::Scalars), ..COPIES };
pub const LIBRARY: Options = Options { size: 3, focus: Some(Focus::Library), ..COPIES };
pub const HIDING: Options = Options { focus: Some(Focus::Hiding), ..LIBRARY };
pub const FILES: Options = Options { size: 2, focus: Some(Focus::Files), ..COPIES };
pub const FOCUSED: [Options; 12] =
    [PIPELINES, SHAPES, SHARING, UPDATES, LOOPS, NUMBERS, INDICES, DICTS, SCALARS, LIBRARY, HIDING, FILES];

/// Enough for all but the rare generated program whose lists double in nested loops.
const FUEL: u64 = 20_000;

pub fn setting(variable: &str) -> Option<u64> {
    std::env::var(variable).ok().map(|text| text.parse().unwrap_or_else(|_| panic!("{variable} must be a number")))
}

/// A slow property has few cases by default, and `SYSM_CASES` multiplies them by no more than this.
const MOST_GROWTH: u64 = 250;

pub fn case_count(by_default: u64) -> u64 {
    setting("SYSM_CASES").map_or(by_default, |cases| cases.min(by_default * MOST_GROWTH))
}

pub fn seed() -> u64 {
    setting("SYSM_SEED").unwrap_or(2018)
}

/// A program and its inputs.
pub struct Case {
    pub program: Program,
    pub inputs: Vec<String>,
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.inputs.iter().try_for_each(|input| write!(f, "\n// input: {input}"))?;
        write!(f, "\n{}", self.program.formatted().as_deref().unwrap_or(self.text()))
    }
}

/// Checks `property` on generated programs. A failure shrinks by size and shows the program.
pub fn for_programs(by_default: u64, options: Options, property: impl Fn(&Case)) {
    let cases = case_count(by_default).try_into().expect("SYSM_CASES fits 32 bits");
    let config = Config { cases, rng_seed: RngSeed::Fixed(seed()), failure_persistence: None, ..Config::default() };
    let programs = (any::<u64>().no_shrink(), 1..=options.size)
        .prop_map(|(seed, size)| Case::generated(seed, Options { size, ..options }));
    let result = TestRunner::new(config).run(&programs, |case| {
        property(&case);
        Ok(())
    });
    result.unwrap_or_else(|failure| panic!("{failure}"));
}

/// Checks `property` on the programs of each focus that the reference can run. It reads no input such as `1{f = 2}`.
pub fn for_each_focus(by_default: u64, property: impl Fn(&Case)) {
    for options in FOCUSED {
        for_programs(by_default, options, |case| {
            if Case::new(case.inputs.join("\n"), &[]).program.parse_errors().is_empty() && case.is_short() {
                property(case);
            }
        });
    }
}

impl Case {
    pub fn new(text: impl Into<String>, inputs: &[String]) -> Self {
        Case { program: Program::parse(text).expect("the program is within the limits"), inputs: inputs.to_vec() }
    }

    pub fn generated(seed: u64, options: Options) -> Self {
        let Generated { text, inputs } = generate(seed, options);
        Case::new(text, &inputs)
    }

    pub fn text(&self) -> &str {
        self.program.source().text()
    }

    /// The program with one statement to a line, and no empty line.
    pub fn laid_out(&self) -> Case {
        let broken = Case::new(self.text().replace("; ", ";\n"), &[]);
        let text = broken.program.formatted().expect("the program has no syntax error");
        Case::new(text.replace("\n\n", "\n"), &self.inputs)
    }

    pub fn graphs(&self) -> Vec<Graph> {
        let lowered = self.program.lower();
        assert_eq!(lowered.errors, [], "{self:?}");
        lowered.graphs
    }

    pub fn is_safe(&self) -> bool {
        self.graphs().iter().all(is_safe)
    }

    pub fn on_reference(&self, canonical: bool) -> Observed {
        reference::run(&self.program, &self.inputs, Settings { canonical, fuel: FUEL })
    }

    /// Whether the program is short enough to run. If its canonical variant is, so is any other choice of bids.
    pub fn is_short(&self) -> bool {
        self.on_reference(true).ending != "limit"
    }

    pub fn input_values(&self) -> Vec<(String, Value)> {
        let input = |input: &String| {
            let (name, value) = input.split_once('=').expect("an input is `name = value`");
            (name.trim().to_string(), value.trim().parse::<Value>().expect("an input is a constant"))
        };
        self.inputs.iter().map(input).collect()
    }

    pub fn on_machine(&self, canonical: bool) -> Observed {
        let inputs = self.input_values();
        let mut options = sysm_semantics::Options { canonical, ..Default::default() };
        // A machine that loops should fail the test, not hang it.
        options.limits.steps = Some(200_000_000);
        let executable = Executable::compile(&self.program).expect("the program has no static error");
        let (trace, outcome) = executable.trace(&inputs, &options).expect("the inputs match the `supply` names");
        Observed { trace, ending: outcome.ending().name(), cells_copied: outcome.stats.cells_copied }
    }

    /// The program as `sysm infer --write` leaves it.
    pub fn inferred(&self) -> Case {
        self.edited(&sysm_system_m::infer(&self.program, &InferOptions::default()))
    }

    /// The program as `sysm infer --refs --write` leaves it. Every change must be proved and pass `check`.
    pub fn with_refs(&self) -> Case {
        let options = InferOptions { refs: true, ..InferOptions::default() };
        let report = sysm_system_m::infer(&self.program, &options);
        assert!(report.findings.iter().all(|finding| finding.code != Code::Unproved), "unproved: {self:?}");
        let result = self.edited(&report);
        assert_eq!(sysm_system_m::check(&result.program).findings, [], "{result:?}");
        result
    }

    fn edited(&self, report: &Report) -> Case {
        Case::new(self.program.source().edited(&report.edits), &self.inputs)
    }
}

pub fn is_safe(graph: &Graph) -> bool {
    sysm_analysis::violations(graph).is_empty()
}

#[track_caller]
pub fn assert_equivalent(one: &Observed, other: &Observed) {
    assert_eq!((&one.trace, one.ending), (&other.trace, other.ending));
}
