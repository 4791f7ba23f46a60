//! A seeded share of the hunt for wrong edits. The `sysm-hunt` program runs more.

use clap::Parser;
use sysm_hunt::Hunt;

use crate::sandbox::CLANG;

/// Clang builds these large programs in half of GCC's time.
fn hunt_of(cases: usize) -> Hunt {
    let cases = format!("--cases={cases}");
    Hunt::parse_from(["hunt", env!("CARGO_BIN_EXE_sysm"), &cases, "--force-share=1", "--compiler", CLANG])
}

/// Enough to meet every carrier.
const CASES: usize = 200;

#[test]
fn no_forbidden_edit_is_made_each_breaks_its_program_and_safe_twins_are_edited() {
    let hunt = hunt_of(CASES);
    let report = hunt.run(|_| {}).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(report.forced, CASES);
    assert!(report.passes(), "{report}");
}

/// Two of each kind.
const IDIOMS: usize = 68;

#[test]
fn no_idiom_runs_differently_each_hazard_is_real_and_each_kind_is_edited() {
    let hunt = hunt_of(IDIOMS);
    let report = hunt.run_idioms(|_| {}).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(report.forced, IDIOMS);
    assert!(report.passes(), "{report}");
}
