//! Matching alone, on edits of the programs in `cases`.
//!
//! In each list, `# program: title` starts a case, and each line `old => new` replaces some text wherever it stands.

use std::path::Path;

use rayon::prelude::*;
use sysm_calculus::Program;

use super::*;
use crate::solver::Transcript;
use crate::verify::comparison::Against;

/// The title of each case, with what came of it.
fn outcomes(list: &str) -> Vec<(&str, Result<(), Unproved>)> {
    let cases: Vec<&str> = list.strip_prefix("# ").unwrap().split("\n# ").collect();
    let outcome = |case| {
        let (title, edits) = str::split_once(case, '\n').unwrap();
        let name = title.split_once(':').unwrap().0;
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("src/verify/matching/cases/{name}.sysm"));
        let before = std::fs::read_to_string(path).unwrap();
        let after = edits.lines().fold(before.clone(), |text, edit| {
            let edit = edit.replace("\\n", "\n");
            let (old, new) = edit.split_once(" =>").unwrap();
            assert!(text.contains(old), "{title}: no `{old}`");
            text.replace(old, new.strip_prefix(' ').unwrap_or(new))
        });
        eprintln!("CASE {title}"); // TEMP
        // A thread of its own has a z3 context that no other case has affected.
        let outcome = std::thread::spawn(move || matched([before, after])).join().expect(title);
        eprintln!("Ok( {title}: {:?}", outcome.as_ref().map_err(|e| e.to_string())); // TEMP
        (title, outcome)
    };
    cases.into_par_iter().map(outcome).collect()
}

fn matched(texts: [String; 2]) -> Result<(), Unproved> {
    let programs = texts.map(|text| Program::parse(text).unwrap());
    let functions = Functions::of(programs.each_ref()).expect("both programs are valid");
    let (options, transcript) = (&Default::default(), &Transcript::new(false));
    Comparison { functions, against: Against::Other(Vec::new()), options, transcript }.matched()
}

#[test]
fn refactorings_are_proved() {
    let mut unproved = outcomes(include_str!("cases/refactorings.txt"));
    unproved.retain(|(_, outcome)| outcome.is_err());
    assert!(unproved.is_empty(), "{unproved:#?}");
}

#[test]
fn near_misses_are_not_proved() {
    let mut proved = outcomes(include_str!("cases/near_misses.txt"));
    proved.retain(|(_, outcome)| outcome.is_ok());
    assert!(proved.is_empty(), "{proved:#?}");
}

#[test] // TEMP
fn extra() { outcomes(&std::fs::read_to_string(std::env::var("CASES").unwrap()).unwrap()); } // TEMP
