//! The output formats that programs read.

use serde_json::{Value, json};

use crate::sandbox::{MOVABLE, MOVED, Sandbox, USE_AFTER_MOVE};

fn document(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.sysm(arguments).stdout).unwrap()
}

#[test]
fn concise_counts_columns_in_characters() {
    let sandbox = Sandbox::with(&[("a.sysm", "\u{feff}é = [1]; y = move é; é?\n")]);
    let printed = sandbox.sysm("check --output-format concise a.sysm").stdout;
    assert!(printed.starts_with("a.sysm:1:22: error[use-after-move]: `é` "), "{printed}");
    assert_eq!(printed.lines().count(), 1);
}

#[test]
fn json_is_one_array_whose_fixes_make_the_change() {
    let sandbox = Sandbox::with(&[("a.sysm", MOVABLE), ("b.sysm", MOVED), ("c.sysm", USE_AFTER_MOVE)]);
    assert_eq!(document(&sandbox, "infer --output-format json b.sysm missing.sysm"), json!([]));

    let findings = document(&sandbox, "infer --output-format json .");
    let [hint, error] = &findings.as_array().unwrap()[..] else { panic!("{findings}") };
    assert_eq!(json!([hint["file"], hint["code"], hint["line"], hint["column"]]), json!(["a.sysm", "last-copy", 2, 5]));
    assert_eq!(json!([error["file"], error["severity"], error["related"][0]["line"]]), json!(["c.sysm", "error", 2]));

    let mut text = MOVABLE.to_owned();
    let edit = &hint["fix"][0];
    let offset = |member: &str| edit[member].as_u64().unwrap() as usize;
    text.replace_range(offset("start_byte")..offset("end_byte"), edit["text"].as_str().unwrap());
    assert_eq!(text, MOVED);
}

#[test]
fn thousands_of_findings_are_one_document_in_order() {
    let sandbox = Sandbox::with(&[("a.sysm", MOVABLE), ("b.sysm", &MOVABLE.repeat(9000)), ("c.sysm", MOVABLE)]);
    let findings = document(&sandbox, "infer --output-format json .");
    let lines: Vec<_> = findings.as_array().unwrap().iter().map(|finding| finding["line"].as_u64().unwrap()).collect();
    assert_eq!(lines, [2].into_iter().chain((0..9000).map(|index| 2 + 3 * index)).chain([2]).collect::<Vec<_>>());
}

#[test]
fn sarif_has_rules_locations_fixes_and_failures() {
    let sandbox = Sandbox::with(&[("a #é.sysm", MOVABLE), ("b.sysm", USE_AFTER_MOVE)]);
    let log = document(&sandbox, "infer --output-format sarif . missing.sysm");
    let run = &log["runs"][0];
    assert_eq!(json!([log["version"], run["columnKind"]]), json!(["2.1.0", "unicodeCodePoints"]));
    let [hint, error] = &run["results"].as_array().unwrap()[..] else { panic!("{log}") };
    for (result, code, level) in [(hint, "last-copy", "note"), (error, "use-after-move", "error")] {
        let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
        assert_eq!(json!([result["ruleId"], rule["id"], result["level"]]), json!([code, code, level]));
    }
    let location = json!({
        "artifactLocation": {"uri": "a%20%23%C3%A9.sysm"},
        "region": {"startLine": 2, "startColumn": 5, "endLine": 2, "endColumn": 6},
    });
    assert_eq!(hint["locations"][0]["physicalLocation"], location);
    let replacement = &hint["fixes"][0]["artifactChanges"][0]["replacements"][0];
    assert!(replacement["insertedContent"]["text"].as_str().unwrap().starts_with("move"));
    assert_eq!(error["relatedLocations"][0]["physicalLocation"]["region"]["startLine"], 2);
    assert_eq!(run["invocations"][0]["executionSuccessful"], false);
}

#[cfg(unix)]
#[test]
fn a_file_name_stays_inside_its_github_annotation() {
    let sandbox = Sandbox::with(&[("a,b::c%\n.sysm", USE_AFTER_MOVE)]);
    let printed = sandbox.sysm("check --output-format github .").stdout;
    let start =
        "::error file=a%2Cb%3A%3Ac%25%0A.sysm,line=3,endLine=3,col=1,endColumn=2,title=sysm (use-after-move)::`x`";
    assert!(printed.starts_with(start), "{printed}");
    assert_eq!(printed.lines().count(), 1);
}
