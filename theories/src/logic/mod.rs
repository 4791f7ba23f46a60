//! Formulas, and the three ways that z3 is asked about them.

mod horn;
mod houdini;
mod prover;
mod term;

pub(crate) use horn::prove_by_horn_clauses;
pub(crate) use houdini::guess_invariants;
pub(crate) use prover::{Answer, Model, Prover};
pub(crate) use term::{FALSE, Function, Op, Sort, TRUE, Term, Terms};

/// A loop, or two that run in step, as a transition system.
///
/// Its variables stand for the state at the start of an arbitrary round. Whatever is said about
/// the code in or after the loop is said in terms of them.
#[derive(Clone)]
pub(crate) struct Loop {
    /// Control enters the loop.
    pub entered: Term,
    /// Control comes back for another round.
    pub repeats: Term,
    pub variables: Vec<Carried>,
}

#[derive(Clone, Copy)]
pub(crate) struct Carried {
    pub current: Term,
    pub first: Term,
    pub next: Term,
    pub role: Role,
}

impl Carried {
    pub fn rounds(&self) -> [Term; 3] {
        [self.current, self.first, self.next]
    }
}

/// What a loop's variable holds, which suggests what to guess about it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// A flag of the machine's own, such as "is a hole".
    Mark(usize),
    Truth,
    Number,
    Other(usize),
}

/// `loops` without the variables that can't matter to `goal`.
pub(crate) fn slice(terms: &Terms, loops: &[Loop], goal: Term) -> Vec<Loop> {
    let mut roots: Vec<Term> = loops.iter().flat_map(|each| [each.entered, each.repeats]).chain([goal]).collect();
    let mut kept = 0;
    loop {
        let cone = terms.cone(&roots);
        let matters = |variable: &&Carried| cone.binary_search(&variable.current).is_ok();
        let needed: Vec<_> = loops.iter().flat_map(|each| &each.variables).filter(matters).collect();
        if needed.len() == kept || !terms.spend(cone.len() as u64 / 4) {
            let sliced =
                |each: &Loop| Loop { variables: each.variables.iter().filter(matters).copied().collect(), ..*each };
            return loops.iter().map(sliced).collect();
        }
        kept = needed.len();
        roots.extend(needed.iter().flat_map(|variable| [variable.first, variable.next]));
    }
}
