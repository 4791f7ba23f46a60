//! Programs that a needless copy would make quadratic.

use super::batch::Build;
use super::judge::{Way, judge};
use crate::support::Case;

#[test]
fn they_copy_nothing_and_agree_with_the_machine() {
    // C++ would copy a loop's variable by itself.
    agree(include_str!("copies.txt"), |code| !code.contains("m::copy") && !code.contains("return row;"));
}

#[test]
fn trees_that_are_copied_share_their_nodes_unnoticed() {
    agree(include_str!("sharing.txt"), |code| code.contains(" owners;"));
}

/// Empty lines separate the `programs`.
fn agree(programs: &str, is_right: fn(&str) -> bool) {
    let cases = Vec::from_iter(programs.split("\n\n").map(|text| Case::new(text, &[])));
    let trials = Vec::from_iter(cases.iter().map(|case| (case, Way::new(false, false, Build::Sanitized))));
    for (case, verdict) in cases.iter().zip(judge(&trials)) {
        let code =
            verdict.unwrap_or_else(|it| panic!("{}\n{}\n{}", case.text(), it.symptom, it.details)).translation.code;
        assert!(is_right(&code), "{}\n{code}", case.text());
    }
}
