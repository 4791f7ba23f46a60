//! The programs in tests/cpp-faults/wrong-edits, each of which tempts an edit that would break it.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::marks;
use crate::sandbox::Sandbox;

const ARGUMENTS: &str = ". -- -std=c++20";
const BUILD: &str = "g++ -std=c++20 -fsanitize=address *.cpp";

/// Each file of the case at `path` with its text, by its name within the case.
fn files(path: &Path, name: PathBuf) -> Vec<(String, String)> {
    if path.is_file() {
        let name = if name.as_os_str().is_empty() { path.file_name().unwrap().into() } else { name };
        return vec![(name.to_str().unwrap().into(), fs::read_to_string(path).unwrap())];
    }
    let entries = fs::read_dir(path).unwrap().map(Result::unwrap);
    entries.flat_map(|entry| files(&entry.path(), name.join(entry.file_name()))).collect()
}

fn output(sandbox: &Sandbox, build: &str) -> String {
    let mut shell = sandbox.command("sh", "-c");
    // The leak checker needs ptrace, which containers often refuse.
    let ran = shell.arg(format!("{build} && ./a.out")).env("ASAN_OPTIONS", "detect_leaks=0").output().unwrap();
    assert!(ran.status.success(), "{build}: {}", String::from_utf8_lossy(&ran.stderr));
    String::from_utf8(ran.stdout).unwrap()
}

fn broken_marks(case: &Path) -> Vec<String> {
    let files = files(case, PathBuf::new());
    let setting = |key: &str| files.iter().flat_map(|(_, text)| text.lines()).find_map(|line| line.strip_prefix(key));
    let (arguments, build) = (setting("// args: ").unwrap_or(ARGUMENTS), setting("// build: ").unwrap_or(BUILD));
    let originals = Vec::from_iter(files.iter().map(|(name, text)| (&name[..], &text[..])));
    let ((paths, flags), mut broken) = (arguments.split_once(" -- ").unwrap(), Vec::new());
    let with: String = paths.split(' ').map(|path| format!("--with {path} ")).collect();
    let (mut results, mut expected) = (Vec::new(), None);
    for library in ["", "-stdlib=libc++"] {
        let sandbox = Sandbox::with(&originals);
        for (name, _) in files.iter().filter(|(_, text)| text.contains("expect: ")) {
            broken.extend(
                marks::check(&sandbox, name, &format!("{with} -- {flags} {library}"))
                    .into_iter()
                    .filter_map(Result::err),
            );
        }
        let ran = sandbox.sysm(&format!("infer --refs --write {arguments} {library}"));
        assert!(ran.code == 0 || ran.stderr.contains("logger.cpp: it doesn't compile"), "{}: {ran:?}", case.display());
        let result = Vec::from_iter(files.iter().map(|(name, _)| sandbox.read(name)));
        if !result.iter().eq(files.iter().map(|(_, text)| text)) && !results.contains(&result) {
            let expected = expected.get_or_insert_with(|| output(&Sandbox::with(&originals), build));
            assert_eq!(&output(&sandbox, build), expected, "{}", case.display());
            results.push(result);
        }
    }
    broken
}

#[test]
fn each_program_keeps_its_marked_copies_and_runs_the_same() {
    let folder = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/cpp-faults/wrong-edits")).unwrap();
    let cases: Vec<PathBuf> = folder.map(|entry| entry.unwrap().path()).collect();
    assert!(cases.len() > 20);
    assert_eq!(cases.par_iter().flat_map(|case| broken_marks(case)).collect::<Vec<_>>(), [""; 0]);
}
