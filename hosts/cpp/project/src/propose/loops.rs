//! Which operations can run more than once.

use std::collections::BTreeSet;

use sysm_facts::{Function, Op, SiteId};

pub(super) fn repeating_sites(function: &Function) -> BTreeSet<SiteId> {
    let blocks = function.blocks.iter().zip(repeating_blocks(function)).filter(|&(_, repeats)| repeats);
    let sites = blocks.flat_map(|(block, _)| block.ops.clone()).filter_map(|op| match function.ops[op as usize].0 {
        Op::Copy { site, .. } => site,
        Op::Alias { site, .. } => Some(site),
        _ => None,
    });
    sites.collect()
}

pub(super) fn repeats(function: &Function, op: u32) -> bool {
    function.blocks.iter().zip(repeating_blocks(function)).any(|(block, repeats)| repeats && block.ops.contains(&op))
}

/// For each block, whether a path leads from it back to it or to an earlier one. None does from a `return` or from a
/// `throw` that leaves its loop.
fn repeating_blocks(function: &Function) -> Vec<bool> {
    let mut predecessors = vec![Vec::new(); function.blocks.len()];
    for (index, block) in function.blocks.iter().enumerate() {
        block.successors.iter().for_each(|&next| predecessors[next as usize].push(index));
    }
    let mut earliest = vec![usize::MAX; function.blocks.len()];
    for target in 0..function.blocks.len() {
        let mut pending = std::mem::take(&mut predecessors[target]);
        while let Some(block) = pending.pop() {
            if earliest[block] == usize::MAX {
                earliest[block] = target;
                pending.append(&mut predecessors[block]);
            }
        }
    }
    earliest.into_iter().enumerate().map(|(block, earliest)| earliest <= block).collect()
}
