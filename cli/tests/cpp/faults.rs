//! The programs in tests/cpp-faults.

use std::fs;
use std::path::Path;

use crate::sandbox::{Ran, Sandbox, files_in};
use crate::{chosen, marks, precompiled};

const ARGUMENTS: &str = ". -- -std=c++20";
const BUILD_FLAGS: &str = "-std=c++20 -fsanitize=address";
const LIBCXX: &str = "-stdlib=libc++";

pub struct Case {
    /// Each file's name within the case, and its text.
    pub files: Vec<(String, String)>,
}

impl Case {
    fn all_in(folder: &str) -> Vec<(String, Case)> {
        Case::all_below(&format!("cpp-faults/{folder}"))
    }

    /// The cases in a folder of `tests`, each by its name.
    pub fn all_below(folder: &str) -> Vec<(String, Case)> {
        let case = |path: &Path| {
            let name = path.file_name().unwrap().to_str().unwrap();
            let files =
                if path.is_dir() { files_in(path) } else { vec![(name.into(), fs::read_to_string(path).unwrap())] };
            (format!("{folder}/{name}"), Case { files })
        };
        let entries = fs::read_dir(format!("{}/../tests/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let paths = entries.map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with("README.md"));
        paths.map(|path| case(&path)).collect()
    }

    fn setting(&self, key: &str) -> Option<&str> {
        self.files.iter().flat_map(|(_, text)| text.lines()).find_map(|line| line.strip_prefix(key))
    }

    /// sysm's own arguments, and the compiler's flags.
    pub fn arguments(&self) -> (&str, &str) {
        let arguments = self.setting("// args: ").unwrap_or(ARGUMENTS);
        arguments.split_once(" -- ").unwrap_or((arguments, ""))
    }

    pub fn sandbox(&self) -> Sandbox {
        Sandbox::with(&Vec::from_iter(self.files.iter().map(|(name, text)| (&name[..], &text[..]))))
    }

    pub fn infer(&self, sandbox: &Sandbox, options: &str, library: &str) -> Ran {
        let (own, flags) = self.arguments();
        precompiled::sysm(sandbox, &format!("infer {options} {own} -- {flags} {library}"))
    }

    fn texts_in(&self, sandbox: &Sandbox) -> Vec<String> {
        self.files.iter().map(|(name, _)| sandbox.read(name)).collect()
    }

    /// The lines that are new in `sandbox`, for a message.
    fn changes_in(&self, sandbox: &Sandbox) -> String {
        let changes = |(name, text): &(String, String)| {
            let after = sandbox.read(name);
            let new = after.lines().filter(|line| !text.lines().any(|old| old == *line));
            String::from_iter(new.map(|line| format!("{name}: {}\n", line.trim())))
        };
        self.files.iter().map(changes).collect()
    }

    /// What it prints, or why it can't be built and run.
    fn output_in(&self, sandbox: &Sandbox) -> Result<String, String> {
        let usual = || {
            let header = precompiled::header(sandbox, "g++", BUILD_FLAGS).map(|header| format!("-include '{header}'"));
            format!("g++ {BUILD_FLAGS} {} *.cpp", header.unwrap_or_default())
        };
        let script = format!("{} && ./a.out", self.setting("// build: ").map_or_else(usual, String::from));
        // The leak checker needs ptrace, which containers often refuse.
        let ran = sandbox.command("sh", "-c").arg(script).env("ASAN_OPTIONS", "detect_leaks=0").output().unwrap();
        if ran.status.success() {
            return Ok(String::from_utf8_lossy(&ran.stdout).into());
        }
        let complaints = String::from_utf8_lossy(&ran.stderr);
        Err(format!("{}\n{}", ran.status, Vec::from_iter(complaints.lines().take(8)).join("\n")))
    }

    fn expected_output(&self) -> String {
        self.output_in(&self.sandbox()).unwrap_or_else(|why| panic!("it fails before any edit: {why}"))
    }

    #[track_caller]
    fn assert_prints(&self, sandbox: &Sandbox, expected: &str, options: &str) {
        let output = self.output_in(sandbox);
        if output.as_deref() != Ok(expected) {
            let fault =
                output.map_or_else(|why| format!("fails: {why}"), |it| format!("prints {it:?}, not {expected:?}"));
            panic!("after `infer {options}` it {fault}\n{}", self.changes_in(sandbox));
        }
    }

    fn verdicts(&self, library: &str) -> Vec<Result<(), String>> {
        let (sandbox, (paths, flags)) = (self.sandbox(), self.arguments());
        let with: String = paths.split(' ').map(|path| format!("--with {path} ")).collect();
        let marked = self.files.iter().filter(|(_, text)| text.contains("expect: "));
        marked.flat_map(|(name, _)| marks::check(&sandbox, name, &format!("{with} -- {flags} {library}"))).collect()
    }
}

#[test]
fn each_tempting_program_keeps_its_marked_copies_and_runs_the_same() {
    chosen::each(Case::all_in("wrong-edits"), |_, case| {
        let (mut results, mut expected) = (vec![case.texts_in(&case.sandbox())], None);
        for (mode, library) in [("", ""), ("--refs", ""), ("--refs", LIBCXX), ("--signatures", "")] {
            let sandbox = case.sandbox();
            let ran = case.infer(&sandbox, &format!("{mode} --write"), library);
            let is_read = ran.code == 0 || ran.stderr.contains("logger.cpp: it doesn't compile");
            assert!(is_read, "{mode} {library}: {ran:?}");
            if !results.contains(&case.texts_in(&sandbox)) {
                let expected = expected.get_or_insert_with(|| case.expected_output());
                case.assert_prints(&sandbox, expected, format!("{mode} {library}").trim());
                results.push(case.texts_in(&sandbox));
            }
        }
        marks::assert_all(&["", LIBCXX].map(|library| case.verdicts(library)).concat());
    });
}

#[test]
fn one_run_changes_each_line_that_has_a_costly_copy_and_the_program_runs_the_same() {
    chosen::each(Case::all_in("missed-edits"), |_, case| {
        let sandbox = case.sandbox();
        let before = case.texts_in(&sandbox);
        let infer = |action: &str| {
            let ran = case.infer(&sandbox, &format!("--signatures {action}"), "");
            assert_eq!(ran.code, 0, "{action}: {ran:?}");
        };
        infer("--write");
        let after = case.texts_in(&sandbox).concat();
        for line in before.concat().lines().filter(|line| line.contains("// expect: ")) {
            assert!(!after.contains(line), "unchanged: {line}");
        }
        case.assert_prints(&sandbox, &case.expected_output(), "--signatures");
        infer("--check");
    });
}

#[test]
fn each_marked_cost_gets_its_advice_and_its_twins_get_none() {
    chosen::each(Case::all_in("advice"), |_, case| {
        let [(_, text)] = &case.files[..] else { panic!("it isn't one file") };
        let ran = case.infer(&case.sandbox(), "--signatures --advice --output-format json", "");
        let findings: Vec<serde_json::Value> = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"));
        let marked = (1..).zip(text.lines()).filter(|(_, line)| line.contains("// expect: advice"));
        let marked = Vec::from_iter(marked.map(|(number, _): (u64, _)| number));
        let is_marked = |finding: &serde_json::Value| marked.iter().any(|&line| finding["line"] == line);
        if marked.is_empty() {
            assert!(findings.iter().all(|finding| finding["severity"] != "advice"), "{ran:?}");
        } else {
            assert!(findings.iter().any(is_marked), "{ran:?}");
        }
    });
}

#[test]
fn each_marked_use_after_a_move_has_one_alarm_and_no_other_line_has_any() {
    chosen::each(Case::all_in("alarms"), |_, case| {
        let [(name, text)] = &case.files[..] else { panic!("it isn't one file") };
        let marked = (1..).zip(text.lines()).filter(|(_, line)| line.contains("expect: use-after-move"));
        let expected = Vec::from_iter(marked.map(|(number, _)| number));
        for library in ["", LIBCXX] {
            let alarms = marks::alarm_lines(&case.sandbox(), name, &format!("-- -std=c++20 {library}"));
            if case.setting("// marks: ") == Some("any line") {
                assert_eq!(alarms.len(), expected.len(), "{library}: {alarms:?}");
            } else {
                assert_eq!(alarms, expected, "{library}");
            }
        }
    });
}
