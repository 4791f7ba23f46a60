//! `--write`, `--diff` and `--check`.

use crate::sandbox::{MOVABLE, MOVED, Sandbox, USE_AFTER_MOVE};

/// The ways in which an editor may have saved `text`.
fn savings(text: &str) -> [String; 5] {
    let crlf = text.replace('\n', "\r\n");
    [text.into(), format!("\u{feff}{crlf}"), crlf, text.replace('\n', "\r"), text.trim_end().into()]
}

#[test]
fn write_changes_only_the_bid() {
    for (before, after) in savings(MOVABLE).iter().zip(savings(MOVED)) {
        let sandbox = Sandbox::with(&[("a.sysm", before)]);
        let ran = sandbox.sysm("infer --write a.sysm");
        assert_eq!((ran.code, &*ran.stdout, &*ran.stderr), (0, "", "Made 1 proved move in 1 file.\n"));
        assert_eq!(sandbox.read("a.sysm"), after);
        assert_eq!(sandbox.pipe("sysm", "infer --write -", before).stdout, after);
    }
}

#[test]
fn check_exits_with_1_and_writes_nothing() {
    let sandbox = Sandbox::with(&[("a.sysm", MOVABLE), ("b.sysm", "x=1")]);
    for (arguments, code) in [
        ("infer a.sysm", 0),
        ("infer --diff a.sysm", 0),
        ("infer --check a.sysm", 1),
        ("infer --check --diff --no-verify a.sysm", 1),
        ("infer --check --write a.sysm", 2),
        ("fmt --check a.sysm", 0),
        ("fmt --check b.sysm", 1),
        ("fmt --diff b.sysm", 0),
    ] {
        assert_eq!(sandbox.sysm(arguments).code, code, "{arguments}");
    }
    assert_eq!([sandbox.read("a.sysm"), sandbox.read("b.sysm")], [MOVABLE, "x=1"]);
}

#[test]
fn patches_apply_and_equal_writing() {
    let text = format!("x=[1]; y = x\n\n\n\n{}z = y\nw = z\n", "n = 1\n".repeat(10));
    let texts = savings(&text);
    let names = ["a.sysm", "with space.sysm", "deep/é.sysm", "quo\"te.sysm", "e.sysm"];
    let mut files: Vec<(&str, &str)> = names.into_iter().zip(texts.iter().map(String::as_str)).collect();
    files.extend([("blank.sysm", "\n\n"), ("wrong.sysm", USE_AFTER_MOVE)]);
    for (diff, write) in [("infer --diff .", "infer --write ."), ("fmt --diff .", "fmt .")] {
        let written = Sandbox::with(&files);
        written.sysm(write);
        assert_ne!(written.read("a.sysm"), text);
        for (tool, arguments) in [("git", "apply"), ("patch", "-p1 --binary")] {
            let patched = Sandbox::with(&files);
            let patch = patched.sysm(diff).stdout;
            assert!(patch.starts_with("--- a/a.sysm\n") && !patch.contains("error"), "{patch}");
            let applied = patched.pipe(tool, arguments, &patch);
            assert_eq!(applied.code, 0, "{tool}: {applied:?}\n{patch}");
            for (name, _) in &files {
                assert_eq!(patched.read(name), written.read(name), "{diff} | {tool}: {name}");
            }
        }
    }
}

#[test]
fn a_filter_gives_faulty_text_back() {
    let sandbox = Sandbox::with(&[]);
    assert_eq!(sandbox.pipe("sysm", "fmt -", "x=1").stdout, "x = 1\n");
    for (arguments, text, code) in [("fmt -", "x = = 1", 2), ("infer --write -", USE_AFTER_MOVE, 1)] {
        let ran = sandbox.pipe("sysm", arguments, text);
        assert_eq!((ran.code, &*ran.stdout), (code, text));
        assert!(ran.stderr.contains("<stdin>:"), "{ran:?}");
    }
}

#[test]
fn a_filter_gives_back_what_it_refuses_or_never_reads() {
    let sandbox = Sandbox::with(&[("wrong.toml", "nonsense")]);
    let (latin, deep, plain) = (b"// caf\xe9\nx = 1\n", "[".repeat(300), MOVABLE.as_bytes());
    for (arguments, text) in [
        ("fmt -", &latin[..]),
        ("infer --write -", latin),
        ("simplify --write -", deep.as_bytes()),
        ("fmt --config wrong.toml -", plain),
        ("infer --write --baseline missing.json -", plain),
    ] {
        let ran = assert_cmd::Command::from_std(sandbox.command("sysm", arguments)).write_stdin(text).output().unwrap();
        assert_eq!((ran.status.code(), &*ran.stdout), (Some(2), text), "{arguments}");
    }
}

#[test]
fn a_patch_from_a_build_folder_applies_where_sysm_says() {
    for is_repository in [false, true] {
        let sandbox = Sandbox::with(&[("app/src/a.sysm", MOVABLE), ("app/build/made.sysm", MOVABLE)]);
        assert!(!is_repository || sandbox.pipe("git", "init -q", "").code == 0);
        let ran = sandbox.command("sysm", "infer --diff ../src .").current_dir(sandbox.path("app/build")).output();
        let ran = crate::sandbox::Ran::from(ran.unwrap());
        let root = sandbox.path(if is_repository { "" } else { "app" }).canonicalize().unwrap();
        assert!(ran.stderr.contains(&format!("Apply the patch in {}.\n", root.display())), "{ran:?}");
        assert_eq!(sandbox.pipe("git", &format!("-C {} apply", root.display()), &ran.stdout).code, 0);
        assert_eq!([sandbox.read("app/src/a.sysm"), sandbox.read("app/build/made.sysm")], [MOVED; 2]);
    }
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;
    use crate::sandbox::Ran;

    #[test]
    fn links_and_permissions_are_kept() {
        let sandbox = Sandbox::with(&[("real/a.sysm", MOVABLE)]);
        fs::set_permissions(sandbox.path("real/a.sysm"), Permissions::from_mode(0o750)).unwrap();
        symlink("real/a.sysm", sandbox.path("link.sysm")).unwrap();
        assert_eq!(sandbox.sysm("infer --write link.sysm").code, 0);
        assert!(sandbox.path("link.sysm").is_symlink());
        assert_eq!(sandbox.read("real/a.sysm"), MOVED);
        assert_eq!(fs::metadata(sandbox.path("real/a.sysm")).unwrap().permissions().mode() & 0o777, 0o750);
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_file_keeps_its_acl_and_attributes_and_gains_none() {
        const ACL: &str = "system.posix_acl_access";
        // The tag, the permissions and the user of each entry, as Linux stores them after a version.
        let entries = [(1u16, 6u16, !0u32), (2, 6, 1234), (4, 0, !0), (16, 6, !0), (32, 0, !0)];
        let bytes = |(tag, may, user): (u16, u16, u32)| {
            [&tag.to_le_bytes()[..], &may.to_le_bytes(), &user.to_le_bytes()].concat()
        };
        let acl = [vec![2, 0, 0, 0], entries.map(bytes).concat()].concat();
        let sandbox = Sandbox::with(&[("a.sysm", MOVABLE), ("b.sysm", MOVABLE)]);
        for (name, attribute) in [("a.sysm", ACL), ("a.sysm", "user.note"), ("", "system.posix_acl_default")] {
            xattr::set(sandbox.path(name), attribute, &acl).unwrap();
        }
        assert_eq!(sandbox.sysm("infer --write .").stderr, "Made 2 proved moves in 2 files.\n");
        let of = |name| [ACL, "user.note"].map(|attribute| xattr::get(sandbox.path(name), attribute).unwrap());
        assert_eq!([of("a.sysm"), of("b.sysm")], [[Some(acl.clone()), Some(acl)], [None, None]]);
    }

    #[test]
    fn a_read_only_file_is_refused() {
        let sandbox = Sandbox::with(&[("a.sysm", MOVABLE), ("b.sysm", MOVABLE)]);
        fs::set_permissions(sandbox.path("a.sysm"), Permissions::from_mode(0o444)).unwrap();
        let ran = sandbox.sysm("infer --write .");
        assert!(ran.code == 2 && ran.stderr.starts_with("error: a.sysm: not rewritten: it is read-only\n"), "{ran:?}");
        assert_eq!([sandbox.read("a.sysm"), sandbox.read("b.sysm")], [MOVABLE, MOVED]);
    }

    /// The second argument is a pipe, so the run waits for it with the first file written.
    #[test]
    fn a_signal_takes_back_the_edits_of_an_unfinished_run() {
        let sandbox = Sandbox::with(&[("a.sysm", MOVABLE)]);
        let mut command = sandbox.command("sysm", "infer --write -j 2 a.sysm -");
        let mut run = command.stdin(std::process::Stdio::piped()).spawn().unwrap();
        let _input = run.stdin.take();
        while run.try_wait().unwrap().is_none() && sandbox.read("a.sysm") != MOVED {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        kill_process(Pid::from_child(&run), Signal::TERM).unwrap();
        assert_eq!((run.wait().unwrap().code(), &*sandbox.read("a.sysm")), (None, MOVABLE));
        assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 1);
    }

    /// A file past the quota gets the process killed, in the middle of the write.
    #[test]
    fn a_kill_during_a_write_leaves_each_file_old_or_new() {
        let long = "n = 1\n".repeat(2000) + MOVABLE;
        let sandbox = Sandbox::with(&[("a.sysm", MOVABLE), ("b.sysm", &long)]);
        let with_small_quota = "ulimit -c 0; ulimit -f 1; RAYON_NUM_THREADS=1 exec \"$0\" infer --write .";
        let status = sandbox.command("sh", "-c").args([with_small_quota, env!("CARGO_BIN_EXE_sysm")]).status().unwrap();
        assert_eq!(status.code(), None, "no signal ended it");
        assert!([MOVABLE, MOVED].contains(&&*sandbox.read("a.sysm")));
        assert_eq!(sandbox.read("b.sysm"), long);
        assert_eq!(sandbox.sysm("infer --write .").code, 0, "what the kill left behind is in the way");
        assert!(sandbox.read("b.sysm").ends_with(MOVED));
    }

    #[test]
    fn a_write_that_fails_midway_leaves_the_original() {
        let text = "n = 1\n".repeat(2000) + MOVABLE;
        let sandbox = Sandbox::with(&[("a.sysm", &text)]);
        let with_small_quota = "trap '' XFSZ; ulimit -f 1; exec \"$0\" infer --write a.sysm";
        let mut shell = sandbox.command("sh", "-c");
        let ran = Ran::from(shell.args([with_small_quota, env!("CARGO_BIN_EXE_sysm")]).output().unwrap());
        assert!(ran.code == 2 && ran.stderr.contains("not rewritten"), "{ran:?}");
        assert_eq!(sandbox.read("a.sysm"), text);
        assert_eq!(fs::read_dir(sandbox.path("")).unwrap().count(), 1);
    }
}
