//! Symbolic states: for each cell, a Boolean term that means "this may be a hole".
//!
//! A variable per cell and block would be quadratic. A state is instead a binary tree over the cell
//! numbers that shares what didn't change, and each subtree is itself a term: "a hole may be in here".

use std::ops::Range;

use rustc_hash::FxHashMap;
use sysm_base::flow::SiteId;

pub(super) type Term = u32;

/// No hole.
pub(super) const INTACT: Term = 0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Node {
    /// Constrained only by implications, or not at all.
    Free,
    /// The site's bid is a move; without a site, an owner has changed.
    Bid(Option<SiteId>),
    /// What two paths leave in the same cells.
    Either(Term, Term),
    /// The lower and the upper half of the cells. Any other term stands for all its cells alike.
    Halves(Term, Term),
}

pub(super) struct Terms {
    pub nodes: Vec<Node>,
    pub implications: Vec<(Term, Term)>,
    /// A power of two.
    cells: u32,
    /// Nodes from here on are in the current state alone, and may change in place.
    first_unshared: Term,
    merged: FxHashMap<(Term, Term), Term>,
}

impl Terms {
    pub fn new(cells: usize) -> Self {
        let (implications, merged) = Default::default();
        let mut nodes = Vec::with_capacity(128);
        nodes.push(Node::Free);
        Terms { nodes, implications, cells: (cells as u32).next_power_of_two(), first_unshared: 1, merged }
    }

    pub fn add(&mut self, node: Node) -> Term {
        self.nodes.push(node);
        self.nodes.len() as Term - 1
    }

    /// Keeps every term made so far as it is.
    pub fn freeze(&mut self) {
        self.first_unshared = self.nodes.len() as Term;
    }

    fn is_split(&self, term: Term) -> bool {
        matches!(self.nodes[term as usize], Node::Halves(..))
    }

    fn halves(&self, term: Term) -> (Term, Term) {
        match self.nodes[term as usize] {
            Node::Halves(low, high) => (low, high),
            _ => (term, term),
        }
    }

    /// `state` with `change` applied to each of the largest subtrees that lie within `cells`.
    pub fn update(
        &mut self,
        state: Term,
        cells: &Range<u32>,
        change: &mut impl FnMut(&mut Self, Term) -> Term,
    ) -> Term {
        self.update_within(state, 0..self.cells, cells, change)
    }

    fn update_within(
        &mut self,
        tree: Term,
        span: Range<u32>,
        cells: &Range<u32>,
        change: &mut impl FnMut(&mut Self, Term) -> Term,
    ) -> Term {
        if span.end <= cells.start || cells.end <= span.start {
            return tree;
        }
        if cells.start <= span.start && span.end <= cells.end {
            return change(self, tree);
        }
        let (middle, old) = (span.start.midpoint(span.end), self.halves(tree));
        let low = self.update_within(old.0, span.start..middle, cells, change);
        let high = self.update_within(old.1, middle..span.end, cells, change);
        if (low, high) == old {
            tree
        } else if low == high && !self.is_split(low) {
            low
        } else if tree >= self.first_unshared && self.is_split(tree) {
            self.nodes[tree as usize] = Node::Halves(low, high);
            tree
        } else {
            self.add(Node::Halves(low, high))
        }
    }

    /// A subtree whose terms are implied by those of `tree`, and are otherwise free.
    pub fn loosen(&mut self, tree: Term) -> Term {
        if let Node::Halves(low, high) = self.nodes[tree as usize] {
            let halves = Node::Halves(self.loosen(low), self.loosen(high));
            return self.add(halves);
        }
        let free = self.add(Node::Free);
        self.require_within(tree, free);
        free
    }

    /// Requires every hole of `inner` to be a hole of `outer`.
    pub fn require_within(&mut self, inner: Term, outer: Term) {
        if inner == outer || inner == INTACT {
            return;
        }
        if self.is_split(outer) {
            let (inner, outer) = (self.halves(inner), self.halves(outer));
            self.require_within(inner.0, outer.0);
            self.require_within(inner.1, outer.1);
        } else {
            self.implications.push((inner, outer));
        }
    }

    /// The state where two paths meet.
    pub fn merge(&mut self, one: Term, other: Term) -> Term {
        if one == other || other == INTACT {
            return one;
        }
        if one == INTACT {
            return other;
        }
        if !self.is_split(one) && !self.is_split(other) {
            return match self.nodes[one as usize] {
                Node::Either(first, second) if first == other || second == other => one,
                _ => self.add(Node::Either(one, other)),
            };
        }
        if let Some(&known) = self.merged.get(&(one, other)) {
            return known;
        }
        let (ones, others) = (self.halves(one), self.halves(other));
        let merged = match (self.merge(ones.0, others.0), self.merge(ones.1, others.1)) {
            halves if halves == ones => one,
            halves if halves == others => other,
            (low, high) => self.add(Node::Halves(low, high)),
        };
        self.merged.insert((one, other), merged);
        merged
    }
}
