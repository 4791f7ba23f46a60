//! One file: the bytes of its edits, the options, and a machine without libclang.

use std::fs;

use crate::sandbox::{MOVABLE, MOVED, Ran, Sandbox};

const PLAIN: &str = "#include <string>
void sink(std::string);
void twice(std::string s) {
    sink(s);
    sink(s);
}
";

#[test]
fn utility_is_included_once() {
    let text = format!("{PLAIN}void once(std::string t) {{ sink(t); }}\n");
    let sandbox = Sandbox::with(&[("a.cpp", &text)]);
    assert_eq!(sandbox.sysm("infer --write a.cpp").code, 0);
    let moved = text.replace("(s);\n}", "(std::move(s));\n}").replace("sink(t)", "sink(std::move(t))");
    assert_eq!(sandbox.read("a.cpp"), moved.replace("<string>\n", "<string>\n#include <utility>\n"));
}

#[test]
fn extensions_may_be_in_capitals() {
    let sandbox = Sandbox::with(&[("A.CPP", PLAIN), ("B.SYSM", MOVABLE), ("plain.c", "int class;\n")]);
    assert_eq!(sandbox.sysm("infer --write .").stderr, "Made 2 proved moves in 2 files.\n");
}

#[test]
fn latin_1_a_bom_and_crlf_pass_through() {
    let file = |include: &[u8], argument: &[u8]| {
        let (start, middle) = (b"\xef\xbb\xbf#include <string>\r\n", b"void sink(std::string); // caf\xe9\r\n");
        [start, include, middle, b"void f(std::string s) { /* \xff\xe9 */ sink(", argument, b"); }\r\n"].concat()
    };
    let (before, after) = (file(b"", b"s"), file(b"#include <utility>\r\n", b"std::move(s)"));
    let sandbox = Sandbox::with(&[]);
    let read = || fs::read(sandbox.path("a.cpp")).unwrap().escape_ascii().to_string();

    sandbox.write("a.cpp", &before);
    sandbox.write("moves.patch", sandbox.command("sysm", "infer --diff a.cpp").output().unwrap().stdout);
    assert_eq!(read(), before.escape_ascii().to_string());
    let applied = sandbox.pipe("git", "-c core.autocrlf=false apply --whitespace=nowarn moves.patch", "");
    assert_eq!(applied.code, 0, "{applied:?}");
    assert_eq!(read(), after.escape_ascii().to_string());

    sandbox.write("a.cpp", &before);
    assert_eq!(sandbox.sysm("infer --write a.cpp").code, 0);
    assert_eq!(read(), after.escape_ascii().to_string());
}

#[test]
fn doubtful_moves_need_unsafe_fixes_and_are_marked() {
    let text = "#include <string>
void sink(std::string), unseen(std::string*);
void f(std::string s) { unseen(&s); sink(s); }
";
    let sandbox = Sandbox::with(&[("a.cpp", text)]);
    assert_eq!(sandbox.sysm("infer --check a.cpp").code, 0);
    let ran = sandbox.sysm("infer --check --unsafe-fixes --output-format concise a.cpp");
    assert!(ran.code == 1 && ran.stdout.starts_with("a.cpp:3:42:") && ran.stdout.contains("unsafe: "), "{ran:?}");
}

#[test]
fn stats_count_each_fate() {
    let ran = Sandbox::with(&[("a.cpp", PLAIN)]).sysm("infer --stats a.cpp");
    assert!(ran.stderr.contains(" 1  can move\n"), "{ran:?}");
    assert!(ran.stderr.contains(" 1  kept: the source may be used again\n"), "{ran:?}");
}

#[test]
fn utility_goes_in_its_sorted_place_unless_a_setting_leaves_it_out() {
    let text = PLAIN.replace("<string>\n", "<string>\n#include <vector>\n");
    let moved = text.replace("(s);\n}", "(std::move(s));\n}");
    for (settings, include) in [("", "#include <utility>\n"), ("include-utility = false", "")] {
        let sandbox = Sandbox::with(&[("a.cpp", &text), ("sysm.toml", settings)]);
        assert_eq!(sandbox.sysm("infer --write a.cpp").code, 0);
        assert_eq!(sandbox.read("a.cpp"), moved.replace("#include <vector>", &format!("{include}#include <vector>")));
    }
}

#[test]
fn format_lays_out_the_changed_lines_and_no_others() {
    let start = "#include <string>\n#include <utility>\nvoid   sink(int, std::string);\nvoid f(std::string text) {\n";
    let text = format!("{start}  sink(1234567890123 > 0, text);\n}}\n");
    let sandbox = Sandbox::with(&[("a.cpp", &text), (".clang-format", "ColumnLimit: 36\n")]);
    let run = |program| {
        Ran::from(
            sandbox.command("sysm", "infer --write --format a.cpp").env("CLANG_FORMAT", program).output().unwrap(),
        )
    };
    let ran = run("no-such-program");
    assert!(ran.code == 2 && ran.stderr.contains("CLANG_FORMAT") && sandbox.read("a.cpp") == text, "{ran:?}");
    assert_eq!(run("clang-format-19").code, 0);
    assert_eq!(sandbox.read("a.cpp"), format!("{start}  sink(1234567890123 > 0,\n       std::move(text));\n}}\n"));
}

#[test]
fn nolint_counts_only_if_its_globs_name_a_check_like_ours() {
    let comments = [
        ("NOLINT", true),
        ("NOLINT(*)", true),
        ("NOLINT(sysm-*)", true),
        ("NOLINT(performance-*, bugprone-*)", true),
        ("NOLINT(readability-magic-numbers)", false),
        ("NOLINT(readability-remove-braces)", false),
    ];
    let lines = comments
        .iter()
        .enumerate()
        .map(|(index, (comment, _))| format!("void f{index}(std::string s) {{ sink(s); }} // {comment}\n"));
    let copies = format!("#include <string>\nvoid sink(std::string);\n{}", String::from_iter(lines));
    let alarms = copies.replace("sink(s);", "sink(std::move(s)); sink(s);");
    let sandbox = Sandbox::with(&[("copies.cpp", &copies), ("alarms.cpp", &alarms)]);
    for (command, file) in [("infer", "copies.cpp"), ("check", "alarms.cpp")] {
        let ran = sandbox.sysm(&format!("{command} --output-format concise {file}"));
        for (line, (comment, counts)) in (3..).zip(comments) {
            assert_eq!(!ran.stdout.contains(&format!("{file}:{line}:")), counts, "{comment}: {ran:?}");
        }
    }
}

#[test]
fn a_commit_hook_may_put_its_files_after_the_flags() {
    let header = PLAIN.replace("void twice", "inline void NAME");
    let sandbox = Sandbox::with(&[("a.h", &header), ("skip/b.cpp", PLAIN), ("sysm.toml", "exclude = [\"skip\"]")]);
    let ran = sandbox.sysm("infer --write --force-exclude -- -DNAME=f -include stddef.h a.h skip/b.cpp");
    assert_eq!(ran.stderr, "Made 1 proved move in 1 file.\n");
    assert_eq!(sandbox.read("skip/b.cpp"), PLAIN);
}

#[test]
fn without_libclang_cpp_says_what_to_install_and_system_m_works() {
    let sandbox = Sandbox::with(&[("a.cpp", PLAIN), ("b.sysm", MOVABLE)]);
    fs::create_dir(sandbox.path("empty")).unwrap();
    let mut command = sandbox.command("sysm", "infer --write a.cpp b.sysm");
    let ran = Ran::from(command.env("LIBCLANG_PATH", sandbox.path("empty")).output().unwrap());
    assert!(ran.code == 2 && ran.stderr.contains("libclang-19-dev"), "{ran:?}");
    assert_eq!([sandbox.read("a.cpp"), sandbox.read("b.sysm")], [PLAIN, MOVED]);
}

#[test]
fn the_readme_shows_the_real_patch_of_its_example() {
    let sandbox = Sandbox::with(&[("contacts.cpp", include_str!("../../../examples/contacts.cpp"))]);
    let (_, shown) = include_str!("../../../README.md").split_once("```diff\n").unwrap();
    let (shown, _) = shown.split_once("```").unwrap();
    let ran = sandbox.sysm("infer --diff contacts.cpp");
    assert!(ran.stdout.contains(shown), "{ran:?}");
    assert_eq!(ran.stderr, "Found 2 proved moves in 1 file (apply with --write).\n");
}

#[test]
fn an_old_alarm_hides_no_new_copy() {
    let old = "#include <string>\n#include <utility>\nvoid sink(std::string);
void spend(std::string s) { sink(std::move(s)); sink(s); }\n";
    let sandbox = Sandbox::with(&[("a.cpp", old)]);
    assert_eq!(sandbox.sysm("infer --write-baseline old.json a.cpp").code, 0);
    sandbox.write("a.cpp", format!("{old}void pass(std::string t) {{ sink(t); }}\n"));
    let ran = sandbox.sysm("infer --check --baseline old.json --output-format concise a.cpp");
    assert!(ran.code == 1 && ran.stdout.starts_with("a.cpp:5:") && ran.stdout.lines().count() == 1, "{ran:?}");
}
