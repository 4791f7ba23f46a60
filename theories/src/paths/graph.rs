//! The paths through a body, with whether one value is stale along them.

use sysm_base::flow::{Fact, Term};

const EFFORT: u32 = 5_000_000;

/// What happens at one point of a body.
#[derive(Clone, Copy)]
pub(crate) enum Action<'f> {
    Know(&'f Fact),
    Invalidate,
    Revalidate,
    /// The use with this number.
    Use(usize),
}

/// A block, entered with the value either fresh or stale.
#[derive(Clone, Default)]
pub(super) struct Node<'f> {
    /// Of its uses, only those at which the value is stale.
    pub(super) actions: Vec<Action<'f>>,
    pub(super) successors: Vec<usize>,
}

impl<'f> Node<'f> {
    pub(super) fn facts(&self) -> impl Iterator<Item = &'f Fact> + Clone + '_ {
        self.actions.iter().filter_map(|action| if let Action::Know(fact) = action { Some(*fact) } else { None })
    }

    pub(super) fn conditions(&self) -> impl Iterator<Item = &'f Term> + '_ {
        self.facts().filter_map(|fact| if let Fact::Holds(condition, _) = fact { Some(condition) } else { None })
    }

    pub(super) fn uses(&self) -> impl Iterator<Item = usize> + '_ {
        self.actions.iter().filter_map(|action| if let Action::Use(number) = action { Some(*number) } else { None })
    }
}

/// The paths through a body, for one value. Each block is two nodes, so that the place of a path says whether the
/// value is stale. Paths start in the first.
pub(crate) struct Paths<'f> {
    pub(super) nodes: Vec<Node<'f>>,
    pub(super) predecessors: Vec<Vec<usize>>,
    /// Whether each node lies on a path to a stale use.
    pub(super) matters: Vec<bool>,
    /// z3's steps for one query.
    pub(super) effort: u32,
}

impl<'f> Paths<'f> {
    /// Takes the actions and the successors of each block. The value is fresh on entry to the first.
    pub fn new(blocks: &[(Vec<Action<'f>>, Vec<usize>)]) -> Self {
        let mut nodes = vec![Node::default(); 2 * blocks.len()];
        let (mut predecessors, mut is_seen) = (vec![Vec::new(); nodes.len()], vec![false; nodes.len()]);
        let mut pending = vec![0];
        while let Some(index) = pending.pop() {
            if std::mem::replace(&mut is_seen[index], true) {
                continue;
            }
            let ((actions, successors), mut is_stale, node) = (&blocks[index / 2], index % 2 == 1, &mut nodes[index]);
            for &action in actions {
                match action {
                    Action::Invalidate => is_stale = true,
                    Action::Revalidate => is_stale = false,
                    Action::Use(_) if !is_stale => continue,
                    Action::Use(_) | Action::Know(_) => {}
                }
                node.actions.push(action);
            }
            node.successors = successors.iter().map(|next| 2 * next + usize::from(is_stale)).collect();
            node.successors.iter().for_each(|&next| predecessors[next].push(index));
            pending.extend(&node.successors);
        }
        let mut matters = vec![false; nodes.len()];
        pending.extend((0..nodes.len()).filter(|&index| nodes[index].uses().next().is_some()));
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut matters[index], true) {
                pending.extend(&predecessors[index]);
            }
        }
        Paths { nodes, predecessors, matters, effort: EFFORT }
    }

    pub(super) fn nodes_that_matter(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.nodes.len()).filter(|&index| self.matters[index])
    }
}
