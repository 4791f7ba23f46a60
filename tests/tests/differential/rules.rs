//! The manual's rules for values and built-ins, each as a line of `rules.txt` whose result follows from the manual alone.

use sysm_tests::reference::Observed;

use crate::support::Case;

/// Each program, with its trace and ending as the file writes them.
pub fn rules() -> impl Iterator<Item = (Case, String)> {
    include_str!("rules.txt").lines().filter(|line| !line.is_empty() && !line.starts_with("//")).map(|line| {
        let (text, result) = line.split_once(" => ").expect("a rule has an arrow");
        let text = text.replace("FILES", concat!(env!("CARGO_MANIFEST_DIR"), "/files"));
        match text.contains('?') {
            true => (Case::new(text, &[]), result.into()),
            false if result == "error" => (Case::new(format!("x = {text}"), &[]), result.into()),
            false => (Case::new(format!("x = {text}; x?"), &[]), format!("x = {result}")),
        }
    })
}

fn check_rules(run: impl Fn(&Case) -> Observed) {
    let failures = rules().filter_map(|(case, expected)| {
        assert_eq!(case.program.lower().errors, [], "{}", case.text());
        let Observed { mut trace, ending, .. } = run(&case);
        trace.extend((ending != "ok").then(|| ending.into()));
        let found = trace.join(" | ");
        (found != expected).then(|| format!("{}\n  gives {found}\n  not   {expected}\n", case.text()))
    });
    let failures: String = failures.collect();
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn the_reference_keeps_the_rules() {
    check_rules(|case| case.on_reference(false));
}

#[test]
fn the_machine_keeps_the_rules() {
    check_rules(|case| case.on_machine(false));
}

#[test]
fn inferred_moves_keep_the_rules() {
    check_rules(|case| case.inferred().on_machine(false));
}
