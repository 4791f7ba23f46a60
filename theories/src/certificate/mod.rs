//! Checks what an analysis claims of a program with pointers, and the edits that rest on that, against the facts.
//!
//! The checker is plain Rust, and shares no code with the analysis. It confirms that:
//! - each solution is closed under every step of its function;
//! - each body keeps to its summary;
//! - no caller can reach a parameter, unless that is listed as shared, nor passes a second pointer to a private one;
//! - nothing that may reach a source is used after its move, and no alias after a change to its source;
//! - nothing that could notice the earlier release of a share follows its move.
//!
//! Where the blocks do lead from an edit to such a use, z3 is asked whether their conditions allow it.

mod callers;
mod claims;
mod closure;
mod edits;
mod paths;
mod reach;
mod summary;

use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_facts::{Certificate, Expanded, Function, FunctionId, Op, Ownership, Program, SiteId, Solution, Symbol};

/// A certificate, with what the checker has accepted of it.
#[derive(Debug)]
pub struct Checker<'c> {
    program: &'c Program,
    certificate: &'c Certificate,
    /// Why nothing can be proved of a function.
    faults: FxHashMap<FunctionId, String>,
    /// The symbols of the functions that those call, whose parameters may be shared after all.
    called_by_faulty: FxHashSet<Symbol>,
    ownership: OnceLock<Ownership>,
}

/// One function, and what is claimed of it.
struct Subject<'c> {
    program: &'c Program,
    certificate: &'c Certificate,
    function: &'c Function,
    expanded: Expanded,
    solution: &'c Solution,
}

impl<'c> Checker<'c> {
    /// Checks the solution and the summary of every function.
    pub fn new(program: &'c Program, certificate: &'c Certificate) -> Self {
        let (faults, called_by_faulty, ownership) = Default::default();
        let mut checker = Checker { program, certificate, faults, called_by_faulty, ownership };
        let functions = (0..program.functions().len()).into_par_iter().map(FunctionId);
        let faults: Vec<_> = functions.filter_map(|id| Some((id, checker.check(id).err()?))).collect();
        checker.propagate(faults);
        checker
    }

    /// Proves that the moves and references at these sites of one function, made together, change nothing that can
    /// be observed. Gives those that it can't prove, each with the reason. The others can be made without them.
    /// It takes for granted that the sources of the `guarded` references don't change.
    pub fn refusals(&self, id: FunctionId, edits: &[SiteId], guarded: &[SiteId]) -> Vec<(SiteId, String)> {
        if edits.is_empty() {
            return Vec::new();
        }
        let answer = match self.faults.get(&id) {
            Some(fault) => Err(fault.clone()),
            None => self.subject(id).map(|subject| edits::refusals(self, &subject, edits, guarded)),
        };
        answer.unwrap_or_else(|reason| edits.iter().map(|&site| (site, reason.clone())).collect())
    }

    fn ownership(&self) -> &Ownership {
        self.ownership.get_or_init(|| Ownership::of(self.program, self.certificate))
    }

    fn subject(&self, id: FunctionId) -> Result<Subject<'c>, String> {
        let (program, certificate, function) = (self.program, self.certificate, self.program.function(id));
        let solution = certificate.solutions.get(id.0).and_then(Option::as_ref);
        let solution = solution.ok_or_else(|| format!("`{}` has no solution", function.name))?;
        let subject = Subject {
            program,
            certificate,
            function,
            expanded: Expanded::new(program, certificate, function),
            solution,
        };
        if closure::is_well_formed(&subject) {
            Ok(subject)
        } else {
            Err(format!("the solution of `{}` doesn't fit it", function.name))
        }
    }

    fn check(&self, id: FunctionId) -> Result<(), String> {
        let function = self.program.function(id);
        if self.certificate.abandoned.contains(&function.symbol)
            && self.certificate.solutions.get(id.0).is_none_or(Option::is_none)
        {
            return callers::shares_all(self.program, self.certificate, function);
        }
        let subject = self.subject(id)?;
        let prove = |holds: bool, complaint: &str| {
            if holds { Ok(()) } else { Err(format!("`{}` {complaint}", function.name)) }
        };
        prove(closure::claims(&subject).hold(), "has a pointer that may reach more than was found")?;
        prove(summary::is_kept(&subject), "does more than its summary says")?;
        prove(callers::privacy_claims(&subject).hold(), "gives a callee two ways to one object")?;
        prove(callers::claims(&subject).hold(), "can still reach an argument that it gives away")
    }

    /// A function's solution rests on the summaries of all that it calls, directly or not.
    fn propagate(&mut self, mut pending: Vec<(FunctionId, String)>) {
        if pending.is_empty() {
            return;
        }
        let program = self.program;
        let callees = |id: FunctionId| {
            program.function(id).ops.iter().filter_map(|(op, _)| match op {
                Op::Call(call) => program.callee(call.callee)?.symbol(),
                _ => None,
            })
        };
        let mut callers = FxHashMap::<Symbol, Vec<FunctionId>>::default();
        for id in (0..program.functions().len()).map(FunctionId) {
            callees(id).for_each(|symbol| callers.entry(symbol).or_default().push(id));
        }
        while let Some((id, fault)) = pending.pop() {
            let callers = callers.remove(&program.function(id).symbol).unwrap_or_default();
            pending.extend(callers.into_iter().map(|caller| (caller, fault.clone())));
            self.faults.entry(id).or_insert(fault);
        }
        // A faulty caller may share a parameter after all, and that may be passed on to any callee below it.
        let mut below: Vec<FunctionId> = self.faults.keys().copied().collect();
        while let Some(id) = below.pop() {
            below.extend(
                callees(id)
                    .filter(|&symbol| self.called_by_faulty.insert(symbol))
                    .flat_map(|symbol| program.bodies(symbol)),
            );
        }
    }
}
