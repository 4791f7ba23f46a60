//! The library of K3, through programs that use each member and function.

use std::path::Path;

use crate::sandbox::{Sandbox, files_in};

#[test]
fn each_program_prints_what_is_expected() {
    let files = files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/k3/library"));
    let sandbox = Sandbox::with(&Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.as_str()))));
    let programs = Vec::from_iter(files.iter().filter_map(|(name, _)| name.strip_suffix(".k3")));
    assert!(programs.len() > 20);
    for name in programs {
        let ran = sandbox.sysm(&format!("run {name}.k3"));
        assert_eq!((ran.code, ran.stdout), (0, sandbox.read(&format!("{name}.out"))), "{name}: {}", ran.stderr);
    }
}

#[test]
fn a_misuse_ends_the_run_and_says_why() {
    for (call, message) in [
        ("error ()", "the program called `error`"),
        (r#"date_part "week" 1"#, r#"a date has no part "week""#),
        ("(zeroVector 1).dot (zeroVector 2)", "vectors of 1 and 2 numbers don't match"),
        (r#"loadVectorLabel 3 "rows.csv" rows"#, "rows.csv has a line of 2 numbers, not 4"),
        (r#"regex_match_int "a" "a""#, "`regex_match_int`"),
    ] {
        let program = format!(
            r#"include "Core/CppBuiltins.k3"
            declare rows : collection {{elem: collection {{elem: real}} @RealVector, class_label: real}} @Collection
            trigger main : () = \_ -> ({call}; print "went on")
            source start : () = value ()
            feed start |> main"#
        );
        let ran = Sandbox::with(&[("a.k3", &program), ("rows.csv", "1,2\n")]).sysm("run a.k3");
        assert!(ran.code != 0 && ran.stdout.is_empty() && ran.stderr.contains(message), "{call}: {ran:?}");
    }
}
