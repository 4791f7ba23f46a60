//! What can be checked of the generator without a compiler.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;

use clap::Parser;

use crate::function::{Variant, project_of};
use crate::recipe::Recipe;
use crate::tables::later_uses::LATER_USES;
use crate::tables::routes::ROUTES;
use crate::tables::sources::{SOURCES, STORAGES};
use crate::tables::ways::WAYS;
use crate::tables::{carriers, sites};
use crate::{Fault, Hunt, Report};

fn recipes(seed: u64, count: usize) -> Vec<Recipe> {
    (0..count as u64).map(|number| Recipe::new(seed, number)).collect()
}

fn names_met(recipes: &[Recipe], dimension: &str) -> usize {
    let parts = recipes.iter().flat_map(Recipe::parts);
    parts.filter(|part| part.0 == dimension).collect::<BTreeSet<_>>().len()
}

fn listing(recipes: &[Recipe]) -> String {
    project_of(recipes, &[Variant::FORBIDDEN, Variant::TWIN]).listing()
}

#[test]
fn every_entry_is_used_and_has_a_name_of_its_own() {
    let recipes = recipes(0, 5000);
    let tables = [
        ("source", SOURCES.len()),
        ("storage", STORAGES.len()),
        ("way", WAYS.len()),
        ("route", ROUTES.len()),
        ("site", sites::MOVES.len() + sites::REFERENCES.len()),
        ("later use", LATER_USES.len()),
    ];
    for (dimension, entries) in tables {
        assert_eq!(names_met(&recipes, dimension), entries, "{dimension}");
    }
    let depths: BTreeSet<_> = recipes.iter().map(|recipe| recipe.links.len()).collect();
    assert_eq!(depths, BTreeSet::from([0, 1, 2, 3]));
}

#[test]
fn a_short_run_meets_every_carrier() {
    let carriers = carriers::all().len();
    assert!(carriers >= 80);
    assert_eq!(names_met(&recipes(0, carriers), "carrier"), carriers);
}

#[test]
fn no_placeholder_is_left() {
    // Compilers take `$` for a letter, so they might not notice.
    assert_eq!(listing(&recipes(0, 1000)).lines().find(|line| line.contains('$')), None);
}

#[test]
fn the_seed_picks_the_cases() {
    assert!(listing(&recipes(1, 20)) == listing(&recipes(1, 20)));
    assert!(listing(&recipes(1, 20)) != listing(&recipes(2, 20)));
}

#[test]
fn a_hunt_fails_on_one_fault_or_on_too_many_missed_twins() {
    let recipes = recipes(0, 100);
    let missing = |missed: u64| {
        let mut report = Report::default();
        recipes.iter().for_each(|recipe| report.add_twin(recipe, recipe.number >= missed));
        Report::default().merge(report)
    };
    assert!(missing(5).passes());
    assert!(!missing(6).passes());

    let mut faulty = Report::default();
    faulty.add_fault(Fault::WrongEdit, &recipes[0], Variant::FORBIDDEN, "");
    assert!(!missing(0).merge(faulty).passes());
}

#[test]
fn edits_and_failures_of_a_stand_in_are_counted() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("sysm");
    let edit_one_forbidden_site_and_half_the_twins = r"#!/bin/sh
        sed -E 's,// site of (forbidden_3|twin_[0-4])$,; &,' src/cases.cpp >edited && mv edited src/cases.cpp
        exit 3";
    fs::write(&script, edit_one_forbidden_site_and_half_the_twins).unwrap();
    fs::set_permissions(&script, fs::Permissions::from_mode(0o755)).unwrap();

    let hunt = Hunt::parse_from(["hunt", script.to_str().unwrap(), "--cases=10", "--batch-size=4", "--force-share=0"]);
    let report = hunt.run(|_| {}).unwrap();
    assert_eq!((report.count(Fault::WrongEdit), report.count(Fault::SysmFailed), report.twin_share()), (1, 3, 0.5));
    assert!(report.to_string().contains("WrongEdit: forbidden_3 "));
}
