//! Fusion's conditions, each with programs that meet it and programs that just fail it.

use sysm_native::{Options, list_fates, translate};

use super::batch::Build;
use super::judge::{Expected, Way, judge};
use crate::support::Case;

const FUSED: Options = Options { canonical: false, fusion: true };

/// Blank lines part the programs. A comment after a statement is part of the fate of the list that is made there.
fn cases() -> Vec<Case> {
    include_str!("fusion.txt").split("\n\n").map(|text| Case::new(text, &[])).collect()
}

#[test]
fn each_list_has_the_fate_that_is_written_beside_it() {
    for case in cases() {
        let lines =
            case.text().lines().zip(1..).filter_map(|(line, number)| Some((number, line.split_once(" // ")?.1)));
        let (expected, fates) = (Vec::from_iter(lines), list_fates(&case.program));
        let found = Vec::from_iter(fates.iter().map(|it| (case.program.source().line(it.span.start), &it.sentence)));
        let agree = expected.iter().zip(&found).all(|(one, other)| one.0 == other.0 && other.1.contains(one.1));
        assert!(agree && !found.is_empty() && expected.len() == found.len(), "{}\n{found:#?}", case.text());
        let defers_faults = translate(&case.program, "case.sysm", FUSED).unwrap().defers_faults;
        assert_eq!(defers_faults, case.text().contains("deferred"), "{}", case.text());
    }
}

#[test]
fn they_agree_with_the_machine() {
    let cases = Vec::from_iter(cases().into_iter().filter(|case| Expected::of(case, false).is_some()));
    let trials = Vec::from_iter(cases.iter().map(|case| (case, Way { options: FUSED, build: Build::Sanitized })));
    for (case, verdict) in cases.iter().zip(judge(&trials)) {
        if let Err(failure) = verdict {
            panic!("{}\n{}\n{}", case.text(), failure.symptom, failure.details);
        }
    }
}

#[test]
fn the_benchmarks_and_queries_keep_no_list_of_rows() {
    for (text, kept) in [
        (include_str!("../../../../benches/native/pipeline/plain.sysm"), &[][..]),
        (include_str!("../../../../benches/native/group_by/plain.sysm"), &["`groups`"]),
        (include_str!("../../../../examples/tpch_q1.sysm"), &["`groups`"]),
        // Five queries read this table.
        (include_str!("../../../../examples/tpch_q6.sysm"), &["`rows`"]),
    ] {
        let (fused, staying): (Vec<_>, Vec<_>) =
            list_fates(&Case::new(text, &[]).program).into_iter().partition(|list| list.is_fused);
        assert_eq!(Vec::from_iter(staying.iter().filter_map(|list| list.sentence.split(" stays").next())), kept);
        assert!(fused.len() >= 2, "{fused:?}");
    }
}

#[test]
fn code_grows_no_faster_than_a_chain_of_stages_that_each_append_twice() {
    let length = |stages: usize| {
        let twice = "fn twice(xs) { ys = []; for x in xs { ys = append(append(ys, x), x / 2) } return ys }\n";
        let text = format!("{twice}xs = range(3)\n{}xs?", "xs = twice(xs)\n".repeat(stages));
        let translation = translate(&Case::new(text, &[]).program, "case.sysm", FUSED).unwrap();
        assert!(translation.lists.iter().any(|list| list.is_fused));
        translation.code.len()
    };
    assert!(length(200) < 3 * length(100));
}
