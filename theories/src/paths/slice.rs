//! Which conditions bear on the question. Leaving one out only adds paths, and most questions need no z3 at all.

use rustc_hash::{FxHashMap, FxHashSet};
use sysm_base::flow::{Fact, Scalar, Term};

use super::graph::{Action, Paths};

fn scalars_of(fact: &Fact) -> Vec<Scalar> {
    match fact {
        Fact::Holds(condition, _) => condition.scalars(),
        Fact::Becomes(scalar, value) => [vec![*scalar], value.scalars()].concat(),
    }
}

impl Paths<'_> {
    /// The variables of each branch that decides what happens next to the value, or to another such variable.
    pub(super) fn deciding_scalars(&self) -> Vec<Scalar> {
        let (mut scalars, mut is_event) = (FxHashSet::default(), vec![false; self.nodes.len()]);
        let is_way_out = |before: &usize| self.nodes[*before].successors.iter().any(|&next| !self.matters[next]);
        let mut is_fork = Vec::from_iter((0..self.nodes.len()).map(|index| is_way_out(&index)));
        loop {
            let (known, mut has_grown) = (scalars.len(), false);
            let starts_arm = self.starts_of_arms(&is_fork);
            for index in self.nodes_that_matter() {
                for action in &self.nodes[index].actions {
                    let counts = match action {
                        Action::Know(Fact::Becomes(scalar, _)) => scalars.contains(scalar),
                        Action::Know(fact) => {
                            starts_arm[index] || scalars_of(fact).iter().any(|it| scalars.contains(it))
                        }
                        _ => true,
                    };
                    is_event[index] |= counts;
                    if counts && let Action::Know(fact) = action {
                        scalars.extend(scalars_of(fact));
                    }
                }
            }
            for fork in self.forks_between(&is_event) {
                has_grown |= !(is_event[fork] && is_fork[fork]);
                (is_event[fork], is_fork[fork]) = (true, true);
            }
            if !has_grown && scalars.len() == known {
                let mut scalars = Vec::from_iter(scalars);
                scalars.sort_by_key(|scalar| scalar.index);
                return scalars;
            }
        }
    }

    /// For each node, whether nothing lies between a fork and it.
    fn starts_of_arms(&self, is_fork: &[bool]) -> Vec<bool> {
        let mut starts_arm = vec![false; self.nodes.len()];
        let mut pending = Vec::from_iter(self.nodes_that_matter().filter(|&index| is_fork[index]));
        while let Some(index) = pending.pop() {
            for &next in &self.nodes[index].successors {
                let node = &self.nodes[next];
                if !std::mem::replace(&mut starts_arm[next], true)
                    && node.actions.is_empty()
                    && node.successors.len() == 1
                {
                    pending.push(next);
                }
            }
        }
        starts_arm
    }

    /// Some nodes whose successors lead to different events first, and none only if there are none.
    fn forks_between(&self, is_event: &[bool]) -> Vec<usize> {
        let mut next_event = Vec::from_iter((0..self.nodes.len()).map(|index| is_event[index].then_some(index)));
        let mut pending = Vec::from_iter(self.nodes_that_matter().filter(|&index| is_event[index]));
        while let Some(index) = pending.pop() {
            for &before in &self.predecessors[index] {
                if next_event[before].is_none() {
                    next_event[before] = next_event[index];
                    pending.push(before);
                }
            }
        }
        let is_fork = |&index: &usize| {
            let mut events = self.nodes[index].successors.iter().filter_map(|&next| next_event[next]);
            events.next().is_some_and(|first| events.any(|other| other != first))
        };
        self.nodes_that_matter().filter(is_fork).collect()
    }

    /// Whether a use follows however the conditions come out.
    pub(super) fn is_use_unavoidable(&self) -> bool {
        // A condition says nothing, unless a variable of it is in some other one, or gets a known value.
        let facts = self.nodes.iter().flat_map(|node| node.facts()).map(|fact| (std::ptr::from_ref(fact), fact));
        let mut mentions = FxHashMap::<Scalar, usize>::default();
        for fact in FxHashMap::from_iter(facts).into_values() {
            if !matches!(fact, Fact::Holds(_, false) | Fact::Becomes(_, Term::Unknown)) {
                scalars_of(fact).into_iter().for_each(|scalar| *mentions.entry(scalar).or_default() += 1);
            }
        }
        let is_lone = |scalar| mentions.get(&scalar).is_none_or(|&count| count < 2);
        let mut is_doomed = vec![false; self.nodes.len()];
        let mut pending = Vec::from_iter(self.nodes_that_matter().filter(|&it| self.nodes[it].uses().next().is_some()));
        while let Some(index) = pending.pop() {
            if std::mem::replace(&mut is_doomed[index], true) {
                continue;
            }
            let node = &self.nodes[index];
            if index % 2 == 0 && node.actions.iter().any(|action| matches!(action, Action::Invalidate)) {
                return true;
            }
            let is_free = node.conditions().flat_map(Term::scalars).all(is_lone);
            let has_no_way_out = |before: usize| self.nodes[before].successors.iter().all(|&next| is_doomed[next]);
            pending.extend(self.predecessors[index].iter().filter(|&&before| is_free || has_no_way_out(before)));
        }
        false
    }
}
