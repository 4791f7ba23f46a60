//! Command lines that worked with the first release still do. tests/first-release/README.md explains the files.

use std::path::Path;
use std::{env, fs};

use serde_json::{Map, Value, json};

use crate::sandbox::{MOVABLE, Sandbox};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/first-release");

/// The members that hold sentences, in sysm's JSON and in SARIF. An edit's own `text` is promised.
const SENTENCES: [&str; 5] = ["message", "label", "help", "shortDescription", "description"];

fn replay(program: &str, line: &str) -> Value {
    let (promised, arguments) = line.split_once(' ').unwrap();
    let files = Path::new(FOLDER).join("files").read_dir().unwrap().map(|entry| entry.unwrap());
    let files =
        Vec::from_iter(files.map(|it| (it.file_name().into_string().unwrap(), fs::read_to_string(it.path()).unwrap())));
    let sandbox = Sandbox::with(&Vec::from_iter(files.iter().map(|(name, text)| (&**name, &**text))));
    let ran = sandbox.pipe(program, arguments, if arguments.starts_with("lsp") { "" } else { MOVABLE });
    let output = match promised {
        "status" => Value::Null,
        "text" if arguments == "--version" => json!(ran.stdout.split(' ').next()),
        "text" => json!(ran.stdout),
        "heads" if arguments.starts_with("verify") => json!(ran.stdout.split([':', '\n', ' ']).next()),
        "heads" => json!(Vec::from_iter(ran.stdout.lines().map(head))),
        "stats" => serde_json::from_str(ran.stderr.lines().last().unwrap()).unwrap(),
        _ => serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{line}: {ran:?}")),
    };
    let rewritten = files.iter().filter(|(name, text)| sandbox.read(name) != *text);
    let rewritten = Map::from_iter(rewritten.map(|(name, _)| (name.clone(), json!(sandbox.read(name)))));
    json!({"status": ran.code, "output": output, "rewritten": rewritten})
}

/// A concise finding or a GitHub annotation, without its message.
fn head(line: &str) -> &str {
    line.split_once("]: ").or_else(|| line.rsplit_once("::")).map_or(line, |(head, _)| head)
}

/// Whether `new` has all that `old` does. An object may have gained members, and SARIF's list may have gained rules.
fn has_all_of(new: &Value, old: &Value, key: &str) -> bool {
    match (new, old) {
        _ if SENTENCES.contains(&key) => old.is_null() || std::mem::discriminant(new) == std::mem::discriminant(old),
        (Value::Object(new), Value::Object(old)) => {
            old.iter().all(|(key, old)| new.get(key).is_some_and(|new| has_all_of(new, old, key)))
        }
        (Value::Array(new), Value::Array(old)) if key == "rules" => {
            old.iter().all(|old| new.iter().any(|new| has_all_of(new, old, "")))
        }
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| has_all_of(new, old, ""))
        }
        _ => new == old || key == "version",
    }
}

#[test]
fn each_command_line_of_the_first_release_does_what_it_did() {
    let (commands, recording) = (Path::new(FOLDER).join("commands.txt"), Path::new(FOLDER).join("recorded.json"));
    let commands = fs::read_to_string(commands).unwrap();
    if let Ok(release) = env::var("SYSM_RECORD_WITH") {
        let entries =
            Vec::from_iter(commands.lines().map(|line| format!("{}: {}", json!(line), replay(&release, line))));
        fs::write(&recording, format!("{{\n{}\n}}\n", entries.join(",\n"))).unwrap();
    }
    let recorded: Value = serde_json::from_str(&fs::read_to_string(recording).unwrap()).unwrap();
    let broken = commands.lines().filter_map(|line| {
        let (new, old) = (replay("sysm", line), &recorded[line]);
        let is_kept = old.is_object() && new["rewritten"] == old["rewritten"] && has_all_of(&new, old, "");
        (!is_kept).then(|| format!("{line}\nwas: {old}\nnow: {new}\n"))
    });
    assert_eq!(String::from_iter(broken), "");
}
