//! Checks each function by itself, then follows the faults along the calls.

use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sysm_facts::{Certificate, FunctionId, Leaks, Ownership, Program, Seals, SiteId, Symbol, Table, Touches};

use super::edits::{self, Trust};
use super::refusal::Refusal;
use super::subject::Subject;
use super::{callers, closure, summary};

/// A certificate, with what the checker has accepted of it.
#[derive(Debug)]
pub struct Checker<'c> {
    program: &'c Program,
    certificate: &'c Certificate,
    /// Why nothing can be proved of a function, by its contents.
    faults: Table<Symbol, Refusal>,
    /// Has its one row if there is any.
    has_faults: Table<()>,
    /// The symbols of the functions that those call, whose parameters may be shared after all.
    called_by_faulty: Table<Symbol>,
    ownership: Ownership,
    seals: Seals,
    /// For each function, whether its solution is closed. An earlier run's answer was about that run's solution.
    is_closed: Vec<OnceLock<bool>>,
}

impl<'c> Checker<'c> {
    /// Checks the solution and the summary of every function.
    pub fn new(program: &'c Program, certificate: &'c Certificate) -> Self {
        let (memo, ids) = (program.memo(), program.ids());
        let mut checker = Checker {
            program,
            certificate,
            faults: memo.table("faults"),
            has_faults: memo.table("has faults"),
            called_by_faulty: memo.table("called by faulty"),
            ownership: Ownership::new(program, ["kept, as checked", "passed, as checked"]),
            seals: Seals::new(program, "seals, as checked"),
            is_closed: vec![OnceLock::new(); ids.len()],
        };
        let check = |&id: &FunctionId| program.recall(("check", program.contents(id)), || checker.check(id));
        let (checked, mut faults): (Vec<_>, _) = (ids.par_iter().map(check).collect(), Vec::new());
        let mut touches = Vec::new();
        for (id, (outcome, leaks, own)) in ids.into_iter().zip(checked) {
            touches.push((id, own));
            checker.ownership.add(leaks);
            faults.extend(outcome.err().map(|fault| (id, fault)));
        }
        // A seal rests on the solutions of all functions.
        if faults.is_empty() {
            checker.seals.find(program, &touches);
        } else {
            checker.propagate(faults);
        }
        checker
    }

    /// Where plain pointers into shared objects get to, unless the claims about some function are false.
    pub fn ownership(&self) -> Option<&Ownership> {
        (!self.has_faults.contains(&())).then_some(&self.ownership)
    }

    /// Proves that the moves and references at these sites of one function, made together, change nothing that can
    /// be observed. Gives those that it can't prove, each with the reason. The others can be made without them.
    /// It takes for granted that the sources of the `guarded` references don't change.
    pub fn refusals(&self, id: FunctionId, edits: &[SiteId], guarded: &[SiteId]) -> Vec<(SiteId, Refusal)> {
        if edits.is_empty() {
            return Vec::new();
        }
        match self.faults.get(&self.program.contents(id)).map_or_else(|| self.subject(id), |fault| Err(fault.clone())) {
            Ok(subject) => {
                let trust = Trust {
                    has_faults: self.has_faults.contains(&()),
                    has_faulty_callers: self.called_by_faulty.contains(&subject.function.symbol),
                    ownership: &self.ownership,
                    seals: &self.seals,
                };
                edits::refusals(&subject, trust, edits, guarded)
            }
            Err(fault) => edits.iter().map(|&site| (site, fault.clone())).collect(),
        }
    }

    /// One function, if its solution is closed under its steps.
    fn subject(&self, id: FunctionId) -> Result<Subject<'c>, Refusal> {
        let (program, certificate, function) = (self.program, self.certificate, self.program.function(id));
        let name = || function.name.clone();
        let (expanded, solution) = certificate.solved(program, id).ok_or_else(|| Refusal::Unsolved(name()))?;
        let subject = Subject { program, certificate, function, expanded, solution };
        if !closure::is_well_formed(&subject) {
            Err(Refusal::Misfit(name()))
        } else if *self.is_closed[id.0].get_or_init(|| closure::claims(&subject).hold()) {
            Ok(subject)
        } else {
            Err(Refusal::NotClosed(name()))
        }
    }

    fn check(&self, id: FunctionId) -> (Result<(), Refusal>, Leaks, Touches) {
        let (program, function, subject) = (self.program, self.program.function(id), self.subject(id));
        let steps = subject.as_ref().ok().map(|it| (&it.expanded, it.solution));
        let (leaks, touches) =
            (Leaks::of(program, function, steps), Touches::of((program, self.certificate), function, steps));
        let prove =
            |holds: bool, fault: fn(String) -> Refusal| holds.then_some(()).ok_or_else(|| fault(function.name.clone()));
        let outcome = match subject {
            Err(Refusal::Unsolved(_)) if self.certificate.is_abandoned(function.symbol) => {
                prove(callers::shares_all(program, self.certificate, function), Refusal::UnsolvedCaller)
            }
            subject => subject.and_then(|subject| {
                prove(summary::is_kept(&subject), Refusal::BreaksSummary)?;
                prove(callers::privacy_claims(&subject).hold(), Refusal::BreaksPrivacy)?;
                prove(callers::claims(&subject).hold(), Refusal::KeepsArgument)
            }),
        };
        (outcome, leaks, touches)
    }

    /// A function's solution rests on the summaries of all that it calls, directly or not.
    fn propagate(&mut self, mut pending: Vec<(FunctionId, Refusal)>) {
        let (program, mut below) = (self.program, Vec::new());
        let mut callers = FxHashMap::<Symbol, Vec<FunctionId>>::default();
        for id in program.ids() {
            program.called_by(id).for_each(|symbol| callers.entry(symbol).or_default().push(id));
        }
        self.has_faults.insert((), ());
        while let Some((id, fault)) = pending.pop() {
            let callers = callers.remove(&program.symbol(id)).unwrap_or_default();
            pending.extend(callers.into_iter().map(|caller| (caller, fault.clone())));
            if !self.faults.contains(&program.contents(id)) {
                self.faults.insert(program.contents(id), fault);
                below.push(id);
            }
        }
        // A faulty caller may share a parameter after all, and that may be passed on to any callee below it.
        while let Some(id) = below.pop() {
            let new = program.called_by(id).filter(|&symbol| self.called_by_faulty.insert(symbol, ()));
            below.extend(new.flat_map(|symbol| program.bodies(symbol)));
        }
    }
}
