//! Compiled programs that read files.

use std::io::Write;
use std::process::Stdio;

use crate::built::{Built, assert_says};
use crate::sandbox::{Ran, Sandbox};

/// Sums a table whose columns come through a function, after a first line of trace.
const SUM: &str = r#"supply path
fn table(path, columns) { return read_table(path, {columns = columns}) }
start = "start"
start?
total = 0
for row in table(path, ["n:int", "note:text"]) {
    total += row.n
    if total > 10 { break }
}
total?
"#;

fn input(sandbox: &Sandbox, name: &str) -> String {
    format!("path={}", serde_json::to_string(&sandbox.path(name)).unwrap())
}

#[test]
fn a_fused_table_is_never_held_and_a_late_fault_leaves_the_same_trace() {
    let rows = format!("n,note\n{}", "4,a note that is too long to lie within a string\n".repeat(50_000));
    let data = Sandbox::with(&[("good.csv", &rows), ("bad.csv", &format!("{rows}four,\n"))]);
    let built = Built::of(SUM);
    built.assert_no_warnings();
    assert!(built.cpp().contains("file.integer(0)") && !built.cpp().contains("file.text(1)"));

    let good = built.run(&["--input", &input(&data, "good.csv"), "--max-memory", "1"]);
    assert_eq!((good.code, &*good.stdout), (0, "start = \"start\"\ntotal = 12\n"));
    let bad = built.run_as_the_machine(&["--input", &input(&data, "bad.csv")]);
    assert_eq!(bad.stdout, "start = \"start\"\n");
    assert_says(&bad, 1, &["bad.csv:50002:1: ", "four", "a.sysm:2"]);
}

#[test]
fn columns_may_be_computed_and_lines_may_come_from_a_pipe() {
    let data = Sandbox::with(&[("a.csv", "B,A\r\n1.5,é\r\n")]);
    let program = "supply path\nrows = read_table(path, {columns = read_lines(\"/dev/stdin\")})\nrows?\n";
    for ending in ["", "if len([]) == 1 { never? } // sysm: allow\n"] {
        let built = Built::of(&format!("{program}{ending}"));
        let ran = piped(&built, &input(&data, "a.csv"), "a:text\nb:real\n");
        assert_eq!((ran.code, &*ran.stdout), (0, "rows = [{a = \"é\", b = 1.5}]\n"), "{ran:?}");
    }
}

fn piped(built: &Built, input: &str, text: &str) -> Ran {
    let mut child = built.command(&["--input", input]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    child.wait_with_output().unwrap().into()
}
