//! The loops among some nodes, however they are entered.

use rustc_hash::FxHashSet;

use super::graph::Paths;

impl Paths<'_> {
    /// Splits `nodes` into the largest groups in which each leads to every other, without the edges into `heads`.
    /// No edge leads from a group to an earlier one. This is Kosaraju's algorithm.
    pub(super) fn components(&self, nodes: &[usize], heads: &FxHashSet<usize>) -> Vec<Vec<usize>> {
        let (mut unseen, mut finished) = (FxHashSet::from_iter(nodes.iter().copied()), Vec::new());
        for &root in nodes {
            let mut path = Vec::from_iter(unseen.take(&root));
            while let Some(&node) = path.last() {
                match self.nodes[node].successors.iter().find(|next| !heads.contains(next) && unseen.remove(next)) {
                    Some(&next) => path.push(next),
                    None => finished.extend(path.pop()),
                }
            }
        }
        let (mut ungrouped, mut components) = (FxHashSet::from_iter(nodes.iter().copied()), Vec::new());
        for root in finished.into_iter().rev() {
            let (mut component, mut pending) = (Vec::new(), Vec::from_iter(ungrouped.take(&root)));
            while let Some(node) = pending.pop() {
                component.push(node);
                if !heads.contains(&node) {
                    pending.extend(self.predecessors[node].iter().filter(|before| ungrouped.remove(before)));
                }
            }
            components.extend(Some(component).filter(|component| !component.is_empty()));
        }
        components
    }
}
