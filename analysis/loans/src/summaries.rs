//! Summaries for all functions: callees first, and again wherever recursion makes one grow.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use sysm_facts::{Certificate, Expanded, FunctionId, Program, Step, Summary};

use crate::call_graph::CallGraph;
use crate::solve::solve;
use crate::summarise::{join, summarise};

/// Changes to each function's steps before they are solved, and to its summary. They show that the checker notices.
#[derive(Clone, Copy)]
pub struct Tampering<'t> {
    pub steps: &'t (dyn Fn(&mut [Step]) + Sync),
    pub summary: &'t (dyn Fn(&mut Summary) + Sync),
}

impl Tampering<'_> {
    pub(crate) const NONE: Self = Tampering { steps: &|_| {}, summary: &|_| {} };
}

/// Solves the functions `first`, then the callers of any whose summary grew. Returns each that it has visited.
pub(crate) fn infer(
    program: &Program,
    call_graph: &CallGraph,
    first: &[FunctionId],
    certificate: &mut Certificate,
    tampering: Tampering<'_>,
) -> Vec<FunctionId> {
    let mut visited = BTreeSet::new();
    certificate.solutions.resize(program.ids().len(), OnceLock::new());
    let visit = |certificate: &Certificate, id: FunctionId| {
        let solution = OnceLock::new();
        let summary = program.recall(("summary", program.contents(id)), || {
            let function = program.function(id);
            let mut expanded = Expanded::new(program, &certificate.summaries, function);
            (tampering.steps)(&mut expanded.steps);
            let mut summary = summarise(function, &expanded, solution.get_or_init(|| solve(&expanded)).as_ref()?);
            (tampering.summary)(&mut summary);
            Some(summary)
        });
        (summary, solution)
    };
    call_graph.run_to_fixpoint(program, first, certificate, visit, |certificate, id, (summary, solution)| {
        visited.insert(id);
        certificate.solutions[id.0] = solution;
        certificate.summaries.update(program.symbol(id), |known| match summary {
            Some(summary) => join(&mut known.summary, summary),
            None => !std::mem::replace(&mut known.is_abandoned, true),
        })
    });
    Vec::from_iter(visited)
}
