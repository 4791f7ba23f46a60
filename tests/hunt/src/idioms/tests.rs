//! What can be checked of the idioms without a compiler.

use std::collections::BTreeSet;

use super::IdiomReport;
use super::case::{Case, project_of};
use super::tables::KINDS;
use super::tables::reaches::{FAR, NEAR};
use crate::Fault;
use crate::batch::UNEDITED;
use crate::function::Variant;

fn cases(seed: u64, count: u64) -> Vec<Case> {
    (0..count).map(|number| Case::new(seed, number)).collect()
}

#[test]
fn every_hazard_and_reach_is_used_and_no_slot_is_left() {
    let cases = cases(0, 2000);
    let hazards: BTreeSet<_> = cases.iter().map(|case| (case.kind, case.form.name, case.hazard.0)).collect();
    assert_eq!(
        hazards.len(),
        KINDS.iter().flat_map(|kind| kind.1).flat_map(|form| form.hazards).map(|all| all.len()).sum()
    );
    let reaches: BTreeSet<_> = cases.iter().filter_map(|case| Some(case.reach?.name)).collect();
    assert_eq!(reaches.len(), NEAR.len() + FAR.len());
    assert_eq!(project_of(&cases, &UNEDITED).listing().lines().find(|line| line.contains(['$', '@', '«'])), None);
}

#[test]
fn the_seed_picks_the_cases() {
    let listing = |seed| project_of(&cases(seed, 20), &UNEDITED).listing();
    assert!(listing(1) == listing(1) && listing(1) != listing(2));
}

#[test]
fn a_hunt_fails_on_one_fault_or_on_a_kind_that_is_never_edited() {
    let cases = cases(0, 2 * KINDS.len() as u64);
    let missing = |missed: usize| {
        let mut report = IdiomReport::default();
        cases.iter().enumerate().for_each(|(index, case)| report.add_safe_form(case, index >= missed));
        IdiomReport::default().merge(report)
    };
    assert!(missing(KINDS.len()).passes());
    assert!(!missing(KINDS.len() + 1).passes());

    let mut faulty = missing(0);
    faulty.add_fault(Fault::WrongEdit, &cases[0], Variant::FORBIDDEN, "");
    assert!(!faulty.passes());
}
