//! `verify A B` on edits of whole programs.
//!
//! In each list, `# program: title` starts a case, and each line `old => new` replaces some text wherever it stands.

use std::path::Path;

use rayon::prelude::*;
use sysm_calculus::Program;
use sysm_theories::{Verdict, VerifyOptions, compare};

/// The title and the verdict of each case.
fn verdicts(list: &str) -> Vec<(&str, Verdict)> {
    let cases: Vec<&str> = list.strip_prefix("# ").unwrap().split("\n# ").collect();
    let judge = |case| {
        let (title, edits) = str::split_once(case, '\n').unwrap();
        let name = title.split_once(':').unwrap().0;
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/refactorings/{name}.sysm"));
        let before = std::fs::read_to_string(path).unwrap();
        let after = edits.lines().fold(before.clone(), |text, edit| {
            let edit = edit.replace("\\n", "\n");
            let (old, new) = edit.split_once(" =>").unwrap();
            assert!(text.contains(old), "{title}: no `{old}`");
            text.replace(old, new.strip_prefix(' ').unwrap_or(new))
        });
        let [before, after] = [before, after].map(|text| Program::parse(text).unwrap());
        let t = std::time::Instant::now(); // TEMP
        let verification = compare(&before, &after, &VerifyOptions::default());
        eprintln!("{:?} {title} {:.200}", t.elapsed(), format!("{:?}", verification.as_ref().map(|v| &v.verdict))); // TEMP
        (title, verification.unwrap_or_else(|error| panic!("{title}: {error:?}")).verdict)
    };
    let cases: Vec<&str> = cases.into_iter().filter(|c| c.contains(&std::env::var("ONLY").unwrap_or_default())).collect(); // TEMP
    cases.into_par_iter().map(judge).collect()
}

#[test]
fn ordinary_refactorings_are_proved() {
    let mut unproved = verdicts(include_str!("ordinary.txt"));
    unproved.retain(|(_, verdict)| !matches!(verdict, Verdict::Proved(_)));
    assert!(unproved.is_empty(), "{unproved:#?}");
}

#[test]
fn fresh() {
    verdicts(include_str!("fresh.txt"));
}

#[test]
fn near_misses_are_not_proved() {
    let mut proved = verdicts(include_str!("near_misses.txt"));
    proved.retain(|(_, verdict)| matches!(verdict, Verdict::Proved(_)));
    assert!(proved.is_empty(), "{proved:#?}");
}
