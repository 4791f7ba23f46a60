//! Charges the allocations of each stack to its copy.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::charge::{Charger, StackCopy};
use crate::ledger::{Ledger, share};
use crate::lines::Line;
use crate::recording::Recording;

/// heaptrack keeps the innermost 64 addresses of a stack, and then drops its own two.
const CUT_DEPTH: usize = 62;

const CUT: &str = "heaptrack cut some stacks short of this line, and they are charged to the deepest copy like them";

pub(super) fn charge(recording: &Recording, charger: &Charger<'_>, ledger: &mut Ledger<'_>) {
    // A copy that runs deeper than the limit also allocates on its way there, at the same addresses.
    let mut deepest = FxHashMap::<usize, BTreeMap<Line, (usize, StackCopy<'_>)>>::default();
    let mut cut = Vec::new();
    for (addresses, cost) in recording.stacks() {
        let frames = recording.frames_of(&addresses);
        ledger.measurement.total += cost;
        if frames.iter().any(|frame| charger.line_of(frame).is_some()) {
            ledger.measurement.within += cost;
        }
        let Some((callers, copy)) = charger.find_copy(&frames) else { continue };
        if addresses.len() >= CUT_DEPTH {
            cut.push((addresses, callers, copy, cost));
            continue;
        }
        ledger.charge(&callers, &copy, cost, None);
        if let Some(&line) = callers.last().filter(|_| addresses.len() >= CUT_DEPTH / 2) {
            let depths = Vec::from_iter(0..addresses.len());
            let start = depths
                .partition_point(|&depth| charger.find_copy(&recording.frames_of(&addresses[..=depth])).is_none());
            for (depth, &address) in addresses.iter().enumerate().skip(start + 1) {
                let known = deepest.entry(address).or_default().entry(line).or_insert((depth, copy));
                known.0 = known.0.max(depth);
            }
        }
    }
    for (addresses, callers, copy, cost) in cut {
        // One that has a line of its own is only part of another copy if it begins in that.
        let outer = if callers.is_empty() { &addresses[..] } else { &addresses[..1] };
        match outer.iter().find_map(|address| deepest.get(address)) {
            None if callers.is_empty() => ledger.measurement.cut += cost,
            None => ledger.charge(&callers, &copy, cost, None),
            Some(like) => {
                let depth = like.values().map(|&(depth, _)| depth).max().unwrap_or_default();
                let likeliest = Vec::from_iter(like.iter().filter(|(_, (own, _))| own + CUT_DEPTH / 4 >= depth));
                for (&(&line, (_, copy)), index) in likeliest.iter().zip(0..) {
                    ledger.charge(&[line], copy, share(cost, index, likeliest.len() as u64), Some(CUT));
                }
            }
        }
    }
}
