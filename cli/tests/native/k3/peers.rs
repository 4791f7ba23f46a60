//! Several peers: in turns, as threads and as ranks.

use super::project::{Project, Runner, Way};
use crate::built::assert_says;

/// Each with what is wrong in it.
const BAD_PEERS: &[(&str, &str)] = &[
    ("", "the file has no peer"),
    ("me: [127.0.0.1, 1\n", "bad.yaml:2"),
    ("- me\n", "a peer must be a map of globals"),
    ("me: [127.0.0.1, 1]\n---\nname: b\n", "bad.yaml:3:1: this peer lacks `me`"),
    ("me: [127.0.0.1, 1]\n---\nme: [127.0.0.1, 1]\n", "an earlier peer has the same `me`"),
    ("me: [127.0.0.1, 70000]\n", "`me` needs an IPv4 address and a port"),
    ("seen: many\n", "bad.yaml:1:7: `seen` needs an int here"),
    ("limits: {low: 1}\n", "`limits` needs the field `high`"),
];

fn check_programs(program: &Runner) {
    for name in ["groups", "halting", "messages", "pinned"] {
        program.assert_prints(&format!("peers/{name}"));
    }
    let ran = program.run(&["--peers", "fault.yaml"]);
    assert_says(&ran, 1, &["error[fault]: ", "fault.k3:5"]);
    assert_eq!((&*ran.stdout, ran.stderr.matches("error[").count()), ("before the fault\n", 1), "{ran:?}");
}

fn check_settings(project: &Project, program: &Runner) {
    for (text, message) in BAD_PEERS {
        project.sandbox.write("peers/bad.yaml", text);
        assert_says(&program.run(&["--peers", "bad.yaml"]), 2, &[message]);
    }
    assert_says(&program.run(&["--peers", "absent.yaml"]), 2, &["absent.yaml", "no such file"]);
    assert_says(&program.run(&["--input", "colour=red"]), 2, &["the program has no global `colour`"]);
    let stray = program.run(&["--peers", "messages.yaml", "--input", "next=[127.0.0.1, 9]"]);
    assert_says(&stray, 1, &["no peer has the address 127.0.0.1:9", "messages.k3:16"]);
    // Each has 0 to 3.
    assert_eq!(program.output(&["--peers", "groups.yaml", "--input", "count=4"]), "{keys: 15, sums: 9060300}\n");
}

#[test]
fn peers_take_turns() {
    let project = Project::new();
    let program = project.prepare("peers/all.k3", Way::Machine);
    check_programs(&program);
    check_settings(&project, &program);
    assert_says(&program.run(&["--input", "role=Groups"]), 0, &["the role `Groups` starts nothing"]);
}

#[test]
fn peers_are_threads() {
    let project = Project::new();
    let program = project.prepare("peers/all.k3", Way::Threads);
    check_programs(&program);
    check_settings(&project, &program);
}

#[test]
fn peers_are_ranks() {
    let project = Project::new();
    let program = project.prepare("peers/all.k3", Way::Ranks(3));
    check_programs(&program);
    assert_says(&program.run(&["--input", "role=groups"]), 2, &["run it with `mpirun -n 1`"]);
}
