//! The programs in tests/cpp-faults.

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

struct Case {
    path: PathBuf,
    files: Vec<(String, String)>,
}

impl Case {
    fn all_in(folder: &str) -> Vec<Case> {
        let entries = fs::read_dir(format!("{}/../tests/cpp-faults/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let paths = entries.map(|entry| entry.unwrap().path());
        let cases = Vec::from_iter(paths.map(|path| Case { files: files(&path, PathBuf::new()), path }));
        assert!(!cases.is_empty());
        cases
    }

    fn setting(&self, key: &str) -> Option<&str> {
        self.files.iter().flat_map(|(_, text)| text.lines()).find_map(|line| line.strip_prefix(key))
    }

    fn arguments(&self) -> &str {
        self.setting("// args: ").unwrap_or(ARGUMENTS)
    }

    fn sandbox(&self) -> Sandbox {
        Sandbox::with(&Vec::from_iter(self.files.iter().map(|(name, text)| (&name[..], &text[..]))))
    }

    fn texts_in(&self, sandbox: &Sandbox) -> Vec<String> {
        self.files.iter().map(|(name, _)| sandbox.read(name)).collect()
    }

    fn output_in(&self, sandbox: &Sandbox) -> String {
        let script = format!("{} && ./a.out", self.setting("// build: ").unwrap_or(BUILD));
        // The leak checker needs ptrace, which containers often refuse.
        let ran = sandbox.command("sh", "-c").arg(script).env("ASAN_OPTIONS", "detect_leaks=0").output().unwrap();
        assert!(ran.status.success(), "{}: {}", self.path.display(), String::from_utf8_lossy(&ran.stderr));
        String::from_utf8(ran.stdout).unwrap()
    }

    fn broken_marks(&self, library: &str) -> Vec<String> {
        let (sandbox, (paths, flags)) = (self.sandbox(), self.arguments().split_once(" -- ").unwrap());
        let with: String = paths.split(' ').map(|path| format!("--with {path} ")).collect();
        let marked = self.files.iter().filter(|(_, text)| text.contains("expect: "));
        let verdicts =
            marked.flat_map(|(name, _)| marks::check(&sandbox, name, &format!("{with} -- {flags} {library}")));
        verdicts.filter_map(Result::err).collect()
    }
}

#[test]
fn each_tempting_program_keeps_its_marked_copies_and_runs_the_same() {
    Case::all_in("wrong-edits").par_iter().for_each(|case| {
        assert_eq!(["", "-stdlib=libc++"].map(|library| case.broken_marks(library)).concat(), [""; 0]);
        let (mut results, mut expected) = (vec![case.texts_in(&case.sandbox())], None);
        for (mode, library) in [("--refs", ""), ("--refs", "-stdlib=libc++"), ("--signatures", "")] {
            let sandbox = case.sandbox();
            let ran = sandbox.sysm(&format!("infer {mode} --write {} {library}", case.arguments()));
            let is_read = ran.code == 0 || ran.stderr.contains("logger.cpp: it doesn't compile");
            assert!(is_read, "{} {mode}: {ran:?}", case.path.display());
            if !results.contains(&case.texts_in(&sandbox)) {
                let expected = expected.get_or_insert_with(|| case.output_in(&case.sandbox()));
                assert_eq!(&case.output_in(&sandbox), expected, "{} {mode}", case.path.display());
                results.push(case.texts_in(&sandbox));
            }
        }
    });
}

#[test]
fn one_run_changes_each_line_that_has_a_costly_copy_and_the_program_runs_the_same() {
    Case::all_in("missed-edits").par_iter().for_each(|case| {
        let sandbox = case.sandbox();
        let (before, expected) = (case.texts_in(&sandbox), case.output_in(&sandbox));
        let infer = |action: &str| {
            let ran = sandbox.sysm(&format!("infer --signatures {action} {}", case.arguments()));
            assert_eq!(ran.code, 0, "{} {action}: {ran:?}", case.path.display());
        };
        infer("--write");
        let after = case.texts_in(&sandbox).concat();
        for line in before.concat().lines().filter(|line| line.contains("// expect: ")) {
            assert!(!after.contains(line), "{}: unchanged: {line}", case.path.display());
        }
        assert_eq!(case.output_in(&sandbox), expected, "{}", case.path.display());
        infer("--check");
    });
}

#[test]
fn each_marked_use_after_a_move_has_one_alarm_and_no_other_line_has_any() {
    Case::all_in("alarms").par_iter().for_each(|case| {
        let [(name, text)] = &case.files[..] else { panic!("{} isn't one file", case.path.display()) };
        let marked = (1..).zip(text.lines()).filter(|(_, line)| line.contains("expect: use-after-move"));
        let expected = Vec::from_iter(marked.map(|(number, _)| number));
        for library in ["libstdc++", "libc++"] {
            let alarms = marks::alarm_lines(&case.sandbox(), name, &format!("-- -std=c++20 -stdlib={library}"));
            assert_eq!(alarms, expected, "{name} with {library}");
        }
    });
}
