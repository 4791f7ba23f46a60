//! Options that name a file to write.

use std::os::unix::fs::symlink;

use crate::sandbox::{MOVABLE, MOVED, Sandbox};

#[test]
fn no_option_overwrites_a_file_of_another_kind() {
    let files = [("a.sysm", MOVED), ("b.sysm", MOVABLE), ("empty.c", ""), ("Makefile", "all:\n")];
    let sandbox = Sandbox::with(&files);
    assert_eq!(sandbox.sysm("verify a.sysm --emit-smt smt").code, 0);
    let query = std::fs::read_dir(sandbox.path("smt")).unwrap().next().unwrap().unwrap().path();
    for (name, text) in &files[1..] {
        for link in [sandbox.path("link.html"), query.clone()] {
            let _ = std::fs::remove_file(&link);
            symlink(sandbox.path(name), link).unwrap();
        }
        let with_name = ["profile a.sysm --html", "check a.sysm --write-baseline"].map(|it| format!("{it} {name}"));
        let with_link = ["profile a.sysm --html link.html", "verify a.sysm --emit-smt smt"].map(String::from);
        for arguments in with_name.iter().chain(&with_link) {
            let ran = sandbox.sysm(arguments);
            assert!(ran.code == 2 && ran.stderr.contains("would overwrite"), "{arguments}: {ran:?}");
            assert_eq!(sandbox.read(name), *text);
        }
    }
}

#[test]
fn an_earlier_output_is_replaced() {
    let sandbox = Sandbox::with(&[("a.sysm", MOVED)]);
    for arguments in ["profile a.sysm --html page", "verify a.sysm --emit-smt smt", "check . --write-baseline old"] {
        assert_eq!([sandbox.sysm(arguments).code, sandbox.sysm(arguments).code], [0, 0], "{arguments}");
    }
}
