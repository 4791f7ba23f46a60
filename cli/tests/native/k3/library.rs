//! Misuses of K3's library. Its proper uses are among the programs of `tests/k3`.

use crate::sandbox::Sandbox;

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
