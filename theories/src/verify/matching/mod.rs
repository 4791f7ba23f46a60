//! Compares two canonical variants by pairing their functions, and proving only what differs.
//!
//! Each pair is proved with all pairs taken to be equivalent in the calls that it makes, which is induction on the depth
//! of calls. A pair that isn't proved is parted, and whatever relied on it is proved again, now following its calls.

mod bodies;
mod guess;
mod liveness;
mod order;
mod outline;
mod pieces;
mod shape;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::collections::BTreeSet;

use bodies::{Bodies, Setting};
use outline::Outline;

use super::comparison::Comparison;
use crate::symbolic::Functions;
use crate::unproved::Unproved;

impl Comparison<'_> {
    /// Proves the canonical variants of the two programs equivalent, within some `steps` of z3 and the executor.
    pub(super) fn matched(&self, steps: u64) -> Result<(), Unproved> {
        let outlines = &self.functions.each_ref().map(|functions| Outline::of(functions.resolved()));
        let calls_leave_holes = outlines.iter().any(Outline::empties_a_capture);
        let steps = &Cell::new(steps);
        let mut pairs: Vec<_> = guess::routines(outlines).into_iter().map(Some).collect();
        let mut pending = BTreeSet::from_iter(0..pairs.len());
        let mut first_failure = None;
        while !pending.is_empty() {
            let is_quiet = outlines.each_ref().map(|outline| &outline.is_quiet[..]);
            let functions = &Functions::paired(&self.functions, pairs.iter().flatten(), is_quiet);
            let setting = Setting { comparison: self, outlines, functions, calls_leave_holes, steps };
            while let Some(at) = pending.pop_last() {
                let Some(pair) = pairs[at] else { continue };
                let Err(reason) = Bodies::new(&setting, pair).prove() else { continue };
                let reason = first_failure.get_or_insert(reason);
                // Numbering the functions anew takes a step for each.
                steps.set(steps.get().saturating_sub(pairs.len() as u64));
                if pair == [0, 0] || steps.get() == 0 {
                    return Err(reason.clone());
                }
                pairs[at] = None;
                let relying = [0, 1].map(|side| BTreeSet::from_iter(outlines[side].reaching(pair[side])));
                let relies = |[one, other]: [usize; 2]| relying[0].contains(&one) || relying[1].contains(&other);
                pending.extend((0..pairs.len()).filter(|&at| pairs[at].is_some_and(relies)));
                break;
            }
        }
        Ok(())
    }
}
