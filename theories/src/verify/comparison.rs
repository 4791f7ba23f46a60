//! Two programs to compare, and the budget for it.

use std::cell::Cell;

use super::verdict::VerifyOptions;
use crate::solver::Transcript;
use crate::symbolic::Functions;

/// What one unit of [`VerifyOptions::budget`] buys.
const SOLVER_STEPS: u64 = 3_000_000;
const EXECUTOR_FUEL: u64 = 3_000_000;
const MACHINE_STEPS: u64 = 100_000_000;

/// What the first program is compared with. The list has its bodies that the cheap proof doesn't cover.
pub(super) enum Against {
    Canonical(Vec<usize>),
    Other(Vec<usize>),
}

impl Against {
    /// Numbers the bodies as `functions` does, which has copies of library functions between them.
    pub fn among(mut self, functions: &Functions<'_>) -> Self {
        let (Against::Canonical(risky) | Against::Other(risky)) = &mut self;
        let own: Vec<usize> = functions.own().collect();
        risky.iter_mut().for_each(|body| *body = own[*body]);
        self
    }
}

pub(super) struct Comparison<'a> {
    pub functions: [Functions<'a>; 2],
    pub against: Against,
    pub options: &'a VerifyOptions,
    pub transcript: &'a Transcript,
}

impl Comparison<'_> {
    pub fn is_against_canonical(&self) -> bool {
        matches!(self.against, Against::Canonical(_))
    }

    /// The steps that z3 may take in one stage, over all its queries.
    pub fn solver_steps(&self) -> Cell<u64> {
        Cell::new(SOLVER_STEPS * u64::from(self.options.budget.max(1)))
    }

    /// The steps for all the pieces that matching tries, each of which is like a small stage.
    pub fn matching_steps(&self) -> u64 {
        3 * self.solver_steps().get()
    }

    pub fn fuel(&self) -> u64 {
        EXECUTOR_FUEL * u64::from(self.options.budget.max(1))
    }

    pub fn machine_steps(&self) -> u64 {
        MACHINE_STEPS * u64::from(self.options.budget.max(1))
    }
}
