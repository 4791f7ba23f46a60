//! The marks in tests/cpp-cases and tests/cpp-refs.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::sandbox::Sandbox;
use crate::{chosen, compiler, marks, precompiled};

pub fn cases(folder: &str) -> BTreeMap<String, String> {
    let folder = fs::read_dir(format!("{}/../tests/{folder}", env!("CARGO_MANIFEST_DIR"))).unwrap();
    let paths = folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|e| e == "cpp"));
    paths.map(|path| (path.file_name().unwrap().to_str().unwrap().into(), fs::read_to_string(path).unwrap())).collect()
}

fn check_marks(flags: &str) {
    let counts = chosen::each(cases("cpp-cases"), |file, text| {
        let verdicts = marks::check(&Sandbox::with(&[(file, &text)]), file, &format!("-- -std=c++20 {flags}"));
        assert!(!verdicts.is_empty(), "it has no marks");
        marks::assert_all(&verdicts);
        verdicts.len()
    });
    let count: usize = counts.iter().sum();
    assert!(count > 250 || !chosen::are_all(), "only {count} marks");
}

#[test]
fn every_mark_holds_with_libstdcxx() {
    check_marks("");
}

#[test]
fn every_mark_holds_with_libcxx() {
    check_marks("-stdlib=libc++");
}

#[test]
fn a_mark_with_no_site_or_another_reason_fails() {
    let text = "#include <string>
void sink(std::string);
void look(const std::string&) {}
void f(std::string s) {
    look(s);  // expect: keep s used-again
    sink(s);  // expect: keep s escapes
    sink(s);  // expect: keep s used-again
    sink(s);  // expect: no-copy s
}
bool g(const std::string& s) {
    std::string changed = s;  // expect: copy changed
    std::string read = s;  // expect: copy read
    return (changed += '.') == read;  // expect: copy changed
}
";
    let verdicts = marks::check(&Sandbox::with(&[("a.cpp", text)]), "a.cpp", "");
    assert_eq!(verdicts.iter().map(Result::is_ok).collect::<Vec<_>>(), [false, false, true, false, true, false, false]);
}

#[test]
fn rewritten_cases_print_the_same_and_need_no_second_run() {
    chosen::each(cases("cpp-cases"), |file, text| {
        if text.contains("expect: use-after-move") {
            return;
        }
        let sandbox = Sandbox::with(&[(file, &text), ("before.cpp", &text)]);
        let write = || {
            let ran = precompiled::sysm(&sandbox, &format!("infer --write {file} -- -std=c++20"));
            assert_eq!(ran.code, 0, "{ran:?}");
            sandbox.read(file)
        };
        let rewritten = write();
        if rewritten == text {
            assert!(!text.contains("expect: move"), "it wasn't rewritten");
            return;
        }
        assert_eq!(write(), rewritten);
        let [before, after] = ["before.cpp", file].map(|file| compiler::run(&sandbox, file, "").stdout);
        assert_eq!(before, after);
    });
}

#[test]
fn read_only_copies_become_references_and_no_others() {
    chosen::each(cases("cpp-refs"), |_, text| {
        let rewritten = ["", "-stdlib=libc++"].map(|library| with_references(&text, library));
        let output = |text: &str| compiler::run(&Sandbox::with(&[("a.cpp", text)]), "a.cpp", "").stdout;
        let expected = output(&text);
        BTreeSet::from(rewritten).iter().for_each(|text| assert_eq!(output(text), expected));
    });
}

fn starts_with_name(text: &str, name: &str) -> bool {
    text.strip_prefix(name).is_some_and(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
}

/// What `--refs` makes of `text`, whose marks must hold.
fn with_references(text: &str, library: &str) -> String {
    let sandbox = Sandbox::with(&[("after.cpp", text)]);
    let ran = precompiled::sysm(&sandbox, &format!("infer --refs --write after.cpp -- -std=c++20 {library}"));
    assert_eq!(ran.code, 0, "{ran:?}");
    let rewritten = sandbox.read("after.cpp");
    let marks: Vec<_> = rewritten.lines().filter_map(|line| line.split_once("// expect: ")).collect();
    assert!(!marks.is_empty());
    for (code, mark) in marks {
        let (kind, name) = mark.split_once(' ').unwrap();
        let is_reference = code.match_indices("& ").any(|(at, _)| starts_with_name(&code[at + 2..], name));
        assert_eq!(is_reference, kind == "alias", "{library}: {code}");
    }
    rewritten
}

/// Each function has a twin with a real use after its move, so giving up on both would show.
#[test]
fn the_length_of_a_function_changes_no_alarm() {
    let repeated =
        |count: usize, text: &str| String::from_iter((0..count).map(|it| text.replace('#', &it.to_string())));
    let between = repeated(500, "if (ask(#)) ask(0);") + &repeated(150, "for (int i = 0; i < #; ++i) ask(i);");
    let exclusive = repeated(150, "if (x == #) take(std::move(s));");
    let text = format!(
        "#include <string>
void take(std::string); int ask(int);
void a(std::string s, const bool give) {{ if (give) take(std::move(s)); {between} if (!give) take(s); }}
void b(std::string s, const bool give) {{ if (give) take(std::move(s)); {between} if (give) take(s); }}
void c(std::string s, int x) {{ {exclusive} }}
void d(std::string s, int x) {{ {exclusive} if (x == 77) take(s); }}
"
    );
    assert_eq!(marks::alarm_lines(&Sandbox::with(&[("a.cpp", &text)]), "a.cpp", ""), [4, 6]);
}

/// Each library spells these with bases and overloads of its own, so one type or one use can't stand for the others.
#[test]
fn each_plain_use_of_each_common_type_after_its_move_is_an_alarm() {
    let whole = ["return x;", "throw x;", "auto y = x;", "look(x);", "take(x);", "auto f = [x] {};"];
    let range = [&whole[..], &["x.size();", "x.begin();", "for (auto& each : x) {}"]].concat();
    let pointer = ["*x;", "x->size();", "look(*x);", "if (coin()) x->size();"];
    let types: [(&str, &[&str]); 8] = [
        ("std::string", &range),
        ("std::vector<int>", &range),
        ("std::map<int, int>", &range),
        ("Record", &[&whole[..], &["x.name.size();"]].concat()),
        ("std::optional<std::string>", &[&whole[..], &pointer[1..]].concat()),
        ("std::function<void()>", &["x();"]),
        ("std::unique_ptr<std::string>", &pointer),
        ("std::shared_ptr<std::string>", &pointer),
    ];
    let headers = ["functional", "map", "memory", "optional", "string", "vector"].map(|it| format!("#include <{it}>"));
    let mut lines = Vec::from(headers);
    lines.push("struct Record { std::string name; }; bool coin();".into());
    lines.push("template <class T> void look(const T&); template <class T> void take(T);".into());
    let start = lines.len();
    for (ty, uses) in types {
        for using in uses {
            lines.push(format!("{ty} f{}({ty} x) {{ auto z = std::move(x); {using} return z; }}", lines.len()));
        }
    }
    let sandbox = Sandbox::with(&[("a.cpp", &lines.join("\n"))]);
    for library in ["libstdc++", "libc++"] {
        let alarms = marks::alarm_lines(&sandbox, "a.cpp", &format!("-- -std=c++20 -stdlib={library}"));
        let missed = (start..lines.len()).filter(|&index| !alarms.contains(&(index as u64 + 1)));
        assert_eq!(Vec::from_iter(missed.map(|index| &lines[index])), [""; 0], "{library}");
    }
}
