//! Baselines and `--since`.

use crate::sandbox::{MOVABLE, MOVED, Sandbox, USE_AFTER_MOVE};

/// The place of each finding.
fn places(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    let ran = sandbox.sysm(&format!("{arguments} --output-format concise ."));
    assert!(ran.code < 2, "{ran:?}");
    ran.stdout.lines().filter_map(|line| Some(line.split_once(": ")?.0.into())).collect()
}

fn git(sandbox: &Sandbox, arguments: &str) {
    let ran = sandbox.pipe("git", &format!("-c user.name=t -c user.email=t@t -c commit.gpgsign=false {arguments}"), "");
    assert_eq!(ran.code, 0, "{ran:?}");
}

fn committed(files: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::with(files);
    ["init -q", "add .", "commit -qm first"].into_iter().for_each(|arguments| git(&sandbox, arguments));
    sandbox
}

#[test]
fn a_baseline_follows_its_findings_and_hides_no_new_one() {
    let sandbox = Sandbox::with(&[("a.sysm", MOVABLE), ("b.sysm", USE_AFTER_MOVE)]);
    assert_eq!(sandbox.sysm("infer --write-baseline old.json .").stderr, "Recorded 2 findings in old.json.\n");
    assert_eq!(sandbox.sysm("infer --check --baseline old.json .").code, 0);

    sandbox
        .write("a.sysm", format!("\u{feff}// new\r\n\r\n{}", MOVABLE.replace('\n', "\r\n").replace(" = x", "\t=\tx")));
    std::fs::rename(sandbox.path("b.sysm"), sandbox.path("c.sysm")).unwrap();
    assert_eq!(places(&sandbox, "infer --baseline old.json"), [""; 0]);

    sandbox.write("a.sysm", format!("x = [2]\ny = x\nz = len(y)\n{MOVABLE}"));
    assert_eq!(places(&sandbox, "infer --baseline old.json"), ["a.sysm:2:5"]);
    assert_eq!(sandbox.sysm("infer --write --baseline old.json .").code, 0);
    assert_eq!(sandbox.read("a.sysm"), format!("x = [2]\ny = move x\nz = len(y)\n{MOVABLE}"));
}

#[test]
fn a_baseline_of_the_first_format_is_read() {
    let baseline = include_str!("baseline-version-1.json");
    let sandbox = Sandbox::with(&[("a.sysm", MOVABLE), ("b.sysm", USE_AFTER_MOVE), ("old.json", baseline)]);
    assert_eq!(places(&sandbox, "infer").len(), 2);
    sandbox.write("sysm.toml", "baseline = \"old.json\"");
    assert_eq!(places(&sandbox, "infer"), [""; 0]);
}

#[test]
fn a_baseline_that_is_none_is_refused() {
    for text in ["", "[]", "{}", "{\"version\":2,\"findings\":[]}"] {
        let ran = Sandbox::with(&[("a.sysm", MOVABLE), ("old.json", text)]).sysm("check --baseline old.json .");
        assert!(ran.code == 2 && ran.stderr.contains("old.json: "), "{ran:?}");
    }
}

#[test]
fn since_leaves_the_findings_on_changed_lines() {
    let sandbox = committed(&[("a.sysm", MOVABLE), ("moved.sysm", USE_AFTER_MOVE)]);
    assert_eq!(places(&sandbox, "infer --since HEAD"), [""; 0]);
    git(&sandbox, "mv moved.sysm renamed.sysm");
    git(&sandbox, "commit -qm second");
    sandbox.write("a.sysm", format!("p = [1]\nq = p\nq?\n{MOVABLE}"));
    sandbox.write("untracked.sysm", MOVABLE);
    assert_eq!(places(&sandbox, "infer --since HEAD~"), ["a.sysm:2:5", "untracked.sysm:2:5"]);
    let ran = sandbox.sysm("check --since nowhere .");
    assert!(ran.code == 2 && ran.stderr.contains("`nowhere`"), "{ran:?}");
}

#[test]
fn a_new_move_answers_for_an_old_use() {
    let sandbox = committed(&[("a.sysm", &format!("{MOVABLE}x?\n"))]);
    sandbox.write("a.sysm", format!("{MOVED}x?\n"));
    assert_eq!(places(&sandbox, "check --since HEAD"), ["a.sysm:4:1"]);
}

#[test]
fn only_a_changed_line_gets_its_alias() {
    let lines = ["fn size(t) { return len(t) }", "b = [2, 3]", "c = b", "c?", "n = size(b)", "n?", "b?"];
    let text = |lines: &[&str]| lines.join("\n") + "\n";
    for (changed, edited) in [(2, "c = ref b"), (4, "n = size(ref b)")] {
        let (mut old, mut new) = (lines, lines);
        (old[changed], new[changed]) = ("// not written yet", edited);
        let sandbox = committed(&[("a.sysm", &text(&old))]);
        sandbox.write("a.sysm", text(&lines));
        assert_eq!(sandbox.sysm("infer --refs --write --since HEAD .").code, 0);
        assert_eq!(sandbox.read("a.sysm"), text(&new));
    }
}

#[test]
fn a_removed_refill_answers_for_an_old_use() {
    let sandbox = committed(&[("a.sysm", "x = [1]\ny = move x\nx = [2]\nx?\n")]);
    sandbox.write("a.sysm", USE_AFTER_MOVE);
    assert_eq!(places(&sandbox, "check --since HEAD"), ["a.sysm:3:1"]);
}

#[test]
fn the_same_use_after_another_move_is_new() {
    let sandbox = Sandbox::with(&[("a.sysm", USE_AFTER_MOVE)]);
    assert_eq!(sandbox.sysm("check --write-baseline old.json .").code, 0);
    sandbox.write("a.sysm", USE_AFTER_MOVE.replace('y', "z"));
    assert_eq!(places(&sandbox, "check --baseline old.json"), ["a.sysm:3:1"]);
}

#[test]
fn writing_a_baseline_loses_nothing() {
    let sandbox = Sandbox::with(&[("a.sysm", USE_AFTER_MOVE)]);
    assert_eq!(sandbox.sysm("check --write-baseline a.sysm .").code, 2);
    assert_eq!(sandbox.read("a.sysm"), USE_AFTER_MOVE);
    sandbox.write("b.sysm", "key = \"findings\"\n");
    assert_eq!(sandbox.sysm("check --write-baseline b.sysm .").code, 2);
    sandbox.sysm("check --write-baseline old.json .");
    let recorded = sandbox.read("old.json");
    sandbox.write("a.sysm", "x = [");
    assert_eq!(sandbox.sysm("check --write-baseline old.json .").code, 2);
    assert_eq!(sandbox.read("old.json"), recorded);
}

#[test]
fn a_baseline_keeps_the_entries_that_a_run_does_not_cover() {
    let sandbox = Sandbox::with(&[("one/a.sysm", MOVABLE), ("two/b.sysm", MOVABLE), ("two/c.sysm", USE_AFTER_MOVE)]);
    let record = |arguments: &str| sandbox.sysm(&format!("{arguments} --write-baseline old.json")).stderr;
    record("infer .");
    let whole = sandbox.read("old.json");
    for arguments in ["infer one", "infer two/b.sysm", "check .", "infer . --exclude two"] {
        assert!(record(arguments).contains("; kept "), "{arguments}");
        assert_eq!(sandbox.read("old.json"), whole, "{arguments}");
    }
    sandbox.write("old.json", format!("<<<<<<< ours\n{whole}=======\n{whole}>>>>>>> theirs\n"));
    sandbox.write("one/a.sysm", MOVED);
    std::fs::remove_file(sandbox.path("two/b.sysm")).unwrap();
    assert!(record("infer one").ends_with("kept 2 that this run doesn't cover; removed 1 that it no longer finds.\n"));
    assert_eq!(record("infer ."), "Recorded 1 finding in old.json; removed 1 that it no longer finds.\n");
}

#[test]
fn a_baseline_keeps_a_hint_that_other_options_find_until_its_line_changes() {
    let text = "#include <string>\nbool is_long(std::string text);\nbool is_long(std::string text) { return text.size() > 9; }\n";
    let sandbox = Sandbox::with(&[("a.cpp", text)]);
    let record = |option: &str| sandbox.sysm(&format!("infer a.cpp {option} --write-baseline old.json")).stderr;
    record("--signatures");
    let whole = sandbox.read("old.json");
    record("--refs");
    assert!(whole.contains("needless-copy") && sandbox.read("old.json") == whole, "{whole}");
    sandbox.write("a.cpp", "");
    record("--refs");
    assert!(!sandbox.read("old.json").contains("needless-copy"));
}

#[test]
fn since_runs_no_program_that_a_repository_names() {
    let sandbox = committed(&[("a.sysm", MOVABLE), (".gitattributes", "* filter=own\n")]);
    let command = format!("touch {}", sandbox.path("ran").display());
    let settings = format!("[core]\nfsmonitor = {command}\n[filter \"own\"]\nclean = {command}\n");
    sandbox.write(".git/config", sandbox.read(".git/config") + &settings);
    sandbox.write("a.sysm", MOVABLE.replace('y', "z"));
    assert_eq!(places(&sandbox, "infer --since HEAD"), ["a.sysm:2:5"]);
    assert!(!sandbox.path("ran").exists());
    git(&sandbox, "diff");
    assert!(sandbox.path("ran").exists(), "git by itself runs it");
}
