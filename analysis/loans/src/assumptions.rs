//! Which library functions an edit takes on trust.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use sysm_facts::{Certificate, FunctionId, Node, Object, Op, Passing, Program, Symbol};

use crate::Solved;
use crate::link::CallGraph;

/// For each symbol, the assumed callee that each argument reaches. The inner key is the slot, and whether it is
/// what the argument's object points to, rather than that object, that gets there.
#[derive(Debug, Default)]
pub(crate) struct Assumptions(FxHashMap<Symbol, BTreeMap<(u16, bool), Symbol>>);

impl Assumptions {
    pub fn extend(&mut self, program: &Program, certificate: &Certificate, call_graph: &CallGraph, ids: &[FunctionId]) {
        let visit = |known: &Assumptions, id: FunctionId| {
            let Some(solved) = Solved::of(program, certificate, id) else { return Vec::new() };
            let lent =
                known.lent(&solved).into_iter().filter_map(|(object, callee)| match solved.function.node(object) {
                    Some(Node::Argument(slot, _)) => Some(((slot, solved.function.slot_of(object).is_none()), callee)),
                    _ => None,
                });
            lent.collect()
        };
        call_graph.run_to_fixpoint(program, ids, self, visit, |assumptions, id, found| {
            let known = assumptions.0.entry(program.function(id).symbol).or_default();
            let before = known.len();
            for (argument, callee) in found {
                known.entry(argument).or_insert(callee);
            }
            known.len() > before
        });
    }

    /// The objects that are lent to an assumed callee, each with its key.
    pub fn lent(&self, solved: &Solved<'_>) -> Vec<(Object, Symbol)> {
        let Solved { program, function, solution, expanded } = solved;
        let mut lent = Vec::new();
        for (index, (op, _)) in function.ops.iter().enumerate() {
            let Op::Call(call) = op else { continue };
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
