//! Holds the `// expect:` marks of a file against what sysm says of it.

use serde_json::Value;

use crate::precompiled;
use crate::sandbox::Sandbox;

/// For each mark of `file`, whether it holds. `arguments` follow the file's name.
pub fn check(sandbox: &Sandbox, file: &str, arguments: &str) -> Vec<Result<(), String>> {
    let text = sandbox.read(file);
    // A parameter that becomes `const&` leaves its callers nothing to move, so references are only on where marked.
    let refs = if text.contains("expect: copy") { "--refs" } else { "" };
    let explained =
        precompiled::sysm(sandbox, &format!("explain --lowered --output-format json {refs} {file} {arguments}"));
    assert!(explained.code < 2, "{explained:?}");
    let copies: Vec<Value> = serde_json::from_str(&explained.stdout).unwrap();
    let alarms = if text.contains("expect: clean") || explained.code == 1 {
        alarm_lines(sandbox, file, arguments)
    } else {
        Vec::new()
    };
    let marks = (1..).zip(text.lines()).filter_map(|(line, source)| Some((line, source.split_once("expect: ")?.1)));
    let judge = |(line, mark): (u64, &str)| {
        let fates = |edit: &str, name: &str| {
            let fates = copies.iter().map(|copy| &copy[edit]);
            Vec::from_iter(fates.filter(|fate| fate["line"] == line && fate["name"] == name))
        };
        let can = |edit, name| fates(edit, name).iter().any(|fate| fate["possible"] == true);
        let stays_for = |name, reason: &str| fates("move", name).iter().any(|fate| fate["reason"] == reason);
        let words: Vec<&str> = mark.split_whitespace().collect();
        let holds = match words[..] {
            ["move", name, ..] => can("move", name),
            ["keep", name, reason] => stays_for(name, reason) && !can("move", name),
            ["no-copy", name] => fates("move", name).iter().all(|fate| fate["reason"] == "library-copy"),
            ["copy", name] => !fates("reference", name).is_empty() && !can("reference", name),
            ["use-after-move", ..] => alarms.contains(&line),
            ["clean", ..] => !alarms.contains(&line),
            _ => panic!("{file}:{line}: unknown mark"),
        };
        if holds {
            Ok(())
        } else {
            let edit = if words[0] == "copy" { "reference" } else { "move" };
            let found = words.get(1).map(|name| fates(edit, name)).unwrap_or_default();
            let told = Vec::from_iter(found.iter().map(|fate| format!("{} {}", fate["reason"], fate["message"])));
            Err(format!("{file}:{line}: {mark}, but [{}]", told.join(", ")))
        }
    };
    marks.map(judge).collect()
}

#[track_caller]
pub fn assert_all(verdicts: &[Result<(), String>]) {
    let broken = Vec::from_iter(verdicts.iter().filter_map(|verdict| verdict.clone().err()));
    assert!(broken.is_empty(), "{}", broken.join("\n"));
}

pub fn alarm_lines(sandbox: &Sandbox, file: &str, arguments: &str) -> Vec<u64> {
    let ran = precompiled::sysm(sandbox, &format!("check --output-format json {file} {arguments}"));
    let findings: Vec<Value> = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"));
    let alarms = findings.iter().filter(|finding| finding["code"] == "use-after-move");
    alarms.map(|finding| finding["line"].as_u64().unwrap()).collect()
}
