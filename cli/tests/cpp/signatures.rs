//! Edits that span files.

use serde_json::json;

use crate::project::project;
use crate::sandbox::Sandbox;

const HEADER: &str = "#pragma once\n#include <string>\nbool is_long(std::string text);\n";
const BODY: &str = "#include \"shared.h\"\nbool is_long(std::string text) { return text.size() > 9; }\n";
const CALLER: &str = "#include \"shared.h\"\nbool test() { std::string word(20, 'a'); return is_long(word); }\n";
const FILES: [&str; 3] = ["include/shared.h", "src/body.cpp", "src/caller.cpp"];

fn with_caller(caller: &str) -> Sandbox {
    project(HEADER, &[("body.cpp", "", BODY), ("caller.cpp", "", caller)])
}

fn by_reference(text: &str) -> String {
    text.replace("(std::string text)", "(const std::string& text)")
}

fn texts(sandbox: &Sandbox) -> [String; 3] {
    FILES.map(|file| sandbox.read(file))
}

#[test]
fn a_parameter_that_is_only_read_becomes_a_reference_and_its_caller_gets_no_move() {
    let sandbox = with_caller(CALLER);
    assert_eq!(sandbox.sysm("infer -p build --signatures --write .").code, 0);
    assert_eq!(texts(&sandbox), [HEADER, BODY, CALLER].map(by_reference));
    assert!(!sandbox.path(".sysm-journal").exists());
}

#[test]
fn a_signature_stays_if_anything_may_depend_on_it() {
    let dependants = [
        "bool (*pointer)(std::string) = is_long;\n",
        "#ifdef OTHER_SYSTEM\nbool is_long(std::string text) { return true; }\n#endif\n",
        "bool broken() { return undeclared; }\n",
    ];
    for dependant in dependants {
        let sandbox = with_caller(&format!("{CALLER}{dependant}"));
        sandbox.sysm("infer -p build --signatures --write .");
        assert_eq!(texts(&sandbox)[..2], [HEADER, BODY], "{dependant}");
    }
}

#[test]
fn a_signature_stays_if_one_of_its_declarations_is_outside_the_paths() {
    let sandbox = with_caller(CALLER);
    assert_eq!(sandbox.sysm("infer -p build --signatures --write src").code, 0);
    assert_eq!(texts(&sandbox)[..2], [HEADER, BODY]);
}

#[test]
fn a_virtual_family_changes_together_or_not_at_all() {
    let header = "#include <string>\nstruct Base { virtual bool test(std::string text) const = 0; };\n";
    let derived = |name: &str, body: &str| {
        format!(
            "#include \"shared.h\"\nstruct {name} : Base {{ bool test(std::string text) const override {{ {body} }} }};
bool run_{name}(const std::string& word) {{ const Base& base = {name}(); return base.test(word); }}\n"
        )
    };
    for (body, changes) in [("return text.empty();", true), ("text += 'a'; return text.size() > 9;", false)] {
        let (one, other) = (derived("One", "return text.size() > 9;"), derived("Other", body));
        let sandbox = project(header, &[("body.cpp", "", &one), ("caller.cpp", "", &other)]);
        assert_eq!(sandbox.sysm("infer -p build --signatures --write .").code, 0);
        let expected = [header, &one, &other].map(|text| if changes { by_reference(text) } else { text.into() });
        assert_eq!(texts(&sandbox), expected);
    }
}

/// As a run leaves the project if it is killed after writing the header.
fn stopped_run() -> Sandbox {
    let sandbox = with_caller(CALLER);
    let change = |old: &str| json!({"old": old.as_bytes(), "new": by_reference(old).as_bytes()});
    let journal = json!({"version": 1, "changes": {FILES[0]: change(HEADER), FILES[1]: change(BODY)}});
    sandbox.write(".sysm-journal", journal.to_string());
    sandbox.write(FILES[0], by_reference(HEADER));
    sandbox
}

#[test]
fn the_next_run_finishes_what_a_killed_one_began() {
    let sandbox = stopped_run();
    let ran = sandbox.sysm("check -p build .");
    assert!(ran.code == 0 && ran.stderr.contains("Finished the edits to 2 files"), "{ran:?}");
    assert_eq!(texts(&sandbox), [HEADER, BODY, CALLER].map(by_reference));
    assert!(!sandbox.path(".sysm-journal").exists());
}

#[test]
fn the_next_run_undoes_it_if_a_person_has_changed_a_file_since() {
    let (sandbox, changed) = (stopped_run(), format!("{BODY}// mine\n"));
    sandbox.write(FILES[1], &changed);
    let ran = sandbox.sysm("check -p build .");
    assert!(ran.code == 0 && ran.stderr.contains("Undid the edits to 2 files"), "{ran:?}");
    assert_eq!(texts(&sandbox), [HEADER, &changed, CALLER]);
}

#[test]
fn a_damaged_journal_is_named_and_nothing_is_written() {
    let sandbox = with_caller(CALLER);
    sandbox.write(".sysm-journal", "{\"version\":");
    let ran = sandbox.sysm("infer -p build --signatures --write .");
    assert!(ran.code == 2 && ran.stderr.contains(".sysm-journal"), "{ran:?}");
    assert_eq!(texts(&sandbox), [HEADER, BODY, CALLER]);
}
