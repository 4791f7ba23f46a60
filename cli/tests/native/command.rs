//! The command's flags, its compiler, and where it writes.

use std::fs;
use std::os::unix::fs::symlink;

use crate::built::{assert_says, finish};
use crate::sandbox::{CLANG, MOVABLE, Ran, Sandbox, USE_AFTER_MOVE};

/// A compiler that gives its arguments, one to a line, as the executable.
const ECHO: &str = "[ \"$1\" = --version ] && exit; for last; do :; done; printf '%s\\n' \"$@\" >\"$last\"";

fn sandbox() -> Sandbox {
    Sandbox::with(&[("a.sysm", MOVABLE), ("echo.sh", ECHO)])
}

fn build(sandbox: &Sandbox, arguments: &str, compiler: &str) -> Ran {
    finish(sandbox.command("sysm", &format!("build {arguments}")).env("CXX", compiler).env_remove("CXXFLAGS"))
}

fn run(sandbox: &Sandbox, executable: &str) -> String {
    sandbox.pipe(sandbox.path(executable).to_str().unwrap(), "", "").stdout
}

#[test]
fn the_executable_is_named_for_the_source_and_needs_nothing_of_it() {
    let sandbox = Sandbox::with(&[("src/list.sysm", MOVABLE)]);
    fs::create_dir(sandbox.path("tmp")).unwrap();
    let ran =
        finish(sandbox.command("sysm", "build src/list.sysm").env_remove("CXX").env("TMPDIR", sandbox.path("tmp")));
    assert_eq!((ran.code, &*ran.stdout, &*ran.stderr), (0, "", ""));
    fs::remove_dir(sandbox.path("tmp")).expect("no temporary file is left");
    fs::remove_dir_all(sandbox.path("src")).unwrap();
    assert_eq!(run(&sandbox, "list"), "y = [1]\n");
}

#[test]
fn the_flags_change_no_trace() {
    let sandbox = sandbox();
    assert_says(&build(&sandbox, "a.sysm -o out --canonical --no-fusion", CLANG), 0, &[]);
    assert_eq!(run(&sandbox, "out"), "y = [1]\n");
}

#[test]
fn the_cpp_needs_no_compiler_and_goes_to_standard_output_or_a_file() {
    let sandbox = sandbox();
    let printed = build(&sandbox, "a.sysm --emit cpp", "no-such-compiler");
    assert!(printed.code == 0 && printed.stdout.contains("int main("), "{printed:?}");
    assert_says(&build(&sandbox, "a.sysm --emit cpp -o a.cpp", "no-such-compiler"), 0, &[]);
    assert_eq!(sandbox.read("a.cpp"), printed.stdout);
    assert_says(&sandbox.pipe("g++", "-std=c++17 -pthread a.cpp -o by-hand", ""), 0, &[]);
    assert_eq!(run(&sandbox, "by-hand"), "y = [1]\n");
}

#[test]
fn the_reader_can_be_linked_by_hand() {
    let main = r#"
        #include <cstdio>
        struct Bytes { const char* data; size_t size; };
        extern "C" void* sysm_open_lines(Bytes);
        extern "C" const char* sysm_file_error(void*);
        int main() { std::puts(sysm_file_error(sysm_open_lines({"gone", 4}))); }"#;
    let sandbox = Sandbox::with(&[("main.cpp", main)]);
    assert_says(&build(&sandbox, "--emit-reader reader.o", "no-such-compiler"), 0, &[]);
    assert_says(&sandbox.pipe("g++", "-pthread main.cpp reader.o -o by-hand", ""), 0, &[]);
    assert_eq!(run(&sandbox, "by-hand"), "gone: there is no such file\n");
}

#[test]
fn standard_input_needs_a_name_for_its_executable() {
    let sandbox = sandbox();
    assert_says(&sandbox.pipe("sysm", "build -", MOVABLE), 2, &["with -o"]);
    assert_says(&sandbox.sysm("build a.sysm -o -"), 2, &["with -o"]);
    assert!(sandbox.pipe("sysm", "build - --emit cpp", MOVABLE).stdout.contains("\"<stdin>\""));
}

#[test]
fn cxx_and_cxxflags_are_split_into_words() {
    let sandbox = sandbox();
    let mut command = sandbox.command("sysm", "build a.sysm");
    assert_says(&finish(command.env("CXX", "sh 'echo.sh' -first").env("CXXFLAGS", "-O0 '-DA=b c' $HOME")), 0, &[]);
    let arguments = sandbox.read("a");
    assert!(arguments.starts_with("-first\n") && arguments.contains("\n-O0\n-DA=b c\n$HOME\n"), "{arguments}");
    assert!(arguments.find("-O2").unwrap() < arguments.find("-O0").unwrap(), "the user's flags have the last word");
}

#[test]
fn a_compiler_that_fails_is_explained_and_the_old_executable_stays() {
    let sandbox = sandbox();
    sandbox.write("a", "old");
    for (compiler, message) in [
        ("no-such-compiler", "`no-such-compiler` wasn't found; install g++ or clang++"),
        ("./a.sysm", "can't start the C++ compiler `./a.sysm`"),
        ("false", "`false` failed"),
        ("true", "`true` made no executable"),
        ("'g++", "CXX has a quote that is never closed"),
    ] {
        assert_says(&build(&sandbox, "a.sysm", compiler), 2, &[message]);
        assert_eq!(sandbox.read("a"), "old");
    }
    let bare = finish(sandbox.command("sysm", "build a.sysm").env_remove("CXX").env("PATH", sandbox.path("none")));
    assert_says(&bare, 2, &["`c++` wasn't found"]);
}

#[test]
fn a_program_with_errors_gets_those_of_check_and_no_executable() {
    for (program, code) in [(USE_AFTER_MOVE, 1), ("x = ", 2), ("break", 2)] {
        let sandbox = Sandbox::with(&[("a.sysm", program)]);
        let (built, checked) = (sandbox.sysm("build a.sysm"), sandbox.sysm("check a.sysm"));
        assert_eq!((built.code, built.stdout.trim()), (code, checked.stdout.trim()));
        assert!(!sandbox.path("a").exists());
        let emitted = sandbox.sysm("build a.sysm --emit cpp");
        assert_eq!((emitted.code, &*emitted.stdout, emitted.stderr), (code, "", built.stdout));
    }
    assert_says(&sandbox().sysm("build missing.sysm"), 2, &["missing.sysm"]);
}

#[test]
fn no_source_is_overwritten() {
    let sandbox = sandbox();
    sandbox.write("b.sysm", MOVABLE);
    sandbox.write("bare", MOVABLE);
    symlink("a.sysm", sandbox.path("soft")).unwrap();
    fs::hard_link(sandbox.path("a.sysm"), sandbox.path("hard")).unwrap();
    for arguments in [
        "a.sysm -o ./a.sysm",
        "a.sysm -o soft",
        "a.sysm -o hard",
        "a.sysm -o b.sysm",
        "bare",
        "bare --emit cpp -o bare",
        "--emit-reader a.sysm",
    ] {
        assert_says(&build(&sandbox, arguments, "sh echo.sh"), 2, &["would overwrite a program's source"]);
    }
    let mut redirected = sandbox.command("sysm", "build - -o bare");
    assert_says(&finish(redirected.stdin(fs::File::open(sandbox.path("bare")).unwrap())), 2, &["would overwrite"]);
    for file in ["a.sysm", "b.sysm", "bare", "hard"] {
        assert_eq!(sandbox.read(file), MOVABLE);
    }
}

#[test]
fn a_place_that_cannot_be_written_is_named() {
    let sandbox = sandbox();
    sandbox.write("folder/kept", "");
    assert_says(&build(&sandbox, "a.sysm -o folder", "sh echo.sh"), 2, &["folder", "is a folder"]);
    assert_says(&build(&sandbox, "a.sysm -o missing/out", "sh echo.sh"), 2, &["missing/out"]);
}
