//! The analysis, the prover and plain `infer` on programs with random aliases and asks.

use std::cell::Cell;

use crate::support::{ALIASES, ALIASES_AND_MOVES, Case, assert_equivalent, for_programs, is_safe};

fn for_aliases(by_default: u64, property: impl Fn(&Case)) {
    for_programs(by_default, ALIASES, &property);
    for_programs(by_default, ALIASES_AND_MOVES, &property);
}

#[test]
fn a_safe_program_is_equivalent_to_its_canonical_variant() {
    for_aliases(3000, |case| {
        if case.is_safe() && case.is_short() {
            let run = case.on_machine(false);
            assert_ne!(run.ending, "hole");
            assert_equivalent(&run, &case.on_reference(true));
        }
    });
}

/// The prover also accepts a hole that `null` makes, since the canonical variant meets it too.
#[test]
fn the_prover_accepts_safe_bodies_and_only_equivalent_programs() {
    let refused = Cell::new(0);
    for_aliases(500, |case| {
        let graphs = case.graphs();
        let proved: Vec<bool> = graphs.iter().map(sysm_theories::prove_bids).collect();
        assert!(graphs.iter().zip(&proved).all(|(graph, &proved)| proved || !is_safe(graph)));
        if proved.contains(&false) {
            refused.update(|count| count + 1);
        } else if case.is_short() {
            assert_equivalent(&case.on_reference(false), &case.on_reference(true));
        }
    });
    assert!(refused.get() > 0);
}

#[test]
fn plain_infer_keeps_the_meaning_and_copies_no_more() {
    for_aliases(800, |case| {
        if case.is_safe() && case.is_short() {
            let inferred = case.inferred();
            assert!(inferred.is_safe(), "{inferred:?}");
            let (before, after) = (case.on_reference(false), inferred.on_machine(false));
            assert_equivalent(&after, &before);
            assert!(after.cells_copied <= before.cells_copied, "{inferred:?}");
        }
    });
}
