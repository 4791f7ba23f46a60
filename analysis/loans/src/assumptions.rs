//! Which library functions an edit takes on trust.

use std::collections::BTreeMap;

use sysm_facts::{Certificate, FunctionId, Node, Object, Passing, Program, Symbol, Table};

use crate::call_graph::CallGraph;
use crate::solved::Solved;

/// For each symbol, the assumed callee that each argument reaches. The inner key is the slot, and whether it is
/// what the argument's object points to, rather than that object, that gets there.
#[derive(Debug)]
pub(crate) struct Assumptions(pub Table<Symbol, BTreeMap<(u16, bool), Symbol>>);

impl Assumptions {
    pub fn extend(&mut self, program: &Program, certificate: &Certificate, call_graph: &CallGraph, ids: &[FunctionId]) {
        let visit = |known: &Assumptions, id: FunctionId| {
            program.recall(("assumptions", program.contents(id)), || {
                Solved::of(program, certificate, id).map(|solved| known.lent_arguments(&solved)).unwrap_or_default()
            })
        };
        call_graph.run_to_fixpoint(program, ids, self, visit, |assumptions, id, found| {
            assumptions.0.update(program.symbol(id), |known| {
                let before = known.len();
                for (argument, callee) in found {
                    known.entry(argument).or_insert(callee);
                }
                known.len() > before
            })
        });
    }

    fn lent_arguments(&self, solved: &Solved<'_>) -> Vec<((u16, bool), Symbol)> {
        let arguments =
            self.lent(solved).into_iter().filter_map(|(object, callee)| match solved.function.node(object) {
                Some(Node::Argument(slot, _)) => Some(((slot, solved.function.slot_of(object).is_none()), callee)),
                _ => None,
            });
        arguments.collect()
    }

    /// The objects that are lent to an assumed callee, each with its key.
    pub fn lent(&self, solved: &Solved<'_>) -> Vec<(Object, Symbol)> {
        let Solved { program, function, solution, expanded, .. } = solved;
        let mut lent = Vec::new();
        for (index, call) in function.calls().filter(|_| !program.premises().distrusts_libraries) {
            let further = program.summarised_by(call.callee).and_then(|symbol| self.0.get(&symbol));
            for (slot, argument) in call.given() {
                let Some(reached) = expanded.reaches(index)[slot as usize] else { continue };
                for location in solution.at(reached).iter() {
                    let is_further = !solution.at(argument.at).contains(location);
                    let callee = if expanded.is_assumed(index) {
                        (is_further || argument.passing != Passing::Given).then_some(call.callee)
                    } else {
                        further.and_then(|known| known.get(&(slot, is_further))).copied()
                    };
                    lent.extend(callee.map(|callee| (solution.object(location), callee)));
                }
            }
        }
        lent.sort_unstable();
        lent.dedup();
        lent
    }
}
