//! The machine against the recorded results of the conformance programs.

use std::fs;
use std::path::Path;

use serde_json::{Value as Json, json};
use sysm_calculus::Program;
use sysm_semantics::{Executable, Options, Value};

#[test]
fn every_program_gives_its_recorded_result() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/conformance");
    let cases: Json = serde_json::from_str(&fs::read_to_string(folder.join("expected.json")).unwrap()).unwrap();
    let mut checked = 0;
    for (file, case) in cases.as_object().unwrap() {
        let program = Program::parse(fs::read_to_string(folder.join(file)).unwrap()).unwrap();
        let executable = Executable::compile(&program).unwrap();
        let inputs = case["inputs"].as_array().unwrap().iter().map(|input| input.as_str().unwrap().split_once('='));
        let inputs: Vec<(String, Value)> =
            inputs.flatten().map(|(name, value)| (name.trim().into(), value.parse().unwrap())).collect();
        for (variant, canonical) in [("run", false), ("canonical", true)] {
            let (trace, outcome) = executable.trace(&inputs, &Options { canonical, ..Options::default() }).unwrap();
            let (ending, cells_copied) = (outcome.ending().name(), outcome.stats.cells_copied);
            let result = json!({"output": trace, "ending": ending, "cells_copied": cells_copied});
            assert_eq!(result, case[variant], "{file}, {variant}");
        }
        checked += 1;
    }
    assert!(checked >= 43, "only {checked} programs were found");
}
