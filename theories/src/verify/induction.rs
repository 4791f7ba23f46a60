//! Proofs for any number of rounds.

use std::cell::Cell;
use std::collections::BTreeSet;

use sysm_calculus::resolved::{RoutineKind, StmtKind};

use super::comparison::{Against, Comparison};
use crate::logic::{Answer, FALSE, Loop, Prover, Term, Terms, guess_invariants, prove_by_horn_clauses, slice};
use crate::symbolic::{Behaviour, Executor, Loops, Values};
use crate::unproved::Unproved;

impl Comparison<'_> {
    pub(super) fn inductive(&self) -> Result<(), Unproved> {
        match &self.against {
            Against::Canonical(risky) => self.never_uses_moved(risky),
            Against::Other(_) => self.in_step(Loops::Summarise),
        }
    }

    /// No run needs a place that was moved from, so each is also a run of the canonical variant.
    ///
    /// That is assumed of a call that isn't followed. It is then shown, for any arguments, of
    /// each risky function that it might run, which is induction on the depth of calls.
    fn never_uses_moved(&self, risky: &[usize]) -> Result<(), Unproved> {
        let functions = &self.functions[0];
        let (mut pending, mut seen) = (vec![0], BTreeSet::new());
        let (terms, steps) = (&Terms::new(self.fuel()), self.solver_steps());
        let mut callees = BTreeSet::new();
        while let Some(body) = pending.pop() {
            let executor = Executor::new(Values { terms, numbers_inputs: false }, functions, false, Loops::Summarise);
            let run = if body == 0 { executor.program() } else { executor.function(body) };
            self.never(terms, &steps, &run.loops, terms.or(run.uses_moved, run.unmodelled), true).map_err(
                |reason| {
                    let line = functions.program.source().line(functions.routines()[body].span.start);
                    if body == 0 { reason } else { Unproved::InFunction { line, reason: Box::new(reason) } }
                },
            )?;
            for &callee in run.skipped_calls.iter().filter(|&&callee| callees.insert(callee)) {
                if !terms.spend(functions.routines().len() as u64) {
                    return Err(Unproved::FormulaTooLarge);
                }
                let reachable = functions.reachable_from(callee).into_iter();
                pending.extend(reachable.filter(|body| risky.binary_search(body).is_ok() && seen.insert(*body)));
            }
        }
        Ok(())
    }

    /// The two programs enter the same loops, go round them together, and agree all along.
    pub(super) fn in_step(&self, loops: Loops) -> Result<(), Unproved> {
        let terms = &Terms::new(self.fuel());
        let values = Values { terms, numbers_inputs: false };
        let [one, other] = [0, 1].map(|side| Executor::new(values, &self.functions[side], false, loops).program());
        let skips_calls = !one.skipped_calls.is_empty() || !other.skipped_calls.is_empty();
        if skips_calls && loops != Loops::SummariseCalls && !self.calls_mean_the_same() {
            return Err(Unproved::FunctionsDiffer);
        }
        self.agree(terms, &self.solver_steps(), [&one, &other], FALSE, true)
    }

    /// Shows that the runs are in step, and that `bad` is false too.
    pub(super) fn agree(
        &self,
        terms: &Terms,
        steps: &Cell<u64>,
        [one, other]: [&Behaviour; 2],
        bad: Term,
        tries_horn_clauses: bool,
    ) -> Result<(), Unproved> {
        if terms.is_exhausted() {
            return Err(Unproved::FormulaTooLarge);
        }
        if one.loops.len() != other.loops.len() {
            return Err(Unproved::LoopsOutOfStep);
        }
        let differ = Values { terms, numbers_inputs: false }.runs_differ(one, other);
        let mut bad = terms.any([bad, differ, one.unmodelled, other.unmodelled]);
        let mut joint = Vec::new();
        for (one, other) in one.loops.iter().zip(&other.loops) {
            bad =
                terms.any([bad, terms.unequal(one.entered, other.entered), terms.unequal(one.repeats, other.repeats)]);
            joint.push(Loop {
                entered: terms.and(one.entered, other.entered),
                repeats: terms.and(one.repeats, other.repeats),
                variables: [&one.variables[..], &other.variables[..]].concat(),
            });
        }
        self.never(terms, steps, &joint, bad, tries_horn_clauses)
    }

    /// Whether a call can be one uninterpreted function in both programs, which leaves no hole in its callee.
    fn calls_mean_the_same(&self) -> bool {
        let [one, other] = &self.functions;
        let mut closures =
            one.routines().iter().enumerate().filter(|(_, routine)| routine.kind == RoutineKind::Closure);
        let may_leave_hole = closures.any(|(index, closure)| {
            let mut has_null = false;
            closure.walk(&mut |statement| has_null |= matches!(statement.kind, StmtKind::Null(_)));
            has_null || matches!(&self.against, Against::Other(risky) if risky.binary_search(&index).is_ok())
        });
        one.match_those_of(other) && !may_leave_hole
    }

    /// Shows that `bad` is false in every round of every loop.
    fn never(
        &self,
        terms: &Terms,
        steps: &Cell<u64>,
        loops: &[Loop],
        bad: Term,
        tries_horn_clauses: bool,
    ) -> Result<(), Unproved> {
        let prover = Prover::new(terms, steps, self.transcript);
        match prover.ask("without-invariants", bad) {
            Answer::Impossible => return Ok(()),
            Answer::Unknown(reason) if loops.is_empty() || terms.is_exhausted() => return Err(reason),
            Answer::Possible(_) if loops.is_empty() => return Err(Unproved::MayDiffer),
            _ => {}
        }
        let loops = slice(terms, loops, bad);
        let known = guess_invariants(&prover, &loops);
        if let Answer::Impossible = prover.ask("with-invariants", terms.and(bad, terms.all(known.iter().copied()))) {
            return Ok(());
        }
        if tries_horn_clauses && prove_by_horn_clauses(&prover, &loops, &known, bad)? {
            return Ok(());
        }
        Err(Unproved::NoInvariant)
    }
}
