//! Files that an earlier release stored still have their effect. tests/stored-files/README.md explains them.

use std::fs;
use std::path::Path;

use crate::sandbox::{Ran, Sandbox, files_in};

fn copy_of(folder: &str) -> Sandbox {
    let files = files_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/stored-files").join(folder));
    Sandbox::with(&Vec::from_iter(files.iter().map(|(name, text)| (&**name, &**text))))
}

/// The name that each concise finding is about.
fn names(ran: &Ran) -> String {
    assert!(ran.code < 2, "{ran:?}");
    Vec::from_iter(ran.stdout.lines().map(|line| line.split('`').nth(1).unwrap())).join(" ")
}

#[test]
fn the_settings_have_their_effects() {
    let sandbox = copy_of("project");
    // A copy that only handles each member would need no doubt.
    sandbox.write("src/main.cpp", sandbox.read("src/main.cpp").replace(".cells) {}", ".cells) { cells += ' '; }"));
    // Each of these needs a key, in order: refs, accept, unsafe-fixes, advice, models, distrust-libraries, flags and
    // signatures. The baseline hides `known`, and `exclude` an error.
    let all = "often alias accepted unsafe std::move advised modelled trusted flagged shared shared";
    assert_eq!(names(&sandbox.sysm("infer . --check")), all);
    let narrow = sandbox.sysm("infer . --signatures=false --unsafe-fixes=false");
    assert_eq!(names(&narrow), "often alias accepted std::move advised modelled trusted flagged");
    assert!(sandbox.path("kept").is_dir() && !sandbox.path("out/.sysm-cache").exists());

    let patch = "infer . --signatures=false --unsafe-fixes=false --diff";
    let unformatted = sandbox.sysm(patch).stdout;
    assert!(unformatted.contains("std::move(modelled)") && !unformatted.contains("+#include"), "{unformatted}");
    sandbox.write(".clang-format", "");
    let formatted = Ran::from(sandbox.command("sysm", patch).env("CLANG_FORMAT", "false").output().unwrap());
    assert!(formatted.stderr.contains("clang-format failed"), "{formatted:?}");

    // Only an editor shows the profile that the settings name.
    fs::remove_file(sandbox.path("profile.json")).unwrap();
    fs::create_dir(sandbox.path("profile.json")).unwrap();
    assert!(sandbox.sysm("check .").stderr.contains("profile.json is not a regular file"));
}

#[test]
fn each_entry_of_the_model_decides_a_copy() {
    let sandbox = copy_of("project");
    let arguments = "--no-config -p out --only-given src/modelled.cpp";
    assert_eq!(names(&sandbox.sysm(&format!("infer {arguments}"))), "");
    let explained = sandbox.sysm(&format!("explain --models tools/models.toml {arguments}")).stdout;
    let endings = Vec::from_iter(
        explained.lines().filter(|line| !line.starts_with(' ')).map(|line| line.rsplit(' ').next().unwrap()),
    );
    assert_eq!(endings, ["move", "[used-again]", "[escapes]", "[unseen-function]"], "{explained}");
}

#[test]
fn the_baseline_hides_its_finding_and_is_kept_when_rewritten() {
    let sandbox = copy_of("project");
    let infer = |flags| sandbox.sysm(&format!("infer --no-config --output-format concise src/main.cpp {flags}"));
    assert_eq!(names(&infer("--advice=false")), "known often accepted unsafe advised");
    assert_eq!(names(&infer("--advice=false --baseline baseline.json")), "often accepted unsafe advised");
    let stored = sandbox.read("baseline.json");
    assert_eq!(infer("--write-baseline baseline.json").stderr, "Recorded 5 findings in baseline.json.\n");
    let key = stored.lines().nth(1).unwrap().split("\"neighbours\"").next().unwrap();
    assert!(sandbox.read("baseline.json").contains(key));
}

#[test]
fn the_profile_orders_the_edits_by_what_they_save() {
    let ran = copy_of("project").sysm("infer . --no-baseline --profile profile.json");
    let savings = ran.stdout.lines().filter_map(|line| Some((line.split('`').nth(1)?, line.split_once("; saves ")?.1)));
    let one = "1 allocation";
    assert_eq!(Vec::from_iter(savings), [("often", "30 allocations"), ("known", one), ("alias", one), ("shared", one)]);
}

#[test]
fn the_journal_finishes_or_undoes_its_edit() {
    for (flags, parameter) in [("", "(const std::string& shared)"), ("--undo", "(std::string shared)")] {
        let sandbox = copy_of("killed");
        fs::rename(sandbox.path("journal.json"), sandbox.path(".sysm-journal")).unwrap();
        assert_eq!(sandbox.sysm(&format!("recover . {flags}")).code, 0);
        assert!(["names.h", "names.cpp"].iter().all(|file| sandbox.read(file).contains(parameter)));
        assert!(!sandbox.path(".sysm-journal").exists());
    }
}
