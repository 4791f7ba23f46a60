//! Databases that CMake, Meson and Bear really wrote.

use crate::sandbox::Sandbox;

const HEADER: &str = "#pragma once
#include <string>
#include <utility>
void sink(std::string);
inline void pass(std::string s) { sink(s); }
";
const ALARM: &str = "inline void spend(std::string s) { sink(std::move(s)); sink(s); }\n";
const MOVER: &str = "#include \"shared.h\"\nvoid own(std::string t) { sink(t); }\n";
const MAIN: &str =
    "#include \"shared.h\"\nvoid sink(std::string s) { s += '.'; }\nint main() { std::string u; pass(u); }\n";
const CMAKE: &str = "cmake_minimum_required(VERSION 3.16)
project(app CXX)
add_executable(app src/a.cpp src/main.cpp)
";

fn sources(build_file: &str, text: &str) -> Sandbox {
    Sandbox::with(&[(build_file, text), ("src/shared.h", HEADER), ("src/a.cpp", MOVER), ("src/main.cpp", MAIN)])
}

#[track_caller]
fn run(sandbox: &Sandbox, program: &str, arguments: &str) {
    let ran = sandbox.pipe(program, arguments, "");
    assert_eq!(ran.code, 0, "{ran:?}");
}

/// An alarm in the header is heard. Without it, all three copies move and the project builds.
#[track_caller]
fn is_read_in_full(sandbox: &Sandbox, (builder, arguments): (&str, &str)) {
    sandbox.write("src/shared.h", [HEADER, ALARM].concat());
    let ran = sandbox.sysm("check --output-format concise src");
    assert!(ran.code == 1 && ran.stdout.starts_with("src/shared.h:6:"), "{ran:?}");
    sandbox.write("src/shared.h", HEADER);
    assert_eq!(sandbox.sysm("infer --write src").stderr, "Made 3 proved moves in 3 files.\n");
    run(sandbox, builder, arguments);
}

fn cmake(more: &str, options: &str) -> Sandbox {
    let sandbox = sources("CMakeLists.txt", &[CMAKE, more].concat());
    run(&sandbox, "cmake", &format!("-B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON {options}"));
    sandbox
}

#[test]
fn a_cmake_unity_build_is_read() {
    is_read_in_full(&cmake("", "-DCMAKE_UNITY_BUILD=ON"), ("ninja", "-C build"));
}

#[test]
fn cmakes_precompiled_headers_are_read_as_the_projects_own() {
    for compiler in ["g++", "clang++-19"] {
        let precompile = "target_precompile_headers(app PRIVATE src/shared.h)\n";
        let sandbox = cmake(precompile, &format!("-DCMAKE_CXX_COMPILER={compiler}"));
        is_read_in_full(&sandbox, ("ninja", "-C build"));
        assert_eq!(sandbox.sysm("infer --check --no-cache .").code, 0, "after the build has precompiled it");
    }
}

#[test]
fn mesons_precompiled_header_is_found() {
    let text = "project('app', 'cpp')\nexecutable('app', 'src/a.cpp', 'src/main.cpp', cpp_pch: 'pch/all.h')\n";
    let sandbox = sources("meson.build", text);
    sandbox.write("pch/all.h", "#include \"../src/shared.h\"\n");
    sandbox.write("src/a.cpp", MOVER.replace("#include \"shared.h\"", "#include <utility>"));
    run(&sandbox, "meson", "setup build");
    is_read_in_full(&sandbox, ("ninja", "-C build"));
}

#[test]
fn what_bear_heard_of_make_is_read() {
    let text = "app: src/a.cpp src/main.cpp\n\tg++ -Wp,-Down=mine -Wp,-MD,app.d -fipa-pta -o app $^ -lm\n";
    let sandbox = sources("Makefile", text);
    run(&sandbox, "bear", "--force-wrapper -- make");
    sandbox.write("src/a.cpp", format!("{MOVER}auto* address = mine;\n"));
    is_read_in_full(&sandbox, ("make", ""));
}

#[test]
fn a_run_that_checked_no_cpp_fails() {
    let sandbox = cmake("", "");
    sandbox.write("other/b.cpp", "int b;\n");
    sandbox.write("empty/notes.txt", "");
    for arguments in ["other", "-p build other", "-p build empty", "--exclude src --exclude other --exclude build ."] {
        let ran = sandbox.sysm(&format!("check {arguments}"));
        assert!(ran.code == 2 && ran.stderr.contains("no C++ was checked"), "{ran:?}");
    }
}
