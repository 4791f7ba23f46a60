//! Holds the `// expect:` marks of a file against what sysm says of it.

use serde_json::Value;

use crate::sandbox::Sandbox;

/// For each mark of `file`, whether it holds. `arguments` follow the file's name.
pub fn check(sandbox: &Sandbox, file: &str, arguments: &str) -> Vec<Result<(), String>> {
    let text = sandbox.read(file);
    // A parameter that becomes `const&` leaves its callers nothing to move, so references are only on where marked.
    let refs = if text.contains("expect: copy") { "--refs" } else { "" };
    let explained = sandbox.sysm(&format!("explain {refs} {file} {arguments}"));
    assert!(explained.code < 2, "{explained:?}");
    let alarms = if text.contains("expect: clean") || explained.code == 1 {
        alarm_lines(sandbox, file, arguments)
    } else {
        Vec::new()
    };
    let marks = (1..).zip(text.lines()).filter_map(|(line, source)| Some((line, source.split_once("expect: ")?.1)));
    let judge = |(line, mark): (u64, &str)| {
        let verdicts = |name: &str| {
            let (at, name) = (format!("  {line}:"), format!(": `{name}` ("));
            Vec::from_iter(
                explained.stdout.lines().filter(|verdict| verdict.starts_with(&at) && verdict.contains(&name)),
            )
        };
        let is_moved = |name| verdicts(name).iter().any(|verdict| verdict.ends_with("can be a move"));
        let stays_for = |name, reason| verdicts(name).iter().any(|verdict| verdict.ends_with(&format!("[{reason}]")));
        let words: Vec<&str> = mark.split_whitespace().collect();
        let holds = match words[..] {
            ["move", name, ..] => is_moved(name),
            ["keep", name, reason] => stays_for(name, reason) && !is_moved(name),
            ["no-copy", name] => verdicts(name).is_empty(),
            ["copy", name] => !verdicts(name).iter().any(|verdict| verdict.ends_with("can be `const&`")),
            ["use-after-move", ..] => alarms.contains(&line),
            ["clean", ..] => !alarms.contains(&line),
            _ => panic!("{file}:{line}: unknown mark"),
        };
        if holds {
            Ok(())
        } else {
            Err(format!("{file}:{line}: {mark}, but {:?}", words.get(1).map(|name| verdicts(name))))
        }
    };
    marks.map(judge).collect()
}

fn alarm_lines(sandbox: &Sandbox, file: &str, arguments: &str) -> Vec<u64> {
    let ran = sandbox.sysm(&format!("check --output-format json {file} {arguments}"));
    let findings: Vec<Value> = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"));
    let alarms = findings.iter().filter(|finding| finding["code"] == "use-after-move");
    alarms.map(|finding| finding["line"].as_u64().unwrap()).collect()
}
