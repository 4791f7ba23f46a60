//! The machine against the reference interpreter, and the soundness of partition-safety.

use std::ops::ControlFlow::Continue;

use sysm_base::flow::Bid;
use sysm_calculus::Program;
use sysm_semantics::{Executable, Options};

use crate::support::{
    ALIASES, ALIASES_AND_MOVES, COPIES, Case, RANDOM_BIDS, assert_equivalent, for_each_focus, for_programs,
};

fn agrees_with_the_reference(case: &Case) {
    for canonical in [false, true] {
        let expected = case.on_reference(canonical);
        if expected.ending != "limit" {
            assert_eq!(case.on_machine(canonical), expected, "canonical: {canonical}");
        }
    }
}

#[test]
fn the_machine_agrees_with_the_reference_on_copies() {
    for_programs(3000, COPIES, agrees_with_the_reference);
}

#[test]
fn the_machine_agrees_with_the_reference_on_random_bids() {
    for_programs(5000, RANDOM_BIDS, agrees_with_the_reference);
}

#[test]
fn the_machine_agrees_with_the_reference_on_aliases() {
    for_programs(2500, ALIASES, agrees_with_the_reference);
    for_programs(2500, ALIASES_AND_MOVES, agrees_with_the_reference);
}

#[test]
fn the_machine_agrees_with_the_reference_on_each_focus() {
    for_each_focus(120, |case| {
        agrees_with_the_reference(case);
        agrees_with_the_reference(&case.inferred());
    });
}

/// Only a run whose steps nobody watches takes short cuts.
#[test]
fn a_run_costs_and_ends_the_same_step_by_step() {
    for_programs(600, RANDOM_BIDS, |case| {
        let (executable, inputs) = (Executable::compile(&case.program).unwrap(), case.input_values());
        let mut options = Options::default();
        for limit in [case.text().len() as u64 % 40, 200] {
            options.limits.steps = Some(limit);
            let plain = executable.run(&inputs, &options, &mut |_| Continue(())).unwrap();
            let watched =
                executable.run_steps(&inputs, &options, &mut |_| Continue(()), &mut |_| Continue(())).unwrap();
            assert_eq!(format!("{plain:?}"), format!("{watched:?}"));
        }
    });
}

#[test]
fn a_safe_program_is_equivalent_to_its_canonical_variant() {
    for_programs(6000, RANDOM_BIDS, |case| {
        if case.is_safe() && case.is_short() {
            let run = case.on_machine(false);
            assert_ne!(run.ending, "hole");
            assert_equivalent(&run, &case.on_machine(true));
        }
    });
}

/// Random bids are safe only when they are few. These are many.
#[test]
fn any_part_of_the_largest_set_of_moves_is_equivalent_too() {
    for_programs(2500, COPIES, |case| {
        let graphs = case.graphs();
        let moves = graphs.iter().flat_map(|graph| sysm_ilcr::relax(graph).into_iter().map(|site| graph.site(site)));
        let about_half = moves.filter(|site| site.span.start.count_ones() % 2 == 0);
        let edits: Vec<_> = about_half.map(|site| Program::rebid(site, Bid::Move)).collect();
        let partial = Case::new(case.program.source().edited(&edits), &case.inputs);
        assert!(partial.is_safe(), "{partial:?}");
        if case.is_short() {
            assert_equivalent(&partial.on_machine(false), &case.on_machine(false));
        }
    });
}
