//! Matching alone, on edits of the programs in `cases`.
//!
//! In each list, `# program: title` starts a case, and each line `old => new` replaces some text wherever it stands.

use std::path::Path;

use rayon::prelude::*;
use sysm_calculus::Program;

use super::*;
use crate::solver::Transcript;
use crate::verify::comparison::Against;

/// The title of each case, with what came of it within a `share`th of the usual steps.
fn outcomes(list: &str, share: u64) -> Vec<(&str, Result<(), Unproved>)> {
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
        // A thread of its own has a z3 context that no other case has affected.
        let outcome = std::thread::spawn(move || matched([before, after], share)).join().expect(title);
        (title, outcome)
    };
    cases.into_par_iter().map(outcome).collect()
}

fn matched(texts: [String; 2], share: u64) -> Result<(), Unproved> {
    let programs = texts.map(|text| Program::parse(text).unwrap());
    let functions = Functions::of(programs.each_ref()).expect("both programs are valid");
    let (options, transcript) = (&Default::default(), &Transcript::new(false));
    let comparison = Comparison { functions, against: Against::Other(Vec::new()), options, transcript };
    comparison.matched(comparison.matching_steps() / share)
}

#[test]
fn refactorings_are_proved() {
    let mut unproved = outcomes(include_str!("cases/refactorings.txt"), 1);
    unproved.retain(|(_, outcome)| outcome.is_err());
    assert!(unproved.is_empty(), "{unproved:#?}");
}

#[test]
fn near_misses_are_not_proved() {
    // A failure uses up all its steps on ever wider pieces, so a share keeps this quick.
    let mut proved = outcomes(include_str!("cases/near_misses.txt"), 8);
    proved.retain(|(_, outcome)| outcome.is_ok());
    assert!(proved.is_empty(), "{proved:#?}");
}

#[test]
fn a_second_read_of_a_path_is_not_the_first_again() {
    let twice = "supply p\na = read_lines(p)\nb = read_lines(p)\nb?\n";
    assert_eq!(matched([twice.into(), twice.replace("a =", "c =")], 8), Ok(()));
    assert!(matched([twice.into(), twice.replace("b = read_lines(p)", "b = a")], 8).is_err());
}

#[test]
fn one_edit_in_a_huge_program_is_proved() {
    let each = |i| format!("fn f{i}(x) {{ return real(x) * {i}.5 }}\nv{i} = f{i}(n)\nif n == {i} {{ n = 0 }}\n");
    let shown: String = (0..5000).map(|i| format!("v{i}?\n")).collect();
    let before = format!("supply n\n{}{shown}", (0..5000).map(each).collect::<String>());
    let after =
        before.replace("real(x) * 77.5", "77.5 * real(x)").replace("n == 4000", "!(n != 4000)").replace('v', "w");
    assert_eq!(matched([before, after], 1), Ok(()));
}
