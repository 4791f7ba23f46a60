//! Who calls whom, and so in which order functions are visited.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sysm_facts::{FunctionId, Program, Symbol};

#[derive(Debug, Default)]
pub(crate) struct CallGraph {
    /// For each function, a number above those of its callees, but for recursion.
    heights: Vec<usize>,
    callers: FxHashMap<Symbol, Vec<FunctionId>>,
}

impl CallGraph {
    /// Adds the functions that `program` has gained, and returns their ids.
    pub fn extend(&mut self, program: &Program) -> Vec<FunctionId> {
        let (first, mut callees) = (self.heights.len(), Vec::new());
        let added = program.ids().split_off(first);
        for &id in &added {
            let symbols = BTreeSet::from_iter(program.called_by(id));
            symbols.iter().for_each(|&symbol| self.callers.entry(symbol).or_default().push(id));
            callees.push(Vec::from_iter(symbols.iter().flat_map(|&symbol| program.bodies(symbol)).map(|id| id.0)));
        }
        let heights = &mut self.heights;
        heights.resize(first + added.len(), 0);
        let mut is_entered = Vec::from_iter((0..heights.len()).map(|function| function < first));
        let mut pending = Vec::from_iter(added.iter().map(|id| (id.0, false)));
        while let Some((function, is_finished)) = pending.pop() {
            if is_finished {
                heights[function] = callees[function - first].iter().map(|&it| heights[it] + 1).max().unwrap_or(0);
            } else if !is_entered[function] {
                is_entered[function] = true;
                pending.push((function, true));
                pending.extend(callees[function - first].iter().map(|&callee| (callee, false)));
            }
        }
        added
    }

    /// Runs `visit` on the functions `first`, then on the callers of each for which `update` says that something grew.
    /// Functions of one height are visited in parallel.
    pub fn run_to_fixpoint<S: Sync, R: Send>(
        &self,
        program: &Program,
        first: &[FunctionId],
        state: &mut S,
        visit: impl Fn(&S, FunctionId) -> R + Sync,
        mut update: impl FnMut(&mut S, FunctionId, R) -> bool,
    ) {
        let mut pending = BTreeMap::<usize, BTreeSet<FunctionId>>::new();
        for &id in first {
            pending.entry(self.heights[id.0]).or_default().insert(id);
        }
        // Sweeping upwards lets many changes reach a function before it is visited again.
        let mut floor = 0;
        while let Some((&height, _)) = pending.range(floor..).next().or(pending.first_key_value()) {
            let batch = Vec::from_iter(pending.remove(&height).unwrap_or_default());
            let results: Vec<R> = batch.par_iter().map(|&id| visit(state, id)).collect();
            for (id, result) in batch.into_iter().zip(results) {
                if update(state, id, result) {
                    for &caller in self.callers.get(&program.symbol(id)).into_iter().flatten() {
                        pending.entry(self.heights[caller.0]).or_default().insert(caller);
                    }
                }
            }
            floor = height + 1;
        }
    }
}
