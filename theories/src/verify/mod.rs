//! `verify`: from the cheapest method to the most expensive, until one decides.

mod bounded;
mod comparison;
mod induction;
mod inputs;
mod matching;
mod replay;
mod search;
mod verdict;

use std::ops::ControlFlow;
use std::sync::OnceLock;

use comparison::{Against, Comparison};
use replay::{Replayed, Replayer};
use sysm_base::flow::Graph;
use sysm_base::{Diagnostic, Span};
use sysm_calculus::Program;
pub use verdict::{Counterexample, Method, Side, Verdict, Verification, VerifyError, VerifyOptions};

use crate::holes::prove_bids_into;
use crate::solver::Transcript;
use crate::symbolic::{Functions, Loops, token_texts};
use crate::unproved::Unproved;

const NOT_COMPILED: &str = "the programs don't compile";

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
    let [risky, _] = [risky(0, one)?, risky(1, other)?];
    let markets = [one, other].map(market);
    if markets[0] != markets[1] {
        let [one, other] = markets;
        return Err(VerifyError::DifferentMarkets(one, other));
    }
    let is_proved = |program| matches!(against_canonical(program, options, &transcript), Ok(Verdict::Proved(_)));
    let known = OnceLock::new();
    let are_canonical = || *known.get_or_init(|| is_proved(one) && is_proved(other));
    let verdict = if without_bids(one) == without_bids(other) && are_canonical() {
        Verdict::Proved(Method::SameCanonicalVariant)
    } else {
        decide([one, other], Against::Other(risky), &are_canonical, options, &transcript)
    };
    Ok(Verification { verdict, queries: transcript.into_queries() })
}

/// Proves that two pieces of code, each wrapped in the same market, have the same effect wherever they stand.
///
/// Supplied names may hold any value, functions too. No call is followed, so closures needn't be
/// complete, and the same calls must be made in the same order. Every function of the program that
/// the code comes from has to be partition-safe.
pub fn same_effect(before: &Program, after: &Program) -> Result<(), Unproved> {
    let functions =
        Functions::of([before, after]).filter(|_| market(before) == market(after)).ok_or(Unproved::Incomparable)?;
    let (options, transcript) = (&VerifyOptions::default(), &Transcript::new(false));
    // Calls aren't followed, so the recursion is shallow but for deep values, which the stack of a pool allows.
    Comparison { functions, against: Against::Other(Default::default()), options, transcript }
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
    Ok(decide([program; 2], Against::Canonical(risky), &|| false, options, transcript))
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

/// Goes through the stages with a large stack and a z3 context of its own, so that no earlier query affects it.
fn decide(
    programs: [&Program; 2],
    against: Against,
    are_canonical: &(dyn Fn() -> bool + Sync),
    options: &VerifyOptions,
    transcript: &Transcript,
) -> Verdict {
    let Some(functions) = Functions::of(programs) else { return Verdict::Unknown(NOT_COMPILED.into()) };
    let comparison = Comparison { against: against.among(&functions[0]), functions, options, transcript };
    let work = || match comparison.stages(are_canonical) {
        ControlFlow::Break(verdict) => verdict,
        ControlFlow::Continue(reason) => Verdict::Unknown(reason),
    };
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
    // A bid's word may also name a field, as in `r.copy` and `{move = 1}`.
    let is_bid = |at: usize| {
        matches!(tokens[at], "copy" | "move" | "ref" | "fwd")
            && tokens[..at].last() != Some(&".")
            && tokens.get(at + 1) != Some(&"=")
    };
    (0..tokens.len()).filter(|&at| !is_bid(at)).map(|at| tokens[at]).collect()
}

impl Comparison<'_> {
    /// Breaks with a verdict, or goes on with why there is none.
    ///
    /// `are_canonical` proves that each of two programs behaves as its canonical variant.
    fn stages(&self, are_canonical: &dyn Fn() -> bool) -> ControlFlow<Verdict, String> {
        let programs = [0, 1].map(|side| self.functions[side].program);
        let Some(replayer) = Replayer::new(programs, self.is_against_canonical(), self.machine_steps()) else {
            return ControlFlow::Continue(NOT_COMPILED.into());
        };
        if programs[0].supplied().is_empty() {
            match replayer.replay(&[], 1) {
                Replayed::Same => return ControlFlow::Break(Verdict::Proved(Method::Running)),
                Replayed::Different(example) => return ControlFlow::Break(Verdict::Refuted(example)),
                Replayed::Undecided => {}
            }
        }
        let unmatched = match (!self.is_against_canonical()).then(|| self.matched(self.matching_steps())) {
            Some(Ok(())) if are_canonical() => return ControlFlow::Break(Verdict::Proved(Method::Matching)),
            matching => matching.and_then(Result::err).filter(|reason| matches!(reason, Unproved::AtLines { .. })),
        };
        let mut seeds = Vec::new();
        let mut rounds = self.options.rounds.min(2);
        let mut unrolled = self.unrolled(rounds, &self.solver_steps(), &replayer, &mut seeds)?;
        let unproved = match self.inductive() {
            Ok(()) => return ControlFlow::Break(Verdict::Proved(Method::Induction)),
            Err(reason) => unmatched.unwrap_or(reason),
        };
        if let Some(example) = search::near(programs, seeds.clone(), &replayer, self.options.budget) {
            return ControlFlow::Break(Verdict::Refuted(example));
        }
        let steps = self.solver_steps();
        while rounds < self.options.rounds && unrolled == Unproved::NoDifferenceWithin(rounds) {
            rounds = rounds.saturating_mul(2).min(self.options.rounds);
            unrolled = self.unrolled(rounds, &steps, &replayer, &mut seeds)?;
        }
        if self.functions.iter().any(Functions::read_files) {
            unrolled = Unproved::ReadsFiles;
        }
        ControlFlow::Continue(format!("no proof: {unproved}; no counterexample: {unrolled}"))
    }
}
