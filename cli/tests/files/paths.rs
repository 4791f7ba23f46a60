//! Which files are handled, and in what order.

use crate::sandbox::{Sandbox, USE_AFTER_MOVE};

fn sandbox(names: &[impl AsRef<str>]) -> Sandbox {
    Sandbox::with(&names.iter().map(|name| (name.as_ref(), USE_AFTER_MOVE)).collect::<Vec<_>>())
}

fn checked(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let ran = sandbox.pipe("sysm", &format!("check --output-format concise {arguments}"), USE_AFTER_MOVE);
    ran.stdout.lines().map(|line| line.split(':').next().unwrap().to_owned()).collect()
}

#[test]
fn folders_honour_gitignore_and_exclude() {
    let sandbox = sandbox(&["src/a.sysm", "src/gen/b.sysm", "src/c.txt", "out/d.sysm", ".hidden/e.sysm"]);
    sandbox.write(".gitignore", "out/\n");
    assert_eq!(checked(&sandbox, "."), ["src/a.sysm", "src/gen/b.sysm"]);
    for arguments in [". --exclude gen", ". --exclude ./src/gen", "src --exclude src/gen/*", "src --exclude gen/*.sysm"]
    {
        assert_eq!(checked(&sandbox, arguments), ["src/a.sysm"], "{arguments}");
    }
    assert_eq!(checked(&sandbox, "out/d.sysm src/c.txt"), ["out/d.sysm", "src/c.txt"]);
    assert_eq!(sandbox.sysm("check . --exclude {a").code, 2);
}

#[test]
fn a_gitignore_above_the_repository_does_not_count() {
    let sandbox = sandbox(&["project/a.sysm", "project/.git/HEAD"]);
    sandbox.write(".gitignore", "*.sysm\n");
    assert_eq!(checked(&sandbox, "project"), ["project/a.sysm"]);
}

#[test]
fn output_follows_the_arguments_and_then_the_names() {
    let mut names: Vec<String> = (0..100).map(|i| format!("many/{i:03}.sysm")).collect();
    names.insert(0, "z.sysm".into());
    let sandbox = sandbox(&names);
    sandbox.write(&names[1], "n = 1\n".repeat(20_000) + USE_AFTER_MOVE);
    assert_eq!(checked(&sandbox, "z.sysm many"), names);
}

#[cfg(unix)]
#[test]
fn no_file_is_handled_twice() {
    let sandbox = sandbox(&["a.sysm"]);
    std::os::unix::fs::symlink("a.sysm", sandbox.path("link.sysm")).unwrap();
    assert_eq!(checked(&sandbox, "a.sysm - ./a.sysm link.sysm . -"), ["a.sysm", "<stdin>"]);
}

#[test]
fn checking_nothing_is_no_pass() {
    let sandbox = sandbox(&["only/a.c", "old/a.sysm"]);
    for arguments in ["check only", "infer --check . --exclude old", "fmt --check only", "simplify --check only"] {
        let ran = sandbox.sysm(arguments);
        assert!(ran.code == 2 && ran.stderr.contains("nothing was checked"), "{arguments}: {ran:?}");
    }
    assert_eq!(sandbox.sysm("check --force-exclude --exclude old old/a.sysm").code, 0, "as a commit hook runs it");
}
