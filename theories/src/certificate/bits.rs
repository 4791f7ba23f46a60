//! Claims about sets, as z3's bit vectors of 64 members each.

use std::cell::RefCell;

use rustc_hash::FxHashSet;
use sysm_facts::{Location, Locations};
use z3::ast::BV;
use z3::{SatResult, Solver};

use crate::solver::{guarded, parameters};

thread_local! {
    static SOLVER: Solver = {
        let solver = z3::Tactic::new("simplify").and_then(&z3::Tactic::new("smt")).solver();
        solver.set_params(&parameters(0));
        solver
    };
    /// Pairs of words that z3 has already shown to be a subset and its superset.
    static PROVED: RefCell<FxHashSet<(u64, u64)>> = RefCell::default();
}

/// Past this, what was proved is forgotten.
const MOST_REMEMBERED: usize = 1 << 20;

pub(super) fn word(bits: u64) -> BV {
    BV::from_u64(bits, 64)
}

/// The union of `words`, as a term that is no deeper than it has to be.
pub(super) fn union(words: &[BV]) -> BV {
    match words {
        [] => word(0),
        [only] => only.clone(),
        _ => union(&words[..words.len() / 2]).bvor(union(&words[words.len() / 2..])),
    }
}

/// Whether z3 shows that `term` has no bit set. Call it within [`guarded`].
pub(super) fn is_empty(term: &BV) -> bool {
    SOLVER.with(|solver| {
        solver.push();
        solver.assert(term.eq(word(0)).not());
        let answer = solver.check();
        solver.pop(1);
        answer == SatResult::Unsat
    })
}

/// Inclusions between words of sets.
#[derive(Default)]
pub(super) struct Claims(FxHashSet<(u64, u64)>);

impl Claims {
    pub fn within(&mut self, bits: u64, bound: u64) {
        self.0.insert((bits, bound));
    }

    pub fn subset(&mut self, part: &Locations, whole: &Locations) {
        part.words().iter().for_each(|&(index, bits)| self.within(bits, whole.word(index)));
    }

    pub fn member(&mut self, location: Location, whole: &Locations) {
        let (index, bit) = location.bit();
        self.within(bit, whole.word(index));
    }

    pub fn disjoint(&mut self, one: &Locations, other: &Locations) {
        one.words().iter().for_each(|&(index, bits)| self.within(bits, !other.word(index)));
    }

    /// For what is looked up and not computed, such as a type or a storage.
    pub fn that(&mut self, is_true: bool) {
        self.within(1, is_true.into());
    }

    /// Whether z3 shows them all.
    pub fn hold(mut self) -> Result<bool, String> {
        PROVED.with_borrow(|proved| self.0.retain(|claim| !proved.contains(claim)));
        let excess = || Vec::from_iter(self.0.iter().map(|&(bits, bound)| word(bits).bvand(word(bound).bvnot())));
        let all_hold = self.0.is_empty() || guarded(|| is_empty(&union(&excess())))?;
        PROVED.with_borrow_mut(|proved| {
            if proved.len() > MOST_REMEMBERED {
                proved.clear();
            }
            if all_hold {
                proved.extend(self.0);
            }
        });
        Ok(all_hold)
    }
}
