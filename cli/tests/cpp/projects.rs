//! Several files and a compilation database.

use crate::project::{HEADER, MOVER, USER, project};
use crate::sandbox::Sandbox;

#[track_caller]
fn write(sandbox: &Sandbox, arguments: &str) {
    let ran = sandbox.sysm(&format!("infer -p build --write {arguments}"));
    assert_eq!(ran.code, 0, "{ran:?}");
}

#[test]
fn a_header_seen_twice_is_edited_once() {
    let sandbox = project(HEADER, &[("a.cpp", "", USER), ("b.cpp", "", USER)]);
    write(&sandbox, "src include");
    assert_eq!(sandbox.read("include/shared.h"), HEADER.replace("sink(s)", "sink(std::move(s))"));
    assert!(!sandbox.path("build/x.o").exists() && !sandbox.path("build/x.d").exists());
}

#[test]
fn a_header_is_edited_only_where_its_users_agree() {
    let header = format!("{HEADER}inline void differs(Value v) {{ Value w = v; }}\n");
    let (text, number) = ("-DValue=std::string", "-DValue=int");
    for (one, other, moves) in [(text, text, 2), (text, number, 1), (number, text, 1)] {
        let sandbox = project(&header, &[("a.cpp", one, USER), ("b.cpp", other, USER)]);
        write(&sandbox, "src include");
        assert_eq!(sandbox.read("include/shared.h").matches("std::move(").count(), moves, "{one} {other}");
    }
}

#[test]
fn a_unit_outside_the_paths_has_its_say_on_a_header() {
    let header = format!("{HEADER}inline void differs(Value v) {{ Value w = v; }}\n");
    let sandbox = project(&header, &[("a.cpp", "-DValue=std::string", USER), ("b.cpp", "-DValue=int", USER)]);
    write(&sandbox, "src/a.cpp include");
    assert_eq!(sandbox.read("include/shared.h"), header.replace("sink(s)", "sink(std::move(s))"));

    let sandbox = project(HEADER, &[("a.cpp", "", USER), ("old.cpp", "-std=c++98", USER)]);
    write(&sandbox, "src/a.cpp include");
    assert_eq!(sandbox.read("include/shared.h"), HEADER);
}

#[test]
fn a_broken_file_is_reported_and_spares_its_headers_while_the_rest_go_on() {
    let broken = format!("{MOVER}int broken = undeclared;\n");
    let sandbox = project(HEADER, &[("a.cpp", "", &broken), ("b.cpp", "", MOVER)]);
    let ran = sandbox.sysm("infer -p build --write src include");
    assert_eq!(ran.code, 2, "{ran:?}");
    assert!(["a.cpp", "doesn't compile", "undeclared"].iter().all(|part| ran.stderr.contains(part)), "{ran:?}");
    assert_eq!(sandbox.read("src/a.cpp"), broken);
    assert_eq!(sandbox.read("include/shared.h"), HEADER);
    assert!(sandbox.read("src/b.cpp").contains("sink(std::move(t))"));
}

#[test]
fn files_outside_the_paths_are_untouched() {
    let sandbox = project(HEADER, &[("a.cpp", "", MOVER), ("b.cpp", "", MOVER)]);
    write(&sandbox, "src/a.cpp");
    assert!(sandbox.read("src/a.cpp").contains("sink(std::move(t))"));
    assert_eq!([sandbox.read("src/b.cpp"), sandbox.read("include/shared.h")], [MOVER, HEADER]);
}

/// Whether a string moves after it went to `note`, which another file defines.
fn moves_after(parameter: &str, argument: &str, body: &str, arguments: &str) -> bool {
    let header = format!("{HEADER}void note({parameter});\n");
    let caller = format!("{USER}void caller(std::string t) {{ note({argument}); sink(t); }}\n");
    let callee = format!("{USER}const std::string* kept;\nlong total;\nvoid note({parameter}) {{ {body} }}\n");
    let sandbox = project(&header, &[("a.cpp", "", &caller), ("b.cpp", "", &callee)]);
    write(&sandbox, arguments);
    sandbox.read("src/a.cpp").contains("sink(std::move(t))")
}

#[test]
fn a_function_in_another_file_that_keeps_a_reference_vetoes_the_move() {
    assert!(moves_after("const std::string& s", "t", "total += s.size();", "src"));
    assert!(!moves_after("const std::string& s", "t", "kept = &s;", "src"));
    assert!(!moves_after("const std::string& s", "t", "kept = &s;", "src/a.cpp"));
    assert!(!moves_after("const std::string& s", "t", "kept = &s;", "src/a.cpp --only-given"));
    assert!(!moves_after("const std::string& s", "t", "kept = &s;", "src --unsafe-fixes"));
}

#[test]
fn a_pointer_allows_the_move_only_if_it_is_seen_to_be_forgotten() {
    assert!(moves_after("const std::string* s", "&t", "total += s->size();", "src"));
    assert!(moves_after("const std::string* s", "&t", "total += s->size();", "src/a.cpp"));
    assert!(!moves_after("const std::string* s", "&t", "total += s->size();", "src/a.cpp --only-given"));
    assert!(!moves_after("const std::string* s", "&t", "kept = s;", "src"));
}

#[test]
fn a_method_in_another_file_that_passes_a_view_between_its_fields_vetoes_the_move() {
    let header = format!("{HEADER}struct Scan {{ const char* text; const char** found; void run(); }};\n");
    let body = "const char* found; Scan scan{t.c_str(), &found}; scan.run(); sink(t); return *found;";
    let caller = format!("{USER}char caller(std::string t) {{ {body} }}\n");
    for (body, moves) in [("*found = \"\";", true), ("*found = text;", false)] {
        let callee = format!("{USER}void Scan::run() {{ {body} }}\n");
        let sandbox = project(&header, &[("a.cpp", "", &caller), ("b.cpp", "", &callee)]);
        write(&sandbox, "src");
        assert_eq!(sandbox.read("src/a.cpp").contains("sink(std::move(t))"), moves, "{body}");
    }
}

#[test]
fn captures_move_from_cpp14() {
    let text = format!("{USER}void run(std::string t, std::string u) {{ sink(u); [t] {{ return t.size(); }}(); }}\n");
    let sandbox = project(HEADER, &[("old.cpp", "-std=c++11", &text), ("new.cpp", "-std=c++14", &text)]);
    write(&sandbox, "src");
    let (old, new) = (sandbox.read("src/old.cpp"), sandbox.read("src/new.cpp"));
    assert!(old.contains("sink(std::move(u)); [t] {"), "{old}");
    assert!(new.contains("sink(std::move(u)); [t = std::move(t)] {"), "{new}");
}
