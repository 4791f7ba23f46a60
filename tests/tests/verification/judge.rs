//! Holds one verdict against runs of the machine.

use std::collections::BTreeMap;
use std::fmt;

use fastrand::Rng;
use sysm_calculus::Program;
use sysm_semantics::{Ending, Executable, Options, Value};
use sysm_theories::{Verdict, VerifyOptions, compare, verify};

/// How many inputs each proof is tried on.
const TRIALS: usize = 300;
const ODD_VALUES: &[&str] = &[
    "9223372036854775807",
    "-9223372036854775808",
    "40",
    "0.5",
    "true",
    "\"\"",
    "\"é日\"",
    "[]",
    "[[1], \"a\"]",
    "{}",
    "{a = [1], b = 2, k = 0}",
    "3{k = 4, tag = [1]}",
];

pub struct Subject {
    pub text: String,
    /// `name = value` for each input, of the kinds that the program expects.
    pub typical: Vec<String>,
}

/// How many cases ended in each way.
#[derive(Default)]
pub struct Tally(BTreeMap<String, usize>);

impl Tally {
    /// Verifies `subject` against `other`, or else its canonical variant, and panics if the machine disagrees.
    pub fn judge(&mut self, subject: &Subject, other: Option<&str>, random: &mut Rng) {
        let programs = [&subject.text, other.unwrap_or(&subject.text)].map(|text| Program::parse(text).unwrap());
        let case = format!("{}{}", subject.text, other.map(|text| format!("--- against\n{text}")).unwrap_or_default());
        let verification = match other {
            None => verify(&programs[0], &VerifyOptions::default()),
            Some(_) => compare(&programs[0], &programs[1], &VerifyOptions::default()),
        };
        let executables = programs.each_ref().map(|program| Executable::compile(program).unwrap());
        let differ = |inputs: &[(String, Value)], steps| {
            let runs =
                [run(&executables[0], inputs, false, steps), run(&executables[1], inputs, other.is_none(), steps)];
            matches!(runs, [Some(one), Some(other)] if one != other)
        };
        let kind = match verification.unwrap_or_else(|error| panic!("{error}\n{case}")).verdict {
            Verdict::Proved(method) => {
                for inputs in (0..TRIALS).map(|_| inputs(&subject.typical, random)) {
                    assert!(!differ(&inputs, 20_000), "proved by {method:?}, yet differs on {inputs:?}\n{case}");
                }
                format!("{method:?}")
            }
            Verdict::Refuted(example) => {
                assert!(differ(&example.inputs, 200_000_000), "{example:?} doesn't replay\n{case}");
                "refuted".into()
            }
            Verdict::Unknown(reason) => {
                println!("unknown: {reason}\n{case}");
                "unknown".into()
            }
        };
        *self.0.entry(kind).or_default() += 1;
    }

    pub fn percent(&self, kinds: &[&str]) -> f64 {
        let count: usize = kinds.iter().filter_map(|&kind| self.0.get(kind)).sum();
        100.0 * count as f64 / self.0.values().sum::<usize>() as f64
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1}% definite, {:?}", 100.0 - self.percent(&["unknown"]), self.0)
    }
}

/// The observed values and the ending, unless the run meets a limit.
fn run(program: &Executable, inputs: &[(String, Value)], canonical: bool, steps: u64) -> Option<(Vec<String>, Ending)> {
    let mut options = Options { canonical, ..Options::default() };
    (options.limits.steps, options.limits.memory) = (Some(steps), steps * 50);
    let (trace, outcome) = program.trace(inputs, &options).unwrap();
    let values = trace.iter().map(|line| line.split_once(" = ").unwrap().1.to_owned());
    (outcome.ending() != Ending::Limit).then(|| (values.collect(), outcome.ending()))
}

/// Mostly values like the typical ones, and now and then one of another kind.
fn inputs(typical: &[String], random: &mut Rng) -> Vec<(String, Value)> {
    let input = |typical: &String| {
        let (name, value) = typical.split_once(" = ").unwrap();
        let value = match value {
            _ if random.u8(..10) == 0 => random.choice(ODD_VALUES).unwrap().to_string(),
            "true" | "false" => random.bool().to_string(),
            _ if value.parse::<i64>().is_err() && value.parse::<f64>().is_ok() => {
                random.choice([value, "0.0", "-1.5", "0.1", "2.0", "1e308"]).unwrap().into()
            }
            _ if value.starts_with('"') => random.choice([value, "\"\"", "\"a\"", "\"b\"", "\"abc\""]).unwrap().into(),
            _ if value.starts_with('[') && !value.contains('{') => {
                format!("{:?}", (0..random.usize(..9)).map(|_| random.i8(-2..8)).collect::<Vec<_>>())
            }
            _ => {
                let vary = |each: char| if each.is_ascii_digit() { random.i8(-2..10).to_string() } else { each.into() };
                value.replace('-', "").replace(r"\u0001", "").chars().map(vary).collect()
            }
        };
        (name.to_owned(), value.parse().unwrap_or_else(|error| panic!("{value}: {error:?}")))
    };
    typical.iter().map(input).collect()
}
