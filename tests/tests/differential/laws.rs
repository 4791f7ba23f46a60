//! The algebra of supply, demand and consumption.

use std::collections::BTreeSet;
use std::ops::Range;

use quickcheck::{Arbitrary, Gen, QuickCheck};
use sysm_analysis::Balance;
use sysm_base::flow::Graph;
use sysm_tests::generate::Options;

use crate::equations::STRAIGHT_LINE;
use crate::support::{Case, case_count, seed};

/// A safe, straight-line top level with all of its moves, and places to cut it.
#[derive(Clone, Debug)]
struct Sample {
    seed: u64,
    size: usize,
    cuts: [u16; 4],
}

impl Arbitrary for Sample {
    fn arbitrary(random: &mut Gen) -> Self {
        let size = 1 + usize::arbitrary(random) % STRAIGHT_LINE.size;
        Sample { seed: u64::arbitrary(random), size, cuts: std::array::from_fn(|_| u16::arbitrary(random)) }
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Self>> {
        let sample = self.clone();
        Box::new((1..self.size).map(move |size| Sample { size, ..sample }))
    }
}

impl Sample {
    /// The graph, and three runs of its operations that follow one another.
    fn runs(&self) -> (Graph, [Range<usize>; 3]) {
        let options = Options { size: self.size, random_bids: false, ..STRAIGHT_LINE };
        let mut graph = Case::generated(self.seed, options).graphs().swap_remove(0);
        sysm_ilcr::relax(&graph).into_iter().for_each(|site| graph.set_moved(site, true));
        let mut cuts = self.cuts.map(|cut| usize::from(cut) % (graph.ops().len() + 1));
        cuts.sort();
        (graph, [0, 1, 2].map(|index| cuts[index]..cuts[index + 1]))
    }

    fn balances(&self) -> [Balance; 3] {
        let (graph, runs) = self.runs();
        runs.map(|ops| Balance::of(&graph, ops))
    }
}

fn holds(law: fn(Sample) -> bool) {
    let cases = case_count(1500);
    QuickCheck::new().rng(Gen::from_size_and_seed(100, seed())).tests(cases).max_tests(cases).quickcheck(law);
}

fn cells(ranges: impl Iterator<Item = Range<u32>>) -> BTreeSet<u32> {
    ranges.flatten().collect()
}

#[test]
fn the_empty_program_is_the_identity() {
    holds(|sample| {
        let [_, a, _] = sample.balances();
        Balance::default().then(&a) == a && a.then(&Balance::default()) == a
    });
}

#[test]
fn the_balance_of_a_sequence_is_that_of_its_parts() {
    holds(|sample| {
        let (graph, runs) = sample.runs();
        let whole = Balance::of(&graph, runs[0].start..runs[2].end);
        let [a, b, c] = runs.map(|ops| Balance::of(&graph, ops));
        a.then(&b).then(&c) == whole && a.then(&b.then(&c)) == whole
    });
}

#[test]
fn sequencing_is_associative_in_unsafe_orders_too() {
    holds(|sample| {
        let [a, b, c] = sample.balances();
        [(&c, &a, &b), (&a, &b, &b), (&b, &a, &c)].iter().all(|(p, q, r)| p.then(q).then(r) == p.then(&q.then(r)))
    });
}

#[test]
fn repeating_a_sequence_changes_nothing() {
    holds(|sample| sample.balances().iter().all(|a| a.then(a) == *a));
}

#[test]
fn nothing_is_both_supplied_and_consumed() {
    holds(|sample| {
        let [a, _, c] = sample.balances();
        [a.then(&c), c.then(&a)].iter().all(|both| cells(both.supply()).is_disjoint(&cells(both.consumption())))
    });
}

#[test]
fn what_follows_adds_only_its_own_demand() {
    holds(|sample| {
        let [a, _, c] = sample.balances();
        let (first, both) = (cells(c.demand()), cells(c.then(&a).demand()));
        first.is_subset(&both) && (&both - &first).is_subset(&cells(a.demand()))
    });
}
