//! Looks for a counterexample by running the programs on inputs made from their own constants.
//!
//! This reaches what unrolling can't: the thousandth round, or arithmetic that z3 gives up on.

use sysm_calculus::Program;
use sysm_calculus::token::{Kind, Tokens, string_value};
use sysm_semantics::{Constant, Value};

use super::Counterexample;
use super::replay::{Replayed, Replayer};

const TRIALS: u32 = 400;
/// Each trial gets this fraction of the machine's budget.
const SHARE: u64 = 200;
/// The steps and copied cells of all trials together.
const MOST_WORK: u64 = 30_000_000;
/// How many inputs are each tried as the only one that is no integer.
const MOST_GUESSED: usize = 4;
const LONGEST_LIST: i64 = 2000;

/// Varies `seeds`, whose shapes the programs are known to accept. With none, it guesses the kinds of the inputs.
pub(super) fn near(
    programs: [&Program; 2],
    mut seeds: Vec<Vec<Value>>,
    replayer: &Replayer<'_>,
    budget: u32,
) -> Option<Box<Counterexample>> {
    let inputs = programs[0].supplied().len();
    if inputs == 0 {
        return None;
    }
    let numbers = vec![Value::from(Constant::Integer(0)); inputs];
    if seeds.is_empty() {
        for kind in [Constant::List(Vec::new()), Constant::String(String::new()), Constant::Real(0.0)].map(Value::from)
        {
            seeds.push(vec![kind.clone(); inputs]);
            let only_at = |at: usize| [&numbers[..at], std::slice::from_ref(&kind), &numbers[at + 1..]].concat();
            seeds.extend((0..inputs).take(MOST_GUESSED).filter(|_| inputs > 1).map(only_at));
        }
    }
    seeds.push(numbers);
    let mut dictionary = Dictionary::of(programs);
    let trials = (0..TRIALS.saturating_mul(budget) as usize).map(|trial| {
        let mut inputs = seeds[trial % seeds.len()].clone();
        // At first every number is the same one, in rising order, so that a counterexample is small.
        let is_early = trial < TRIALS as usize / 2;
        let uniform = if is_early { dictionary.integers.get(trial / seeds.len()).copied() } else { None };
        inputs.iter_mut().for_each(|input| dictionary.vary(input, uniform, 0));
        replayer.replay(&inputs, SHARE * u64::from(budget.max(1)))
    });
    let before = replayer.work_done();
    trials
        .take_while(|replayed| {
            matches!(replayed, Replayed::Different(_)) || replayer.work_done() - before < MOST_WORK * u64::from(budget)
        })
        .find_map(|replayed| if let Replayed::Different(example) = replayed { Some(example) } else { None })
}

struct Dictionary {
    integers: Vec<i64>,
    reals: Vec<f64>,
    strings: Vec<String>,
    random: fastrand::Rng,
}

impl Dictionary {
    fn of(programs: [&Program; 2]) -> Self {
        let (mut integers, mut strings) = (vec![-1, 0, 1, 2, 3, 5, 10, 40, 100, 1000], vec![String::new(), "a".into()]);
        let mut reals = vec![0.0, 0.1, 0.7, 1.0, -2.5, 3.3, 1e16];
        for program in programs {
            let tokens = Tokens::of(program.source().text());
            for (kind, &span) in tokens.kinds.iter().zip(&tokens.spans) {
                match (kind, program.text(span).parse::<i64>()) {
                    (Kind::Integer, Ok(value)) => {
                        integers.extend([-1, 0, 1, 2, value].map(|offset| value.saturating_add(offset)));
                        integers.push(value.saturating_neg());
                    }
                    (Kind::Real, _) => {
                        let value = program.text(span).parse::<f64>().unwrap_or_default();
                        reals.extend(
                            [value, value.next_down(), value.next_up(), -value].map(|it| it.clamp(f64::MIN, f64::MAX)),
                        );
                    }
                    (Kind::String, _) => strings.extend(string_value(program.text(span))),
                    _ => {}
                }
            }
        }
        integers.sort_by_key(|&value| (value < 0, value.unsigned_abs()));
        integers.dedup();
        Dictionary { integers, reals, strings, random: fastrand::Rng::with_seed(0) }
    }

    fn vary(&mut self, input: &mut Value, uniform: Option<i64>, depth: usize) {
        let number = uniform.unwrap_or_else(|| self.integers[self.random.usize(..self.integers.len())]);
        if uniform.is_some() || self.random.u8(..3) > 0 {
            match &mut input.shallow {
                Constant::Unit => {}
                Constant::Real(value) => *value = self.reals[self.random.usize(..self.reals.len())],
                Constant::Integer(value) => *value = number,
                Constant::Boolean(value) => *value = self.random.bool(),
                Constant::String(value) => value.clone_from(&self.strings[self.random.usize(..self.strings.len())]),
                Constant::List(items) => {
                    let like = items.first().cloned().unwrap_or(Constant::Integer(0).into());
                    items.resize(number.clamp(0, if depth == 0 { LONGEST_LIST } else { 4 }) as usize, like);
                    items.iter_mut().for_each(|item| self.vary(item, None, depth + 1));
                }
            }
        }
        input.dependents.values_mut().for_each(|field| self.vary(field, uniform, depth));
    }
}
