//! Summaries for all functions: callees first, and again wherever recursion makes one grow.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use sysm_facts::{Certificate, Expanded, FunctionId, Op, Program, Step, Summary, Symbol};

use crate::solve::solve;
use crate::summarise::{join, summarise};

pub(crate) type StepFault<'f> = &'f (dyn Fn(&mut [Step]) + Sync);
pub(crate) type SummaryFault<'f> = &'f (dyn Fn(&mut Summary) + Sync);

/// Who calls whom.
pub(crate) struct Order {
    /// For each function, a number above those of its callees, but for recursion.
    heights: Vec<usize>,
    callers: FxHashMap<Symbol, Vec<FunctionId>>,
}

impl Order {
    pub fn of(program: &Program) -> Self {
        let (mut callers, mut callees) = (FxHashMap::<Symbol, Vec<FunctionId>>::default(), Vec::new());
        for (index, function) in program.functions().iter().enumerate() {
            let calls =
                function.ops.iter().filter_map(|(op, _)| if let Op::Call(call) = op { Some(call) } else { None });
            let symbols: BTreeSet<Symbol> = calls.filter_map(|call| program.summarised_by(call.callee)).collect();
            symbols.iter().for_each(|&symbol| callers.entry(symbol).or_default().push(FunctionId(index)));
            callees.push(Vec::from_iter(symbols.iter().flat_map(|&symbol| program.bodies(symbol)).map(|id| id.0)));
        }
        let (mut heights, mut is_entered) = (vec![0; callees.len()], vec![false; callees.len()]);
        let mut pending: Vec<(usize, bool)> = (0..callees.len()).map(|function| (function, false)).collect();
        while let Some((function, is_finished)) = pending.pop() {
            if is_finished {
                heights[function] = callees[function].iter().map(|&callee| heights[callee] + 1).max().unwrap_or(0);
            } else if !std::mem::replace(&mut is_entered[function], true) {
                pending.push((function, true));
                pending.extend(callees[function].iter().map(|&callee| (callee, false)));
            }
        }
        Order { heights, callers }
    }

    /// Runs `visit` on every function, then on the callers of each for which `update` says that something grew.
    /// Functions of one height are visited in parallel.
    pub fn settle<S: Sync, R: Send>(
        &self,
        program: &Program,
        state: &mut S,
        visit: impl Fn(&S, FunctionId) -> R + Sync,
        mut update: impl FnMut(&mut S, FunctionId, R) -> bool,
    ) {
        let mut pending = BTreeMap::<usize, BTreeSet<FunctionId>>::new();
        for (index, &height) in self.heights.iter().enumerate() {
            pending.entry(height).or_default().insert(FunctionId(index));
        }
        // Sweeping upwards lets many changes reach a function before it is visited again.
        let mut floor = 0;
        while let Some(&height) = pending.range(floor..).next().or(pending.first_key_value()).map(|(height, _)| height)
        {
            let batch = Vec::from_iter(pending.remove(&height).unwrap_or_default());
            let results: Vec<R> = batch.par_iter().map(|&id| visit(state, id)).collect();
            for (id, result) in batch.into_iter().zip(results) {
                if update(state, id, result) {
                    for &caller in self.callers.get(&program.function(id).symbol).into_iter().flatten() {
                        pending.entry(self.heights[caller.0]).or_default().insert(caller);
                    }
                }
            }
            floor = height + 1;
        }
    }
}

pub(crate) fn link(program: &Program, order: &Order, steps: StepFault<'_>, summaries: SummaryFault<'_>) -> Certificate {
    let mut certificate = Certificate::default();
    certificate.solutions.resize(program.functions().len(), None);
    let visit = |certificate: &Certificate, id: FunctionId| {
        let function = program.function(id);
        let mut expanded = Expanded::new(program, certificate, function);
        steps(&mut expanded.steps);
        let solution = solve(&expanded)?;
        let mut summary = summarise(function, &expanded, &solution);
        summaries(&mut summary);
        Some((summary, solution))
    };
    order.settle(program, &mut certificate, visit, |certificate, id, result| {
        let (symbol, (summary, solution)) = (program.function(id).symbol, result.unzip());
        certificate.solutions[id.0] = solution;
        match summary {
            Some(summary) => join(certificate.summaries.entry(symbol).or_default(), summary),
            None => certificate.abandoned.insert(symbol),
        }
    });
    certificate
}
