//! All that is found out about a whole program, in the order in which it is.

use std::collections::BTreeSet;

use sysm_facts::{Certificate, FunctionId, Leaks, Ownership, Program, Seals, Touches};

use crate::assumptions::Assumptions;
use crate::call_graph::CallGraph;
use crate::callers::Sharing;
use crate::privacy::private_parameters;
use crate::side_effects::SideEffectTable;
use crate::solve::solve;
use crate::solved::Solved;
use crate::summaries::{self, Tampering};
use crate::usage::Usages;

/// A program, solved.
#[derive(Debug)]
pub struct Analysis<'p> {
    pub program: &'p Program,
    /// What it claims. Changing this changes what it goes on to propose.
    pub certificate: Certificate,
    pub(crate) derived: Derived,
    call_graph: CallGraph,
}

/// What an analysis knows besides its certificate.
#[derive(Debug)]
pub(crate) struct Derived {
    pub sharing: Sharing,
    pub assumptions: Assumptions,
    pub usages: Usages,
    pub side_effects: SideEffectTable,
    pub ownership: Ownership,
    pub seals: Seals,
}

impl<'p> Analysis<'p> {
    /// Infers a summary for every function, and what each pointer may reach.
    pub fn of(program: &'p Program) -> Self {
        Analysis::tampered(program, Tampering::NONE)
    }

    pub fn tampered(program: &'p Program, tampering: Tampering<'_>) -> Self {
        let (memo, certificate) = (program.memo(), Certificate::new(program, solve));
        let derived = Derived {
            sharing: Sharing::new(memo),
            assumptions: Assumptions(memo.table("assumptions")),
            usages: Usages(memo.table("usages")),
            side_effects: SideEffectTable(memo.table("side effects")),
            ownership: Ownership::new(program, ["kept", "passed"]),
            seals: Seals::new(program, "seals"),
        };
        let mut analysis = Analysis { program, certificate, derived, call_graph: CallGraph::default() };
        analysis.solve(&[], tampering);
        analysis
    }

    /// Solves the program's new functions and the `wanted` ones. Gives those, and the others whose edits may have to
    /// go, since a callee does more or a caller shares more.
    fn solve(&mut self, wanted: &[FunctionId], tampering: Tampering<'_>) -> BTreeSet<FunctionId> {
        let Analysis { program, certificate, derived, call_graph } = self;
        let first = [&call_graph.extend(program), wanted].concat();
        let solved = summaries::infer(program, call_graph, &first, certificate, tampering);
        let newly_shared = derived.sharing.extend(program, certificate, &solved);
        if program.premises().is_closed {
            let private = private_parameters(program, certificate);
            certificate.private.extend(private);
        }
        if !program.premises().distrusts_libraries {
            derived.assumptions.extend(program, certificate, call_graph, &solved);
        }
        derived.observe(program, certificate, call_graph, &solved);
        newly_shared.iter().flat_map(|&(symbol, _)| program.bodies(symbol)).chain(&solved).copied().collect()
    }

    /// Lets go of the program, which must not be a closed one, and of the solutions, which are most of its memory.
    pub fn suspend(mut self) -> Suspended {
        self.certificate.solutions.fill(Default::default());
        Suspended(self.certificate, self.derived, self.call_graph)
    }
}

impl Derived {
    /// Visits each function once. A recursive call sees what was found before it, which is enough for an alarm.
    fn observe(&mut self, program: &Program, certificate: &Certificate, call_graph: &CallGraph, ids: &[FunctionId]) {
        let visit = |known: &Derived, id: FunctionId| {
            let is_only_body = program.bodies(program.symbol(id)) == [id];
            program.recall(("observations", program.contents(id), is_only_body), || {
                let solved = Solved::of(program, certificate, id);
                let (function, steps) = (program.function(id), solved.as_ref().map(|it| (&it.expanded, it.solution)));
                let shown = (Leaks::of(program, function, steps), Touches::of((program, certificate), function, steps));
                let only = solved.filter(|_| is_only_body);
                (shown, only.map(|solved| (known.usages.of_body(&solved), known.side_effects.of_body(&solved))))
            })
        };
        let mut touches = Vec::new();
        call_graph.run_to_fixpoint(program, ids, self, visit, |known, id, ((leaks, own), for_alarms)| {
            touches.push((id, own));
            known.ownership.add(leaks);
            if let Some((usages, side_effects)) = for_alarms {
                known.usages.0.insert(program.symbol(id), usages);
                known.side_effects.0.insert(program.symbol(id), side_effects);
            }
            false
        });
        self.seals.find(program, &touches);
    }
}

/// An analysis that can be carried over to a program that has gained functions, without solving the rest again.
/// Nothing is forgotten: a summary keeps what a retired body did. So it may find fewer edits than a fresh analysis.
#[derive(Debug)]
pub struct Suspended(Certificate, Derived, CallGraph);

impl Suspended {
    /// Solves the functions that `program` has gained, and the `wanted` ones. Also gives all that this affects.
    pub fn resume<'p>(self, program: &'p Program, wanted: &[FunctionId]) -> (Analysis<'p>, BTreeSet<FunctionId>) {
        let Suspended(certificate, derived, call_graph) = self;
        let mut analysis = Analysis { program, certificate, derived, call_graph };
        let affected = analysis.solve(wanted, Tampering::NONE);
        (analysis, affected)
    }
}
