//! Whether a path, with the conditions along it, can lead from where a value goes stale to a use of it.
//!
//! An edit is made only if z3 shows that none can, and an alarm is raised only if z3 finds one.

mod alarms;
mod encode;
mod loops;
mod slice;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

pub use alarms::possible_demands;
use encode::Question;
use sysm_base::flow::{Fact, Term};

use crate::solver::guarded;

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
struct Node<'f> {
    /// Of its uses, only those at which the value is stale.
    actions: Vec<Action<'f>>,
    successors: Vec<usize>,
}

impl<'f> Node<'f> {
    fn facts(&self) -> impl Iterator<Item = &'f Fact> + Clone + '_ {
        self.actions.iter().filter_map(|action| if let Action::Know(fact) = action { Some(*fact) } else { None })
    }

    fn conditions(&self) -> impl Iterator<Item = &'f Term> + '_ {
        self.facts().filter_map(|fact| if let Fact::Holds(condition, _) = fact { Some(condition) } else { None })
    }

    fn uses(&self) -> impl Iterator<Item = usize> + '_ {
        self.actions.iter().filter_map(|action| if let Action::Use(number) = action { Some(*number) } else { None })
    }
}

/// The paths through a body, for one value. Each block is two nodes, so that the place of a path says whether the
/// value is stale. Paths start in the first.
pub(crate) struct Paths<'f> {
    nodes: Vec<Node<'f>>,
    predecessors: Vec<Vec<usize>>,
    /// Whether each node lies on a path to a stale use.
    matters: Vec<bool>,
    /// z3's steps for one query.
    effort: u32,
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

    /// Whether z3 shows that no path reaches a use with the value stale.
    pub fn are_all_safe(&self) -> bool {
        let scalars = if self.is_use_unavoidable() { Vec::new() } else { self.deciding_scalars() };
        !scalars.is_empty() && guarded(|| Question::new(self, scalars).reaches_any_use()) == Ok(Some(false))
    }

    /// The uses that z3 finds a path to with the value stale, before its budget runs out.
    pub fn stale_uses(&self) -> BTreeSet<usize> {
        let scalars = self.deciding_scalars();
        let mut conditions = self.nodes_that_matter().flat_map(|index| self.nodes[index].conditions());
        if scalars.is_empty() && conditions.all(|condition| !condition.scalars().is_empty()) {
            return self.nodes.iter().flat_map(Node::uses).collect();
        }
        guarded(|| Question::new(self, scalars).reached_uses()).unwrap_or_default()
    }

    fn nodes_that_matter(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.nodes.len()).filter(|&index| self.matters[index])
    }
}
