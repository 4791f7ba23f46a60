//! `sysm verify`, as a user sees it.

#[allow(dead_code)]
#[path = "files/sandbox.rs"]
mod sandbox;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use sandbox::{MOVED, Sandbox};
use serde_json::{Map, Value};

const WRONG: &str = "supply n\nn?\nx = [1]\nif n - 1 == 11 { y = move x }\nx?\n";
const NEEDS_HORN_CLAUSES: &str = "supply r\nx = [1]\ni = 0\nk = 0
while i < r.größe { i = i + 1; k = k + 2 }
if k < i { y = move x }\nif r.名前 == \"é\" { x? }\n";

#[test]
fn conformance_verdicts_hold() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/conformance");
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    let mut cases: Map<String, Value> = serde_json::from_str(&read("expected.json")).unwrap();
    cases.retain(|_, expected| expected["verify"].is_string());
    assert!(cases.len() >= 6);
    for (name, expected) in cases {
        let ran = Sandbox::with(&[("a.sysm", &read(&name))]).sysm("verify a.sysm");
        let verdict = expected["verify"].as_str();
        assert_eq!((ran.stdout.lines().next(), ran.code), (verdict, i32::from(verdict != Some("proved"))), "{name}");
    }
}

#[test]
fn exit_status_tells_verdicts_from_failures() {
    let sandbox = Sandbox::with(&[
        ("moved", MOVED),
        ("same", "z = append([], 1); z?"),
        ("other", "z = [2]; z?"),
        ("wrong", WRONG),
        ("broken", "x = "),
    ]);
    for (arguments, code, says) in [
        ("moved", 0, "proved"),
        ("moved same", 0, "proved"),
        ("moved other", 1, "> z = [2]"),
        ("moved wrong", 2, "the markets differ"),
        ("moved broken", 2, "broken"),
        ("missing", 2, "missing"),
        ("wrong --budget 0", 2, "--budget"),
        ("wrong --emit-smt moved", 2, "moved"),
    ] {
        let ran = sandbox.sysm(&format!("verify {arguments}"));
        let text = if code == 2 { &ran.stderr } else { &ran.stdout };
        assert!(ran.code == code && text.contains(says), "{arguments}: {ran:?}");
    }
}

#[test]
fn a_refutation_shows_the_input_both_traces_and_the_move() {
    insta::assert_snapshot!(Sandbox::with(&[("a.sysm", WRONG)]).sysm("verify a.sysm").stdout);
}

#[test]
fn unknown_says_why_and_what_to_try() {
    let ran = Sandbox::with(&[("a.sysm", "x = 1\ny = move x\ni = 0\nwhile i < 100000000000 { i = i + 1 }\nx?\n")])
        .sysm("verify a.sysm");
    assert_eq!(ran.code, 3);
    insta::assert_snapshot!(ran.stdout);
}

#[test]
fn printed_inputs_reproduce_the_fault_through_a_shell_and_are_repeatable() {
    let program = "supply s, r, xs\nx = [1]
if s == \"it's $5 \\\"é\\\"\\n\\u001b\\u007f\\u009b\\u202e\" && r.größe < -3 && at(xs, 1) == true { y = move x }\nx?\n";
    let sandbox = Sandbox::with(&[("a.sysm", program)]);
    let ran = sandbox.sysm("verify a.sysm");
    assert_eq!(ran.stdout, sandbox.sysm("verify a.sysm").stdout);
    let inputs = ran.stdout.lines().find(|line| line.contains("--input")).unwrap();
    let run = |flags: &str| {
        let script = format!("\"$0\" run a.sysm {flags} {inputs}");
        sandbox::Ran::from(sandbox.command("sh", "-c").args([&script, env!("CARGO_BIN_EXE_sysm")]).output().unwrap())
    };
    let (moving, canonical) = (run(""), run("--canonical"));
    assert_eq!((moving.code, &*moving.stdout), (1, ""), "{inputs}: {moving:?}");
    assert_eq!((canonical.code, &*canonical.stdout), (0, "x = [1]\n"), "{inputs}: {canonical:?}");
}

#[test]
fn z3_accepts_every_emitted_query() {
    let sandbox = Sandbox::with(&[("a.sysm", NEEDS_HORN_CLAUSES)]);
    let ran = sandbox.sysm("verify a.sysm --emit-smt queries");
    assert_eq!(ran.code, 0, "{ran:?}");
    let mut purposes = BTreeSet::new();
    for entry in fs::read_dir(sandbox.path("queries")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let z3 = sandbox.pipe("z3", &format!("queries/{name}"), "");
        assert!(matches!(&*z3.stdout, "sat\n" | "unsat\n") && z3.stderr.is_empty(), "{name}: {z3:?}");
        purposes.insert(name[4..].replace(".smt2", ""));
    }
    for purpose in ["every-path", "runs-go-on", "invariant", "horn-clauses"] {
        assert!(purposes.contains(purpose), "{purposes:?}");
    }
}
