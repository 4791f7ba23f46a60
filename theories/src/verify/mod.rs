//! `verify`: from the cheapest method to the most expensive, until one decides.

mod bounded;
mod induction;
mod inputs;
mod replay;
mod search;
mod verdict;

use std::cell::Cell;

use replay::{Replayed, Replayer};
use sysm_base::flow::Graph;
use sysm_base::{Diagnostic, Span};
use sysm_calculus::Program;
pub use verdict::{Counterexample, Method, Side, Verdict, Verification, VerifyError, VerifyOptions};

use crate::holes::prove_bids_into;
use crate::solver::Transcript;
use crate::symbolic::{Functions, Loops, token_texts};

/// What one unit of [`VerifyOptions::budget`] buys.
const SOLVER_STEPS: u64 = 3_000_000;
const EXECUTOR_FUEL: u64 = 3_000_000;
const MACHINE_STEPS: u64 = 100_000_000;

/// Room for the executor's recursion, which its own limits on depth bound.
const STACK_BYTES: usize = 512 << 20;

/// Decides whether `program` behaves as its canonical variant does, on every input.
pub fn verify(program: &Program, options: &VerifyOptions) -> Result<Verification, VerifyError> {
    let transcript = Transcript::new(options.keep_queries);
    let verdict = against_canonical(program, options, &transcript).map_err(|errors| VerifyError::Invalid(0, errors))?;
    Ok(Verification { verdict, queries: transcript.into_queries() })
}

/// Decides whether two programs with the same market behave alike on every input.
pub fn compare(one: &Program, other: &Program, options: &VerifyOptions) -> Result<Verification, VerifyError> {
    let transcript = Transcript::new(options.keep_queries);
    let risky =
        |index, program| risky_bodies(program, &transcript).map_err(|errors| VerifyError::Invalid(index, errors));
    let risky = [risky(0, one)?, risky(1, other)?];
    let markets = [one, other].map(market);
    if markets[0] != markets[1] {
        let [one, other] = markets;
        return Err(VerifyError::DifferentMarkets(one, other));
    }
    let is_proved = |program| matches!(against_canonical(program, options, &transcript), Ok(Verdict::Proved(_)));
    let verdict = if without_bids(one) == without_bids(other) && is_proved(one) && is_proved(other) {
        Verdict::Proved(Method::SameCanonicalVariant)
    } else {
        on_own_thread(|| Problem::new([one, other], Against::Other(risky), options, &transcript).decide())
    };
    Ok(Verification { verdict, queries: transcript.into_queries() })
}

/// Proves that two pieces of code, each wrapped in the same market, have the same effect wherever they stand.
///
/// Supplied names may hold any value, functions too. No call is followed, so closures needn't be
/// complete, and the same calls must be made in the same order. Every function of the program that
/// the code comes from has to be partition-safe. The error says what stood in the way.
pub fn same_effect(before: &Program, after: &Program) -> Result<(), String> {
    if !before.parse_errors().is_empty() || !after.parse_errors().is_empty() || market(before) != market(after) {
        return Err("the two don't parse, or have different markets".into());
    }
    let (options, transcript) = (VerifyOptions::default(), Transcript::new(false));
    // Calls aren't followed, so the recursion is shallow but for deep values, which the stack of a pool allows.
    Problem::new([before, after], Against::Other(Default::default()), &options, &transcript)
        .in_step(Loops::SummariseCalls)
}

fn against_canonical(
    program: &Program,
    options: &VerifyOptions,
    transcript: &Transcript,
) -> Result<Verdict, Vec<Diagnostic>> {
    let risky = risky_bodies(program, transcript)?;
    if risky.is_empty() {
        return Ok(Verdict::Proved(Method::EveryPath));
    }
    Ok(on_own_thread(|| Problem::new([program; 2], Against::Canonical(risky), options, transcript).decide()))
}

/// The bodies whose moves the cheap proof doesn't cover, by index in source order.
fn risky_bodies(program: &Program, transcript: &Transcript) -> Result<Vec<usize>, Vec<Diagnostic>> {
    let (safe, errors) = program.map_graphs(|graph: Graph| {
        let own = transcript.empty_like();
        (prove_bids_into(&graph, &own), own)
    });
    if !errors.is_empty() {
        return Err(errors);
    }
    let verdicts = safe.into_iter().map(|(is_safe, own)| {
        transcript.append(own);
        is_safe
    });
    Ok(verdicts.enumerate().filter(|(_, is_safe)| !is_safe).map(|(index, _)| index).collect())
}

/// Runs `work` with a large stack and a z3 context of its own, so that no earlier query affects it.
fn on_own_thread(work: impl FnOnce() -> Verdict + Send) -> Verdict {
    std::thread::scope(|scope| match std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work) {
        Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        Err(error) => Verdict::Unknown(format!("no thread could be started for the solver: {error}")),
    })
}

fn market(program: &Program) -> String {
    let (mut supplied, mut demanded) =
        (program.supplied(), program.demanded().map(|name| program.spell(name)).collect::<Vec<_>>());
    supplied.sort_unstable();
    demanded.sort_unstable();
    format!("supply {{{}}}, demand {{{}}}", supplied.join(", "), demanded.join(", "))
}

fn without_bids(program: &Program) -> Vec<&str> {
    let whole = Span::new(0, program.source().text().len() as u32);
    let tokens = token_texts(program, whole);
    // The same words may name fields, as in `r.copy` and `{move = 1}`.
    let is_bid = |at: usize| {
        matches!(tokens[at], "copy" | "move" | "ref" | "fwd")
            && tokens[..at].last() != Some(&".")
            && tokens.get(at + 1) != Some(&"=")
    };
    (0..tokens.len()).filter(|&at| !is_bid(at)).map(|at| tokens[at]).collect()
}

/// What the first program is compared with. Each list has the bodies that the cheap proof doesn't cover.
enum Against {
    Canonical(Vec<usize>),
    Other([Vec<usize>; 2]),
}

struct Problem<'a> {
    functions: [Functions<'a>; 2],
    against: Against,
    options: &'a VerifyOptions,
    transcript: &'a Transcript,
}

/// A verdict ends the search; otherwise a stage says what stopped it.
type Stage = std::ops::ControlFlow<Verdict, String>;

impl<'a> Problem<'a> {
    fn new(
        programs: [&'a Program; 2],
        against: Against,
        options: &'a VerifyOptions,
        transcript: &'a Transcript,
    ) -> Self {
        Problem { functions: Functions::of(programs), against, options, transcript }
    }

    fn is_against_canonical(&self) -> bool {
        matches!(self.against, Against::Canonical(_))
    }

    /// The steps that z3 may take in one stage, over all its queries.
    fn solver_steps(&self) -> Cell<u64> {
        Cell::new(SOLVER_STEPS * u64::from(self.options.budget.max(1)))
    }

    fn fuel(&self) -> u64 {
        EXECUTOR_FUEL * u64::from(self.options.budget.max(1))
    }

    fn decide(&self) -> Verdict {
        match self.stages() {
            Stage::Break(verdict) => verdict,
            Stage::Continue(reason) => Verdict::Unknown(reason),
        }
    }

    fn stages(&self) -> Stage {
        let programs = [0, 1].map(|side| self.functions[side].program);
        let steps = MACHINE_STEPS * u64::from(self.options.budget.max(1));
        let Some(replayer) = Replayer::new(programs, self.is_against_canonical(), steps) else {
            return Stage::Continue("the programs don't compile".into());
        };
        if programs[0].supplied().is_empty() {
            match replayer.replay(&[], 1) {
                Replayed::Same => return Stage::Break(Verdict::Proved(Method::Running)),
                Replayed::Different(example) => return Stage::Break(Verdict::Refuted(example)),
                Replayed::Undecided => {}
            }
        }
        let mut seeds = Vec::new();
        let mut rounds = self.options.rounds.min(2);
        let mut unrolled = self.unrolled(rounds, &self.solver_steps(), &replayer, &mut seeds)?;
        let induction = match self.inductive() {
            Ok(()) => return Stage::Break(Verdict::Proved(Method::Induction)),
            Err(reason) => reason,
        };
        if let Some(example) = search::near(programs, seeds.clone(), &replayer, self.options.budget) {
            return Stage::Break(Verdict::Refuted(example));
        }
        let steps = self.solver_steps();
        while rounds < self.options.rounds && unrolled == bounded::none_within(rounds) {
            rounds = rounds.saturating_mul(2).min(self.options.rounds);
            unrolled = self.unrolled(rounds, &steps, &replayer, &mut seeds)?;
        }
        Stage::Continue(format!("no proof: {induction}; no counterexample: {unrolled}"))
    }
}
