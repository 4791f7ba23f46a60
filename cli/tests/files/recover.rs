//! Interrupted edits of several files.

use std::os::unix::fs::{chown, symlink};

use serde_json::json;

use crate::sandbox::{MOVABLE, Sandbox};

const FILES: [&str; 2] = ["app/include/a.h", "app/src/a.cpp"];
const JOURNAL: &str = "app/.sysm-journal";
const OLD: &str = "// old\n";
const NEW: &str = "// new\n";

fn journal_of(names: &[&str]) -> String {
    let change = |name: &&str| (name.to_string(), json!({"old": OLD.as_bytes(), "new": NEW.as_bytes()}));
    json!({"version": 1, "changes": serde_json::Map::from_iter(names.iter().map(change))}).to_string()
}

/// As a run leaves the project if it is killed while it writes the second file.
fn killed_run() -> Sandbox {
    let journal = journal_of(&["include/a.h", "src/a.cpp"]);
    let others = [(JOURNAL, &*journal), ("app/src/.sysm-abcdef.tmp", ""), ("app/b.sysm", MOVABLE)];
    Sandbox::with(&[&[(FILES[0], NEW), (FILES[1], OLD)], &others[..]].concat())
}

fn texts(sandbox: &Sandbox) -> [String; 2] {
    FILES.map(|file| sandbox.read(file))
}

#[test]
fn no_other_command_acts_on_a_journal() {
    let sandbox = killed_run();
    let readers = ["check app/src", "infer --diff app/b.sysm", "explain app/b.sysm", "simplify app"].map(|it| (it, 0));
    let writers = ["infer --write app/src", "infer --signatures --write .", "simplify --write app"].map(|it| (it, 2));
    for (arguments, code) in readers.into_iter().chain(writers) {
        let ran = sandbox.sysm(arguments);
        assert!(ran.code == code && ran.stderr.contains("`sysm recover "), "{arguments}: {ran:?}");
        assert_eq!((texts(&sandbox), sandbox.read("app/b.sysm")), ([NEW, OLD].map(String::from), MOVABLE.into()));
    }
}

#[test]
fn recover_finishes_or_undoes_from_above_and_below() {
    for (arguments, text) in [(".", NEW), ("app/src/a.cpp", NEW), ("--undo app", OLD)] {
        let sandbox = killed_run();
        assert_eq!(sandbox.sysm(&format!("recover {arguments}")).code, 0);
        assert_eq!(texts(&sandbox), [text; 2]);
        assert!(!sandbox.path("app/src/.sysm-abcdef.tmp").exists());
        assert_eq!(sandbox.sysm("recover .").stderr, "No edit was interrupted.\n");
        assert_eq!(sandbox.sysm("infer --write app/b.sysm").code, 0);
    }
    assert_eq!(killed_run().sysm("recover missing").code, 2);
}

#[test]
fn a_file_that_a_person_has_changed_is_kept_and_the_rest_undone() {
    let sandbox = killed_run();
    sandbox.write(FILES[1], "// mine\n");
    let ran = sandbox.sysm("recover .");
    assert!(ran.stderr.starts_with("Undid the edits") && ran.stderr.contains("src/a.cpp"), "{ran:?}");
    assert_eq!(texts(&sandbox), [OLD, "// mine\n"]);
}

#[test]
fn a_journal_that_sysm_did_not_write_is_not_followed() {
    let sandbox = killed_run();
    let is_refused = |cause: &str| {
        let ran = sandbox.sysm("recover .");
        assert!(ran.code == 2 && ran.stderr.contains(cause), "{ran:?}");
        assert_eq!([FILES[1], "outside.cpp", "app/notes.txt"].map(|name| sandbox.read(name)), [OLD; 3]);
    };
    ["outside.cpp", "app/notes.txt"].iter().for_each(|name| sandbox.write(name, OLD));
    symlink("../outside.cpp", sandbox.path("app/link.cpp")).unwrap();
    for name in ["../outside.cpp", sandbox.path("outside.cpp").to_str().unwrap(), "link.cpp", "notes.txt"] {
        sandbox.write(JOURNAL, journal_of(&["src/a.cpp", name]));
        is_refused("can follow");
    }
    sandbox.write(JOURNAL, "{\"version\":");
    is_refused("can't be read as a journal");
    sandbox.write(JOURNAL, journal_of(&["src/a.cpp"]));
    ["init -q", "add app"].iter().for_each(|arguments| assert_eq!(sandbox.pipe("git", arguments, "").code, 0));
    is_refused("git tracks it");
    // Only root can give a file away.
    if chown(sandbox.path(JOURNAL), Some(65534), None).is_ok() {
        is_refused("another user");
    }
}
