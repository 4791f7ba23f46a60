//! The programs in `examples/` and in the manual.

use std::fs;
use std::path::Path;

use crate::support::{Case, assert_equivalent};

#[test]
fn every_example_prints_the_same_and_copies_far_less() {
    let folder = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../examples")).unwrap();
    let mut paths: Vec<_> = folder.map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "sysm"));
    assert!(paths.len() >= 8);
    for path in paths {
        println!("{}", path.display());
        let text = fs::read_to_string(&path).unwrap();
        let inputs: Vec<_> =
            text.lines().filter_map(|line| line.strip_prefix("// input: ")).map(String::from).collect();
        let case = Case::new(text, &inputs);
        let (before, after) = (case.on_machine(false), case.inferred().on_machine(false));
        assert_eq!(before.ending, "ok");
        assert!(!before.trace.is_empty());
        assert_equivalent(&after, &before);
        assert!(after.cells_copied * 2 <= before.cells_copied, "{} of {}", after.cells_copied, before.cells_copied);
    }
}

#[test]
fn the_programs_in_the_manual_print_what_their_comments_say() {
    let manual = include_str!("../../../docs/language.md");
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
