//! Carrying an analysis over to a program that has gained functions, without solving the rest again.
//!
//! Nothing is forgotten: a summary keeps what a retired body did. So this may find fewer edits than a fresh analysis.

use std::collections::BTreeSet;

use sysm_facts::{Certificate, FunctionId, Program};

use crate::{Analysis, Derived};

/// An analysis that doesn't borrow its program.
#[derive(Debug, Default)]
pub struct Suspended {
    certificate: Certificate,
    derived: Derived,
}

impl Analysis<'_> {
    /// Lets go of the program, which must not be a closed one.
    pub fn suspend(self) -> Suspended {
        Suspended { certificate: self.certificate, derived: self.derived }
    }
}

impl Suspended {
    /// Frees the solutions, which are most of its memory, and can be found again from the summaries.
    pub fn shrink(&mut self, program: &Program) {
        self.derived.ownership.get_or_init(|| sysm_facts::Ownership::of(program, &self.certificate));
        self.certificate.solutions.fill(None);
    }

    /// Solves the functions that `program` has gained, and the `wanted` ones. Also gives the other functions whose
    /// edits may no longer hold, since a callee does more or a caller shares more.
    pub fn resume<'p>(mut self, program: &'p Program, wanted: &[FunctionId]) -> (Analysis<'p>, BTreeSet<FunctionId>) {
        let first = [&self.derived.call_graph.extend(program), wanted].concat();
        let shared = self.certificate.shared.clone();
        let mut analysis = Analysis { program, certificate: self.certificate, derived: self.derived };
        let solved = analysis.solve(&first, &|_| {}, &|_| {});
        if let Some(ownership) = analysis.derived.ownership.get_mut() {
            ownership.extend(program, &analysis.certificate, solved.iter().copied());
        }
        let newly_shared = analysis.certificate.shared.difference(&shared);
        let affected = newly_shared.flat_map(|&(symbol, _)| program.bodies(symbol)).chain(&solved).copied().collect();
        (analysis, affected)
    }
}
