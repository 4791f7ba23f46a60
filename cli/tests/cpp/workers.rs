//! The processes that read the units.

use std::fs::{File, OpenOptions};
use std::io::Write;
use std::process::Stdio;

use crate::project::{HEADER, MOVER, project};
use crate::sandbox::Sandbox;

/// A project in which `slow.cpp` includes a pipe, and so waits for as long as nobody writes to that.
fn stuck() -> Sandbox {
    let sandbox = project(HEADER, &[("a.cpp", "", MOVER), ("slow.cpp", "", "#include \"../pipe\"\n")]);
    assert_eq!(sandbox.pipe("mkfifo", "pipe", "").code, 0);
    sandbox
}

#[test]
fn a_unit_that_meets_the_timeout_is_named() {
    let ran = stuck().sysm("check --timeout 0.5 -j 1 --only-given src/slow.cpp");
    assert!(ran.code == 2 && ran.stderr.contains("src/slow.cpp: reading it timed out after 0.5 s"), "{ran:?}");
    let ran = stuck().sysm("check --timeout 0.5 src/a.cpp");
    assert!(ran.code == 2 && ran.stderr.contains("slow.cpp: reading it timed out"), "{ran:?}");
}

#[test]
fn workers_die_with_their_parent() {
    for signal in ["TERM", "KILL"] {
        let sandbox = stuck();
        let mut parent =
            sandbox.command("sysm", "check --only-given src/slow.cpp").stderr(Stdio::null()).spawn().unwrap();
        // This waits until the worker has opened the other end.
        let mut pipe: File = OpenOptions::new().write(true).open(sandbox.path("pipe")).unwrap();
        let mut kill = sandbox.command("sh", "-c");
        assert!(kill.arg(format!("kill -{signal} {}", parent.id())).status().unwrap().success());
        parent.wait().unwrap();
        let is_read = |_: &u32| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            pipe.write_all(b"\n").is_ok()
        };
        assert!((0..6000).take_while(is_read).count() < 6000, "the worker outlives SIG{signal}");
    }
}

#[test]
fn a_log_hears_of_progress_on_a_large_project() {
    let names = Vec::from_iter((0..20).map(|index| format!("{index}.cpp")));
    let sandbox = project("", &Vec::from_iter(names.iter().map(|name| (name.as_str(), "", ""))));
    assert!(sandbox.sysm("check src").stderr.starts_with("Reading C++: 0/20\n"));
}
