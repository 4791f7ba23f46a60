//! Every short program over two or three names, with every bid.

use sysm_tests::enumerate::{COMPUTED, Context, Family, PARTS, WHOLE};
use sysm_theories::{Verdict, VerifyOptions, verify};

use crate::support::{Case, seed, setting};

type Statements = &'static [&'static [&'static str]];

const NARROW: Statements = &[WHOLE];
const MIDDLING: Statements = &[WHOLE, PARTS];
const WIDE: Statements = &[WHOLE, PARTS, COMPUTED];

/// The context, names and statements of each family, with its usual length and its length under `SYSM_THOROUGH`.
const BOUNDS: &[(Context, usize, Statements, [usize; 2])] = &[
    (Context::TopLevel, 3, NARROW, [3, 4]),
    (Context::TopLevel, 2, MIDDLING, [1, 3]),
    (Context::TopLevel, 2, WIDE, [2, 2]),
    (Context::TopLevel, 3, WIDE, [1, 2]),
    (Context::Loop, 2, MIDDLING, [2, 3]),
    (Context::Loop, 2, WIDE, [1, 2]),
    (Context::Elements, 2, MIDDLING, [2, 3]),
    (Context::Parameter, 2, NARROW, [2, 3]),
    (Context::Parameter, 2, WIDE, [1, 2]),
    (Context::Capture, 2, MIDDLING, [2, 3]),
];

pub fn families(only_copies: bool) -> Vec<Family> {
    let is_thorough = setting("SYSM_THOROUGH").is_some_and(|value| value > 0);
    let family = |&(context, names, statements, lengths): &(_, _, _, [usize; 2])| Family {
        context,
        names,
        statements,
        length: lengths[usize::from(is_thorough)],
        only_copies,
    };
    BOUNDS.iter().map(family).collect()
}

/// Checks `property` on about one in `stride` of the programs that have no static error.
pub fn for_short_programs(families: &[Family], stride: u32, mut property: impl FnMut(&Case)) {
    let (mut random, mut count) = (fastrand::Rng::with_seed(seed()), 0);
    for family in families {
        family.for_each(&mut |text| {
            if random.u32(..stride) == 0 {
                let case = Case::new(text, &[]);
                assert_eq!(case.program.parse_errors(), [], "{case:?}");
                if case.program.lower().errors.is_empty() {
                    count += 1;
                    property(&case);
                }
            }
        });
    }
    println!("{count} programs");
    assert!(count > 100);
}

pub fn is_accepted(case: &Case) -> bool {
    sysm_system_m::check(&case.program).findings.is_empty()
}

#[test]
fn the_machine_agrees_with_the_reference_and_an_accepted_program_with_its_canonical_variant() {
    for_short_programs(&families(false), 1, |case| {
        let run = case.on_machine(false);
        assert_eq!(run, case.on_reference(false), "{case:?}");
        if is_accepted(case) {
            let canonical = case.on_machine(true);
            assert_ne!(run.ending, "hole", "{case:?}");
            assert_eq!((run.trace, run.ending), (canonical.trace, canonical.ending), "{case:?}");
        }
    });
}

fn inference_keeps_the_meaning(case: &Case) {
    if !is_accepted(case) {
        return;
    }
    let mut before = case.on_reference(false);
    for result in [case.inferred(), case.with_refs()] {
        let run = result.on_machine(false);
        assert!(is_accepted(&result), "{result:?}");
        assert_eq!(run, result.on_reference(false), "{result:?}");
        assert_eq!((&run.trace, run.ending), (&before.trace, before.ending), "{case:?}\nbecame{result:?}");
        assert!(run.cells_copied <= before.cells_copied, "{case:?}\nbecame{result:?}");
        before = run;
    }
}

#[test]
fn inference_keeps_the_meaning_of_copies() {
    let families = families(true);
    let (whole_variables, others) = families.split_at(1);
    for_short_programs(whole_variables, 1, inference_keeps_the_meaning);
    for_short_programs(others, 10, inference_keeps_the_meaning);
}

#[test]
fn inference_keeps_the_meaning_of_any_bids() {
    for_short_programs(&families(false), 60, inference_keeps_the_meaning);
}

/// An input and a move that can't happen, so that only the symbolic executor can give a proof.
const NEEDS_VALUES: &str = "supply n; k = 0; if k == 1 { j = move k }; k?\n";

#[test]
fn verify_proves_exactly_the_programs_that_run_as_their_canonical_variant() {
    for_short_programs(&families(false), 60, |case| {
        let (run, canonical) = (case.on_machine(false), case.on_machine(true));
        let is_equivalent = (run.trace, run.ending) == (canonical.trace, canonical.ending);
        for case in [case, &Case::new([NEEDS_VALUES, case.text()].concat(), &[])] {
            match verify(&case.program, &VerifyOptions::default()).unwrap().verdict {
                Verdict::Proved(_) if is_equivalent => {}
                Verdict::Refuted(_) if !is_equivalent => {}
                verdict => panic!("{verdict:?}{case:?}"),
            }
        }
    });
}
