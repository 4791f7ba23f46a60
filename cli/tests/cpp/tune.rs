//! `sysm tune`. These need valgrind.

use std::io::{BufRead, BufReader};
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};

use crate::sandbox::{Ran, Sandbox};

const SAMPLE: [(&str, &str); 3] = [
    ("app.cpp", include_str!("../../../tests/cpp-tune/app.cpp")),
    ("text.cpp", include_str!("../../../tests/cpp-tune/text.cpp")),
    ("text.h", include_str!("../../../tests/cpp-tune/text.h")),
];

const PLAIN: &str = "#include <string>
int main() {
    const std::string text(50, 't');
    size_t total = 0;
    for (int i = 0; i < 200; i++) {
        std::string one = text;
        total += one[i % 50];
    }
    for (int i = 0; i < 300; i++) {
        std::string two = text;
        total += two[i % 50];
    }
    return total == 0;
}
";

const BUILD: &str = "g++ -std=c++17 -O1 -g *.cpp -o app";

fn command(sandbox: &Sandbox, flags: &str, [build, run, test]: [&str; 3]) -> Command {
    let mut sysm = sandbox.command("sysm", &format!("tune . --cache-dir cache {flags}"));
    sysm.args(["--build", build, "--run", run, "--test", test, "--", "-std=c++17"]);
    sysm
}

fn tune(sandbox: &Sandbox, flags: &str, commands: [&str; 3]) -> Ran {
    command(sandbox, flags, commands).output().unwrap().into()
}

/// The lines of `old` that a file no longer has.
fn changed<'t>(sandbox: &Sandbox, name: &str, old: &'t str) -> Vec<&'t str> {
    let new = sandbox.read(name);
    old.lines().filter(|&line| !new.lines().any(|own| own == line)).map(str::trim).collect()
}

#[test]
fn only_the_edits_that_pay_are_kept() {
    let sandbox = Sandbox::with(&SAMPLE);
    let ran = tune(&sandbox, "--signatures", [&format!("{BUILD} && cat *.cpp *.h >built"), "./app | cat", "true"]);
    for (name, text) in SAMPLE {
        let paying = Vec::from_iter(text.lines().filter(|line| line.ends_with("// pays")).map(str::trim));
        assert_eq!(changed(&sandbox, name, text), paying, "{ran:?}");
    }
    assert_eq!(sandbox.read("built"), SAMPLE.map(|(name, _)| sandbox.read(name)).concat());
    assert!(ran.code == 0 && !sandbox.path(".sysm-journal").exists(), "{ran:?}");
    for part in ["| Instructions | ", "| Allocations | ", "| Run time | ", "| `text.cpp:3` | `text` is only read"] {
        assert!(ran.stdout.contains(part), "{part}: {ran:?}");
    }
    assert!(ran.stdout.contains("- `app.cpp:27`: it made the run slower"), "{ran:?}");
    assert!(ran.stderr.contains("Build 2: with 5 edits.") && !ran.stderr.contains("Build 7"), "{ran:?}");
}

#[test]
fn an_edit_that_fails_the_tests_is_found_even_with_no_debug_information() {
    let sandbox = Sandbox::with(&[("a.cpp", PLAIN)]);
    let ran = tune(&sandbox, "--refs", ["g++ a.cpp -o app", "./app", "grep -q 'string one' a.cpp"]);
    assert_eq!(changed(&sandbox, "a.cpp", PLAIN), ["std::string two = text;"], "{ran:?}");
    assert!(
        ran.stdout.contains("- `a.cpp:6`: with it, the test command failed") && ran.stderr.contains("-g"),
        "{ran:?}"
    );
}

#[test]
fn a_doubtful_edit_is_kept_only_if_it_ran_and_changed_no_output() {
    let text = include_str!("../../../tests/cpp-tune/doubts.cpp");
    let sandbox = Sandbox::with(&[("a.cpp", text)]);
    let unasked = tune(&sandbox, "", [BUILD, "./app", "true"]);
    assert!(unasked.stdout.starts_with("No edit measurably") && sandbox.read("a.cpp") == text, "{unasked:?}");
    let ran = tune(&sandbox, "--accept hand-written", [BUILD, "./app", "true"]);
    assert_eq!(changed(&sandbox, "a.cpp", text), ["Buffer taken = buffer;"], "{ran:?}");
    assert!(ran.stdout.contains("| tested |") && !ran.stdout.contains("proved"), "{ran:?}");
    assert!(ran.stdout.contains("with it, the output changed") && ran.stdout.contains("didn't exercise"), "{ran:?}");
}

#[test]
fn what_cannot_be_measured_changes_nothing() {
    let sandbox = Sandbox::with(&[("a.cpp", PLAIN)]);
    let refuses = |commands, reason: &str| {
        let ran = tune(&sandbox, "--refs", commands);
        assert!(ran.code == 2 && ran.stderr.contains(reason) && ran.stdout.is_empty(), "{reason}: {ran:?}");
        assert!(sandbox.read("a.cpp") == PLAIN && !sandbox.path(".sysm-journal").exists(), "{reason}");
    };
    refuses(
        ["echo oops; false", "true", "true"],
        "oops\nerror: the build command failed (exit status: 1), with no edit",
    );
    refuses(["true", "./missing", "true"], "the run command failed");
    refuses(["true", "true", "false"], "the test command failed");
    refuses(["true", "echo $$", "true"], "output varies by itself");
    refuses(
        [
            "true",
            "echo x >>runs; while read x; do : $((1+1)) $((2+2)) $((3+3)); done <runs; echo 'x\nx\nx' >>runs",
            "true",
        ],
        "count varies by itself",
    );
    refuses([&format!("mkdir once && {BUILD}"), "./app", "true"], "though it worked with the same sources before");
}

#[test]
fn a_signal_or_a_recovery_restores_the_sources_and_another_edit_is_left_alone() {
    let sandbox = Sandbox::with(&[("a.cpp", PLAIN)]);
    assert!(sandbox.command("sh", "-c").arg(BUILD).status().unwrap().success());
    // The build with edits lasts until it is ended, or sysm is gone.
    let waiting = "while grep -q 'string&' a.cpp && kill -0 $PPID; do sleep 0.05; done";
    for signal in [Signal::TERM, Signal::KILL] {
        let mut sysm = command(&sandbox, "--refs", [waiting, "./app", "true"]).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(sysm.stderr.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().starts_with("Build 2")) && sandbox.read("a.cpp") != PLAIN);
        kill_process(Pid::from_child(&sysm), signal).unwrap();
        assert_eq!(sysm.wait().unwrap().signal(), Some(signal.as_raw()));
        if signal == Signal::KILL {
            assert!(tune(&sandbox, "", ["true"; 3]).stderr.contains("takes it back"));
            assert!(sandbox.sysm("recover .").stderr.starts_with("Undid the edits"));
        }
        assert!(sandbox.read("a.cpp") == PLAIN && !sandbox.path(".sysm-journal").exists());
    }
    let ran = tune(&sandbox, "--refs", ["if grep -q 'string&' a.cpp; then echo '// mine' >a.cpp; fi", "./app", "true"]);
    assert!(ran.code == 2 && ran.stderr.contains("a.cpp was changed meanwhile"), "{ran:?}");
    assert_eq!(sandbox.read("a.cpp"), "// mine\n");
}
