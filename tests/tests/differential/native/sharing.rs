//! Programs whose trees share nodes, which no run may notice.

use super::batch::Build;
use super::judge::{Way, judge};
use crate::support::Case;

#[test]
fn they_count_owners_and_agree_with_the_machine() {
    let cases = Vec::from_iter(include_str!("sharing.txt").split("\n\n").map(|text| Case::new(text, &[])));
    let trials = Vec::from_iter(cases.iter().map(|case| (case, Way::new(false, false, Build::Sanitized))));
    for (case, verdict) in cases.iter().zip(judge(&trials)) {
        let code =
            verdict.unwrap_or_else(|it| panic!("{}\n{}\n{}", case.text(), it.symptom, it.details)).translation.code;
        assert!(code.contains(" owners;"), "{}\n{code}", case.text());
    }
}
