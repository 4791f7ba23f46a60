//! The processes that read the units.

use std::fs::{File, OpenOptions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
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

/// Flags that have clang run `tool`, or write `made`, which is all that the tool does.
const HARMFUL_FLAGS: [&str; 4] = [
    "-fopenmp --offload-arch=native --amdgpu-arch-tool=./tool --nvptx-arch-tool=./tool",
    "-Xclang -dependency-file -Xclang made -Xclang -MT -Xclang a",
    "-Xclang -header-include-file -Xclang made",
    "--target=./more",
];

fn does_harm(settings: &str, arguments: &str, sandbox_setting: &str) -> bool {
    let files = [("a.cpp", ""), ("tool", "#!/bin/sh\ntouch made\n"), ("more.cfg", "-MJ made"), ("sysm.toml", settings)];
    let sandbox = Sandbox::with(&files);
    std::fs::set_permissions(sandbox.path("tool"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = sandbox.command("sysm", &format!("check a.cpp {arguments}"));
    command.env("SYSM_SANDBOX", sandbox_setting).output().unwrap();
    sandbox.path("made").exists()
}

/// The user's own flags aren't filtered.
#[cfg(target_os = "linux")]
#[test]
fn the_sandbox_holds_by_itself() {
    for flags in HARMFUL_FLAGS {
        assert_eq!(["off", ""].map(|setting| does_harm("", &format!("-- {flags}"), setting)), [true, false], "{flags}");
    }
}

#[test]
fn the_filter_of_flags_holds_by_itself() {
    for flags in HARMFUL_FLAGS {
        assert!(!does_harm(&format!("flags = {:?}", Vec::from_iter(flags.split(' '))), "", "off"), "{flags}");
    }
}
