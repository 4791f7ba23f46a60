//! The programs in `examples/` and in the manual.

use std::fs;
use std::path::Path;

use crate::support::{Case, assert_equivalent};

fn for_examples(mut check: impl FnMut(&Case)) {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "sysm"));
    assert!(paths.len() >= 8);
    for path in paths {
        println!("{}", path.display());
        let text = fs::read_to_string(&path).unwrap();
        let inputs: Vec<_> =
            text.lines().filter_map(|line| line.strip_prefix("// input: ")).map(String::from).collect();
        check(&Case::new(text, &inputs));
    }
}

#[test]
fn refs_remove_half_of_what_moves_still_copy() {
    let (mut with_moves, mut with_refs) = (0, 0);
    for_examples(|case| {
        let (plain, borrowed) = (case.inferred().on_machine(false), case.with_refs().on_machine(false));
        println!("{} cells, then {}", plain.cells_copied, borrowed.cells_copied);
        assert_equivalent(&borrowed, &plain);
        assert!(borrowed.cells_copied <= plain.cells_copied);
        with_moves += plain.cells_copied;
        with_refs += borrowed.cells_copied;
    });
    assert!(with_moves > 0 && with_refs * 2 <= with_moves, "{with_refs} of {with_moves}");
}

#[test]
fn every_example_prints_the_same_and_copies_far_less() {
    for_examples(|case| {
        let (before, after) = (case.on_machine(false), case.inferred().on_machine(false));
        assert_eq!(before.ending, "ok");
        assert!(!before.trace.is_empty());
        assert_equivalent(&after, &before);
        assert!(after.cells_copied * 2 <= before.cells_copied, "{} of {}", after.cells_copied, before.cells_copied);
    });
}

#[test]
fn the_programs_in_the_manual_print_what_their_comments_say() {
    let manual = concat!(include_str!("../../../docs/language.md"), include_str!("../../../docs/library.md"));
    let programs: Vec<_> = manual.split("```sysm\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(!programs.is_empty());
    for text in programs {
        let observations = text.lines().filter_map(|line| line.split_once("? "));
        let expected: Vec<_> = observations.map(|(_, comment)| comment.trim_start_matches([' ', '/'])).collect();
        let run = Case::new(text, &[]).inferred().on_machine(false);
        assert_eq!(run.trace, expected, "{text}");
        assert_eq!(run.ending, "ok", "{text}");
    }
}
