//! Programs that a needless copy would make quadratic.

use super::batch::Build;
use super::judge::{Way, judge};
use crate::support::Case;

#[test]
fn they_copy_nothing_and_agree_with_the_machine() {
    let cases = Vec::from_iter(include_str!("copies.txt").split("\n\n").map(|text| Case::new(text, &[])));
    let trials = Vec::from_iter(cases.iter().map(|case| (case, Way::new(false, false, Build::Sanitized))));
    for (case, verdict) in cases.iter().zip(judge(&trials)) {
        let code =
            verdict.unwrap_or_else(|it| panic!("{}\n{}\n{}", case.text(), it.symptom, it.details)).translation.code;
        // C++ would copy a loop's variable by itself.
        assert!(!code.contains("m::copy") && !code.contains("return row;"), "{}\n{code}", case.text());
    }
}
