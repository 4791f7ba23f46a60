//! Comparing and hashing intact values by their structure, with work lists in place of recursion.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::entries::Entries;
use super::{Ledger, Seen, Store, Word};
use crate::code::Symbol;

/// What decides `<` on two lists.
pub(crate) enum Difference {
    /// The first pair of elements that are unequal, and aren't both lists.
    Elements(Word, Word),
    /// The lengths of two lists, one of which begins with the other.
    Lengths(usize, usize),
}

impl<L: Ledger> Store<L> {
    /// The dependents that count in a comparison, which are those of a record or a function.
    fn compared_fields(&self, word: Word) -> &[(Symbol, Word)] {
        match (word.identity(), self.seen(word)) {
            (Some(identity), Seen::Scalar(Word::Unit | Word::Function(_))) => &self.pool[identity].dependents,
            _ => &[],
        }
    }

    #[inline]
    pub fn equal(&self, left: Word, right: Word) -> bool {
        self.plainly_equal(left, right).unwrap_or_else(|| self.equal_trees(left, right))
    }

    /// The answer, if it doesn't depend on any parts.
    #[inline]
    fn plainly_equal(&self, left: Word, right: Word) -> Option<bool> {
        if left.is_scalar() && right.is_scalar() {
            return Some(left == right);
        }
        match (self.seen(left), self.seen(right)) {
            (Seen::String(left), Seen::String(right)) => Some(**left == **right),
            (Seen::List(left), Seen::List(right)) if left.len() == right.len() => None,
            (Seen::Dict(left), Seen::Dict(right)) if left.len() == right.len() => None,
            (Seen::Scalar(one), Seen::Scalar(other))
                if one == other && self.compared_fields(left).len() == self.compared_fields(right).len() =>
            {
                None
            }
            _ => Some(false),
        }
    }

    fn equal_trees(&self, left: Word, right: Word) -> bool {
        let (mut next, mut pending) = (Some((left, right)), Vec::new());
        while let Some((left, right)) = next {
            let mut may_match = |one: Word, other: Word| {
                self.plainly_equal(one, other).unwrap_or_else(|| {
                    pending.push((one, other));
                    true
                })
            };
            let parts_may_match = match (self.seen(left), self.seen(right)) {
                (Seen::List(left), Seen::List(right)) => left.iter().zip(right).all(|(&a, &b)| may_match(a, b)),
                (Seen::Dict(left), Seen::Dict(right)) => self.pair_entries(left, right, may_match),
                _ => self
                    .compared_fields(left)
                    .iter()
                    .all(|&(name, one)| self.dependent(right, name).is_some_and(|other| may_match(one, other))),
            };
            if !parts_may_match {
                return false;
            }
            next = pending.pop();
        }
        true
    }

    fn pair_entries(&self, left: &Entries, right: &Entries, mut may_match: impl FnMut(Word, Word) -> bool) -> bool {
        left.iter().all(|entry| {
            // Keys are compared at once, which recurses, only where two of them share all 64 bits of a hash.
            let is_alone = right.with_hash(entry.hash).nth(1).is_none();
            let partner = right.with_hash(entry.hash).find(|other| is_alone || self.equal(entry.key, other.key));
            partner.is_some_and(|other| {
                (!is_alone || may_match(entry.key, other.key)) && may_match(entry.value, other.value)
            })
        })
    }

    pub fn first_difference(&self, left: &[Word], right: &[Word]) -> Difference {
        let (mut lists, mut outer) = ((left, right), Vec::new());
        loop {
            lists = match lists {
                (&[one, ref left @ ..], &[other, ref right @ ..]) => match (self.seen(one), self.seen(other)) {
                    (Seen::List(one), Seen::List(other)) => {
                        outer.push((left, right));
                        (one, other)
                    }
                    _ if self.equal(one, other) => (left, right),
                    _ => return Difference::Elements(one, other),
                },
                ([], []) if let Some(rest) = outer.pop() => rest,
                (left, right) => return Difference::Lengths(left.len(), right.len()),
            };
        }
    }

    /// A sum over the cells of a hash of each with its path, so that the order of fields and entries doesn't count.
    #[inline]
    pub(super) fn hash(&self, word: Word) -> u64 {
        let (mut sum, mut next, mut pending) = (0u64, Some((0, word)), Vec::new());
        while let Some((path, word)) = next {
            sum = sum.wrapping_add(self.hash_cell(path, word));
            let mut visit = |step: u64, part: Word| match part {
                Word::Cell(identity) if !matches!(self.seen(part), Seen::String(_)) => {
                    pending.push((mix(path, step), Word::View(identity)));
                }
                _ => sum = sum.wrapping_add(self.hash_cell(mix(path, step), part)),
            };
            match self.seen(word) {
                Seen::String(_) => {}
                Seen::List(elements) => (0..).zip(elements).for_each(|(index, &element)| visit(index, element)),
                Seen::Dict(entries) => entries.iter().for_each(|entry| visit(entry.hash, entry.value)),
                Seen::Scalar(_) => self.compared_fields(word).iter().for_each(|&(name, it)| visit(name.into(), it)),
            }
            next = pending.pop();
        }
        sum
    }

    #[inline]
    fn hash_cell(&self, path: u64, word: Word) -> u64 {
        let (kind, contents) = match self.seen(word) {
            Seen::Scalar(Word::Integer(integer)) => (1, integer as u64),
            Seen::Scalar(Word::Real(bits)) => (2, bits),
            Seen::Scalar(Word::Function(routine)) => (3, routine as u64),
            Seen::Scalar(Word::Unit) => (4, 0),
            Seen::Scalar(boolean) => (5, u64::from(boolean == Word::True)),
            Seen::String(text) => (6, FxBuildHasher.hash_one(&**text)),
            Seen::List(_) => (7, 0),
            Seen::Dict(_) => (8, 0),
        };
        mix(mix(!path, kind), contents)
    }
}

/// SplitMix64's finaliser. With either argument fixed, it is one to one in the other.
#[inline]
fn mix(state: u64, next: u64) -> u64 {
    let mut bits = (state.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)).wrapping_add(next);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
