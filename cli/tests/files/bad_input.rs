//! Files that are refused, and output that goes nowhere.

use std::fs::File;
use std::io;

use crate::sandbox::{MOVABLE, MOVED, Ran, Sandbox, USE_AFTER_MOVE};

fn nested(levels: usize) -> String {
    format!("x = {}1{}\n", "[".repeat(levels), "]".repeat(levels))
}

#[test]
fn a_refused_file_gets_one_line_and_spares_the_others() {
    let sandbox = Sandbox::with(&[("deep.sysm", &nested(257)), ("wrong.sysm", USE_AFTER_MOVE)]);
    sandbox.write("latin1.sysm", b"x = 1\n// caf\xe9\n");
    File::create(sandbox.path("huge.sysm")).unwrap().set_len((256 << 20) + 1).unwrap();
    for (name, reason) in [
        ("deep.sysm", "line 1 is nested past the limit of 256 levels"),
        ("latin1.sysm", "line 2 is not UTF-8; save the file as UTF-8"),
        ("huge.sysm", "the file is larger than the limit of 256 MB"),
        ("missing.sysm", "can't read it: no such file or directory"),
    ] {
        for command in ["check", "infer", "explain", "fmt"] {
            let ran = sandbox.sysm(&format!("{command} {name}"));
            assert_eq!((ran.code, &*ran.stdout, ran.stderr), (2, "", format!("error: {name}: {reason}\n")));
        }
        sandbox.write("good.sysm", MOVABLE);
        let ran = sandbox.sysm(&format!("infer --write {name} wrong.sysm good.sysm"));
        assert!(ran.code == 2 && ran.stdout.contains("wrong.sysm:3:1"), "{ran:?}");
        assert_eq!(sandbox.read("good.sysm"), MOVED);
    }
}

#[test]
fn deep_nesting_and_long_chains_are_accepted() {
    let sum = format!("x = 1{}\n", " + 1".repeat(20_000));
    let ladder = format!("supply c\nif c {{}}{}\n", " else if c {}".repeat(2000));
    let sandbox = Sandbox::with(&[("deep.sysm", &nested(256)), ("sum.sysm", &sum), ("ladder.sysm", &ladder)]);
    for arguments in ["check .", "infer .", "explain deep.sysm", "fmt ."] {
        let ran = sandbox.sysm(arguments);
        assert_eq!(ran.code, 0, "{arguments}: {}", ran.stderr);
    }
}

#[test]
fn a_closed_pipe_changes_neither_the_work_nor_the_status() {
    let sandbox = Sandbox::with(&[("a.sysm", USE_AFTER_MOVE), ("b.sysm", MOVABLE)]);
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let ran = Ran::from(sandbox.command("sysm", "infer --write .").stdout(writer).output().unwrap());
    assert_eq!((ran.code, &*ran.stderr), (1, "Made 1 proved move in 1 of 2 files; 1 error.\n"));
    assert_eq!(sandbox.read("b.sysm"), MOVED);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_failure() {
    let sandbox = Sandbox::with(&[("a.sysm", MOVABLE)]);
    let full = File::options().write(true).open("/dev/full").unwrap();
    let ran = Ran::from(sandbox.command("sysm", "infer --diff .").stdout(full).output().unwrap());
    assert!(ran.code == 2 && ran.stderr.contains("can't write to standard output"), "{ran:?}");
}
