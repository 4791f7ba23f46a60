//! The marks in tests/cpp-cases and tests/cpp-refs.

use std::collections::BTreeMap;
use std::fs;

use rayon::prelude::*;

use crate::sandbox::Sandbox;
use crate::{compiler, marks};

fn cases(folder: &str) -> BTreeMap<String, String> {
    let folder = fs::read_dir(format!("{}/../tests/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|e| e == "cpp"));
    paths.map(|path| (path.file_name().unwrap().to_str().unwrap().into(), fs::read_to_string(path).unwrap())).collect()
}

fn broken_marks(flags: &str) -> Vec<String> {
    let check = |(file, text): (String, String)| {
        let verdicts = marks::check(&Sandbox::with(&[(&file, &text)]), &file, &format!("-- {flags}"));
        assert!(!verdicts.is_empty(), "{file} has no marks");
        verdicts
    };
    let verdicts: Vec<_> = cases("cpp-cases").into_par_iter().flat_map(check).collect();
    assert!(verdicts.len() > 250, "only {} marks", verdicts.len());
    verdicts.into_iter().filter_map(Result::err).collect()
}

#[test]
fn every_mark_holds_with_libstdcxx() {
    assert_eq!(broken_marks("-stdlib=libstdc++"), [""; 0]);
}

#[test]
fn every_mark_holds_with_libcxx() {
    assert_eq!(broken_marks("-stdlib=libc++"), [""; 0]);
}

#[test]
fn a_mark_with_no_site_or_another_reason_fails() {
    let text = "#include <string>
void sink(std::string), look(const std::string&);
void f(std::string s) {
    look(s);  // expect: keep s used-again
    sink(s);  // expect: keep s escapes
    sink(s);  // expect: keep s used-again
    sink(s);  // expect: no-copy s
}
";
    let verdicts = marks::check(&Sandbox::with(&[("a.cpp", text)]), "a.cpp", "");
    assert_eq!(verdicts.iter().map(Result::is_ok).collect::<Vec<_>>(), [false, false, true, false]);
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
    cases("cpp-refs").into_par_iter().for_each(|(_, text)| {
        check_references(&text, "-stdlib=libstdc++");
        check_references(&text, "-stdlib=libc++");
    });
}

fn starts_with_name(text: &str, name: &str) -> bool {
    text.strip_prefix(name).is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
}

fn check_references(text: &str, library: &str) {
    let sandbox = Sandbox::with(&[("before.cpp", text), ("after.cpp", text)]);
    let ran = sandbox.sysm(&format!("infer --refs --write after.cpp -- {library}"));
    assert_eq!(ran.code, 0, "{ran:?}");
    let rewritten = sandbox.read("after.cpp");
    let marks: Vec<_> = rewritten.lines().filter_map(|line| line.split_once("// expect: ")).collect();
    assert!(!marks.is_empty());
    for (code, mark) in marks {
        let (kind, name) = mark.split_once(' ').unwrap();
        let is_reference = code.match_indices("& ").any(|(at, _)| starts_with_name(&code[at + 2..], name));
        assert_eq!(is_reference, kind == "alias", "{library}: {code}");
    }
    let [before, after] = ["before.cpp", "after.cpp"].map(|file| compiler::run(&sandbox, file, "").stdout);
    assert_eq!(before, after);
}
