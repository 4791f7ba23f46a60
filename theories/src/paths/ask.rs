//! The two questions, each put to z3 only if its conditions can matter.

use std::collections::BTreeSet;

use super::encode::Question;
use super::graph::{Node, Paths};
use crate::solver::guarded;

impl Paths<'_> {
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
}
