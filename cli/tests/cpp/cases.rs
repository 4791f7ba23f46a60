//! The marks in tests/cpp-cases and tests/cpp-refs.

use std::collections::BTreeMap;
use std::fs;

use rayon::prelude::*;
use serde_json::Value;

use crate::compiler;
use crate::sandbox::Sandbox;

fn cases(folder: &str) -> BTreeMap<String, String> {
    let folder = fs::read_dir(format!("{}/../tests/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|e| e == "cpp"));
    paths.map(|path| (path.file_name().unwrap().to_str().unwrap().into(), fs::read_to_string(path).unwrap())).collect()
}

/// The findings of `infer` on `file`, each as its line, its code and the text from there on.
fn findings<'a>(sandbox: &Sandbox, file: &str, text: &'a str) -> Vec<(usize, String, &'a str)> {
    let ran = sandbox.sysm(&format!("infer --output-format json {file}"));
    assert!(ran.code < 2, "{ran:?}");
    let findings: Vec<Value> = serde_json::from_str(&ran.stdout).unwrap();
    let located = findings.iter().map(|finding| {
        let [line, column] = ["line", "column"].map(|key| finding[key].as_u64().unwrap() as usize);
        let source = text.lines().nth(line - 1).unwrap();
        let (start, _) = source.char_indices().nth(column - 1).unwrap();
        (line, finding["code"].as_str().unwrap().into(), &source[start..])
    });
    located.collect()
}

fn starts_with_name(text: &str, name: &str) -> bool {
    text.strip_prefix(name).is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
}

#[test]
fn every_mark_holds() {
    let check = |(file, text): (String, String)| {
        let found = findings(&Sandbox::with(&[(&file, &text)]), &file, &text);
        let marks = (1..).zip(text.lines()).filter_map(|(line, source)| Some((line, source.split_once("expect: ")?.1)));
        let verdicts = marks.map(|(line, mark)| {
            let here = |code: &'static str| found.iter().filter(move |found| found.0 == line && found.1 == code);
            let is_moved = |name| here("last-copy").any(|found| starts_with_name(found.2, name));
            let holds = match mark.split_whitespace().collect::<Vec<_>>()[..] {
                ["move", name, ..] => is_moved(name),
                ["keep", name, ..] => !is_moved(name),
                ["use-after-move", ..] => here("use-after-move").count() > 0,
                ["clean", ..] => here("use-after-move").count() == 0,
                _ => panic!("{file}:{line}: unknown mark"),
            };
            (holds, format!("{file}:{line}: {mark}"))
        });
        let verdicts: Vec<_> = verdicts.collect();
        assert!(!verdicts.is_empty(), "{file} has no marks");
        verdicts
    };
    let verdicts: Vec<_> = cases("cpp-cases").into_par_iter().flat_map(check).collect();
    assert!(verdicts.len() > 250, "only {} marks", verdicts.len());
    let broken: Vec<_> = verdicts.iter().filter(|(holds, _)| !holds).map(|(_, mark)| mark).collect();
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn rewritten_cases_print_the_same_and_need_no_second_run() {
    cases("cpp-cases").into_par_iter().filter(|(_, text)| !text.contains("expect: use-after-move")).for_each(
        |(file, text)| {
            let sandbox = Sandbox::with(&[(&file, &text), ("before.cpp", &text)]);
            let write = || {
                let ran = sandbox.sysm(&format!("infer --write {file}"));
                assert_eq!(ran.code, 0, "{ran:?}");
                sandbox.read(&file)
            };
            let rewritten = write();
            if rewritten == text {
                assert!(!text.contains("expect: move"), "{file} wasn't rewritten");
                return;
            }
            assert_eq!(write(), rewritten, "{file}");
            let [before, after] = ["before.cpp", &file].map(|file| compiler::run(&sandbox, file, "").stdout);
            assert_eq!(before, after, "{file}");
        },
    );
}

#[test]
fn read_only_copies_become_references_and_no_others() {
    cases("cpp-refs").into_par_iter().for_each(|(_, text)| check_references(&text));
}

fn check_references(text: &str) {
    let sandbox = Sandbox::with(&[("before.cpp", text), ("after.cpp", text)]);
    let ran = sandbox.sysm("infer --refs --write after.cpp");
    assert_eq!(ran.code, 0, "{ran:?}");
    let rewritten = sandbox.read("after.cpp");
    let marks: Vec<_> = rewritten.lines().filter_map(|line| line.split_once("// expect: ")).collect();
    assert!(!marks.is_empty());
    for (code, mark) in marks {
        let (kind, name) = mark.split_once(' ').unwrap();
        let is_reference = code.match_indices("& ").any(|(at, _)| starts_with_name(&code[at + 2..], name));
        assert_eq!(is_reference, kind == "alias", "{code}");
    }
    let [before, after] = ["before.cpp", "after.cpp"].map(|file| compiler::run(&sandbox, file, "").stdout);
    assert_eq!(before, after);
}
