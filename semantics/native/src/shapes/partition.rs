//! Which nodes of a graph can't be told apart.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Gives each node the first one that has the same label, and successors that are alike in turn.
pub(super) fn first_alike(labels: impl Iterator<Item = impl Hash + Eq>, successors: &[Vec<usize>]) -> Vec<usize> {
    let mut firsts = first_equal(labels);
    loop {
        let key =
            |(node, next): (usize, &Vec<usize>)| (firsts[node], Vec::from_iter(next.iter().map(|&next| firsts[next])));
        let refined = first_equal(successors.iter().enumerate().map(key));
        if refined == firsts {
            return firsts;
        }
        firsts = refined;
    }
}

fn first_equal(keys: impl Iterator<Item = impl Hash + Eq>) -> Vec<usize> {
    let mut firsts = FxHashMap::default();
    keys.enumerate().map(|(node, key)| *firsts.entry(key).or_insert(node)).collect()
}
