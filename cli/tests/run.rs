//! `sysm run`, as a user sees it.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

fn start(program: &str, flags: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_sysm"));
    command.args(["run", "-", "--color", "never"]).args(flags);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // After a usage error the command is gone before it reads anything.
    drop(child.stdin.take().unwrap().write_all(program.as_bytes()));
    child
}

/// The exit status, standard output and standard error.
fn run(program: &str, flags: &[&str]) -> (i32, String, String) {
    let output = start(program, flags).wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

fn stats(errors: &str) -> serde_json::Value {
    serde_json::from_str(errors.lines().last().unwrap()).unwrap()
}

#[test]
fn standard_output_is_the_trace() {
    let result = run("supply n, r\ndemand n\nr.a?", &["--input", "n=-7", "--input", r#"r={a = "x=y"}"#]);
    assert_eq!(result, (0, "r.a = \"x=y\"\nn = -7\n".into(), String::new()));
}

#[test]
fn bad_inputs_and_programs_exit_2() {
    for (program, flags, reason) in [
        ("supply n", &[][..], "--input n=VALUE"),
        ("supply n", &["--input", "n"], "NAME=VALUE"),
        ("supply n", &["--input", "n=[1"], "expected `,` or `]`"),
        ("supply n", &["--input", "n=1", "--input", "n=2"], "given twice"),
        ("supply n", &["--input", "n=1e999"], "this real doesn't fit"),
        (
            "supply data",
            &["--input", "data=some/folder"],
            r#"a string needs quotes, which a shell keeps in name='"some text"'"#,
        ),
        ("x = 1", &["--input", "n=1"], "`n` is not one of"),
        ("x = 1; x?; break", &[], "error[static]"),
        ("x = ", &[], "error[syntax]"),
    ] {
        let (status, trace, errors) = run(program, flags);
        assert_eq!((status, &*trace), (2, ""), "{program} {flags:?}");
        assert!(errors.contains(reason), "{errors}");
    }
}

#[test]
fn a_hole_shows_the_read_the_move_and_the_calls() {
    let program = "fn spoil(x) {\n  y = move x\n  x.a?\n}\nr = {a = 1}\nr?\nspoil(r)\n";
    let (status, trace, errors) = run(program, &["--stats"]);
    assert_eq!((status, &*trace), (1, "r = {a = 1}\n"));
    for part in ["`x.a` is used after `x` was moved on line 2", "moved here", "`spoil`, called at <stdin>:7:1"] {
        assert!(errors.contains(part), "{errors}");
    }
    assert_eq!(stats(&errors)["moves"], 1);

    let (status, trace, errors) = run(program, &["--stats", "--canonical"]);
    assert_eq!((status, &*trace), (0, "r = {a = 1}\nx.a = 1\n"));
    let expected = serde_json::json!({"steps": 11, "copies": 2, "moves": 0, "cells_copied": 4, "peak_cells": 6});
    assert_eq!(stats(&errors), expected);
}

#[test]
fn each_limit_names_its_flag() {
    for (program, flags, flag) in [
        ("while true {}", &["--max-steps", "100"][..], "--max-steps"),
        ("fn f() { f() } f()", &[], "--max-depth"),
        ("x = range(10000000000)", &[], "--max-memory"),
        ("s = \"ab\"; while true { s = s + s }", &["--max-memory", "8"], "--max-memory"),
    ] {
        let (status, _, errors) = run(program, flags);
        assert_eq!(status, 1, "{program}");
        assert!(errors.contains(flag), "{errors}");
    }
}

#[test]
fn a_deep_stack_loses_its_middle() {
    let (_, _, errors) = run("fn f() { f() }\nf()", &["--max-depth", "100"]);
    assert_eq!(errors.matches("called at").count(), 16);
    assert!(errors.contains("... 84 more calls") && errors.ends_with("<stdin>:2:1\n"), "{errors}");
}

#[test]
fn steps_show_rules_observations_and_the_store() {
    let (status, trace, errors) = run("x = {a = [7]}\ny = move x.a\ny?\n", &["--steps"]);
    assert_eq!((status, &*trace), (0, "y = [7]\n"));
    let the_move = "\
step 4, line 2: move `x.a`
  observes  x.a = [7]
  stack     top level: x = #2, y = #1
  pool      #1 -> @1
            #2 -> @2 {a = hole}
  memory    @1 = [7]
            @2 = unit
";
    assert!(errors.contains(the_move), "{errors}");
}

#[test]
fn steps_name_the_variables_of_the_library_and_show_dicts() {
    let (status, trace, errors) = run("d = dict()\nd[\"a\"] = min(2.5, 1.0)\nd[ \"a\" ]?\n", &["--steps"]);
    assert_eq!((status, &*trace), (0, "d[\"a\"] = 1.0\n"));
    for part in ["line 2: branch within `min`\n  observes  b = 1.0\n", "line 2: update `d`", "@1 = [#2: 1.0]"] {
        assert!(errors.contains(part), "{errors}");
    }
}

#[test]
fn a_fault_under_the_library_shows_its_call_once() {
    let (status, _, errors) = run("f = fn(x) { return x + 0.5 }\nys = map([1], f)\n", &[]);
    assert_eq!((status, errors.matches("called at").count()), (1, 1), "{errors}");
    assert!(errors.contains("`real(…)` or `int(…)`") && errors.ends_with("`map`, called at <stdin>:2:6\n"), "{errors}");
}

#[test]
fn a_closed_pipe_ends_an_endless_run_quietly() {
    let mut child = start("x = 1; while true { x? }", &[]);
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((&*first, output.status.code(), &output.stderr[..]), ("x = 1", Some(0), &[][..]));
}
