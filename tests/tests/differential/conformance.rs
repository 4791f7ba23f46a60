//! The programs in `tests/conformance`, against the results in its `expected.json`.

use std::fs;
use std::path::Path;

use serde_json::{Map, Value as Json, json};
use sysm_tests::reference::{self, Observed, Settings};

use crate::support::{Case, assert_equivalent};

pub fn for_cases(check: impl Fn(&str, &Case, &Json)) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance");
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    let results: Map<String, Json> = serde_json::from_str(&read("expected.json")).unwrap();
    assert_eq!(results.len() + 1, fs::read_dir(&folder).unwrap().count(), "every program has its results");
    for (name, expected) in &results {
        let inputs: Vec<String> = serde_json::from_value(expected["inputs"].clone()).unwrap();
        check(name, &Case::new(read(name), &inputs), expected);
    }
}

fn check_runs(run: impl Fn(&Case, bool) -> Observed) {
    for_cases(|name, case, expected| {
        for (variant, canonical) in [("run", false), ("canonical", true)] {
            let Observed { trace, ending, cells_copied } = run(case, canonical);
            let found = json!({"output": trace, "ending": ending, "cells_copied": cells_copied});
            assert_eq!(found, expected[variant], "{variant} of {name}");
        }
    });
}

#[test]
fn the_machine_conforms() {
    check_runs(Case::on_machine);
}

#[test]
fn the_reference_conforms() {
    check_runs(|case, canonical| reference::run(&case.program, &case.inputs, Settings { canonical, fuel: 10_000_000 }));
}

#[test]
fn check_conforms() {
    for_cases(|name, case, expected| {
        assert_eq!(expected["safe"], case.is_safe(), "{name}");
        assert_eq!(expected["safe"], sysm_system_m::check(&case.program).findings.is_empty(), "{name}");
    });
}

#[test]
fn infer_conforms() {
    for_cases(|name, case, expected| {
        match expected["inferred"].as_str() {
            Some(text) => assert_eq!(case.inferred().text(), text, "{name}"),
            // With aliases there is no single largest set of moves.
            None if case.is_safe() => assert_equivalent(&case.inferred().on_machine(false), &case.on_machine(false)),
            None => assert_eq!(case.inferred().text(), case.text(), "{name}"),
        }
    });
}
