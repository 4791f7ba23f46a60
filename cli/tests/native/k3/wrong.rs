//! Each program in `tests/k3/wrong` gets exactly the errors that it marks, with a comment such as `// type: a part of
//! the message` on the line of each.

use sysm_base::Code;

use super::project::{Project, Way};
use crate::built::{assert_says, finish};

/// The start of the line that must report it, and a part of the rest.
fn mark<'a>(file: &str, (line, number): (&'a str, u32)) -> Option<(String, String, &'a str)> {
    let (code, message) = line.split_once(" // ")?.1.split_once(": ")?;
    assert!(Code::ALL.iter().any(|known| known.name() == code), "{file}: {line}");
    Some((format!("{file}:{number}:"), format!(" error[{code}]: "), message))
}

#[test]
fn each_gets_the_errors_that_it_marks() {
    let project = Project::new();
    let files = project.paths.iter().filter_map(|path| path.strip_prefix("wrong/")).filter(|file| !file.contains('/'));
    let mut count = 0;
    for file in files {
        let path = format!("wrong/{file}");
        let (text, ran) =
            (project.sandbox.read(&path), finish(&mut project.sysm("check --output-format concise", &path)));
        let marks = Vec::from_iter(text.lines().zip(1..).filter_map(|line| mark(file, line)));
        let errors = Vec::from_iter(ran.stdout.lines().filter(|line| line.contains(" error[")));
        assert_eq!((ran.code, errors.len()), (2, marks.len()), "{}{}", ran.stdout, ran.stderr);
        for (error, (place, code, message)) in errors.iter().zip(&marks) {
            let is_marked = error.starts_with(place) && error.contains(code) && error.contains(message);
            assert!(is_marked, "expected {place}{code}{message}\n{}", ran.stdout);
        }
        count += marks.len();
    }
    assert!(count >= 60, "{count}");
}

#[test]
fn nothing_is_run_or_built_and_each_error_is_shown_in_its_own_file() {
    let project = Project::new();
    for action in ["run", "build --emit cpp"] {
        let ran = finish(&mut project.sysm(action, "wrong/in_includes.k3"));
        assert_says(&ran, 2, &["in_includes.k3:4:", "included/Mistyped.k3:2:26", "declare broken : int = )"]);
        assert_eq!(ran.stdout, "");
    }
}

#[test]
fn an_include_that_could_be_two_files_names_both() {
    let project = Project::new();
    project.sandbox.write("include/Other/Far.k3", "");
    project.sandbox.write("wrong/a.k3", "include \"Far.k3\"");
    let ran = finish(&mut project.sysm("run", "wrong/a.k3"));
    assert_says(&ran, 2, &["`Far.k3` could be", "Other/Far.k3", "Nested/Deeper/Far.k3"]);
    assert_says(&finish(&mut project.sysm("run -I absent", "wrong/a.k3")), 2, &["absent", "there is no such folder"]);
}

#[test]
fn a_byte_order_mark_and_crlf_are_no_errors() {
    let project = Project::new();
    for path in ["peers/groups.k3", "peers/groups.yaml", "examples/Cluster.k3"] {
        project.sandbox.write(path, format!("\u{feff}{}", project.sandbox.read(path).replace('\n', "\r\n")));
    }
    project.prepare("peers/groups.k3", Way::Machine).assert_prints("peers/groups");
}
