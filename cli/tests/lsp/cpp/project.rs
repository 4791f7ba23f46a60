//! The editor goes by the whole project, as it now is.

use serde_json::{Value, json};

use super::workspace::{Workspace, write_database};
use crate::sandbox::Sandbox;

const DECLARATIONS: &str = "#include <string>\nvoid watch(const std::string&);\nvoid sink(std::string);\n";
const CALLER: &str = "#include \"a.h\"\nvoid f(std::string s) { watch(s); sink(s); }\n";
const KEEPS: &str = "#include \"a.h\"\nconst std::string* kept;\nvoid watch(const std::string& s) { kept = &s; }\n";

#[test]
fn a_function_in_another_file_keeps_the_copy_for_as_long_as_it_keeps_the_pointer() {
    let mut workspace = Workspace::new(&[("a.h", DECLARATIONS), ("a.cpp", CALLER), ("b.cpp", KEEPS)]);
    workspace.open("a.cpp");
    assert_eq!(workspace.labels("a.cpp"), ["copy s"]);
    assert_eq!(workspace.actions("a.cpp", None), Vec::<Value>::new());

    workspace.open("b.cpp");
    workspace.replace("b.cpp", "kept = &s;", "(void)s;");
    assert_eq!(workspace.labels("a.cpp"), ["move s"]);
    let hint = workspace.hints("a.cpp").remove(0);
    // Its change was never saved.
    workspace.close("b.cpp");
    assert!(!workspace.accept(&hint));
    assert_eq!(workspace.labels("a.cpp"), ["copy s"]);
}

#[test]
fn a_header_that_changes_on_the_disk_withdraws_a_hint_with_no_word_from_the_client() {
    let header = DECLARATIONS.replace("void watch(const std::string&);", "inline void watch(const std::string&) {}");
    let disk = Sandbox::with(&[("a.h", &header), ("a.cpp", CALLER)]);
    write_database(&disk, ["a.cpp"]);
    let mut workspace = Workspace::on(disk, |it| it["workspace"]["inlayHint"] = json!({"refreshSupport": true}));
    workspace.open("a.cpp");
    workspace.await_status("a.cpp", "1 edit");
    let (hint, action) = (workspace.hints("a.cpp").remove(0), workspace.actions("a.cpp", Some("sink(|s)")).remove(0));
    workspace.editor.received(|_| true);

    workspace.disk.write("a.h", header.replace("&) {}", "& s) { static const void* kept; kept = &s; }"));
    workspace.await_status("a.cpp", "0 edits");
    assert!(!workspace.editor.received(|message| message["method"] == "workspace/inlayHint/refresh").is_empty());
    assert!(!workspace.accept(&hint) && !workspace.run(&action));
    assert_eq!(workspace.labels("a.cpp"), ["copy s"]);
}

#[test]
fn a_header_is_read_with_its_includers_and_their_calls() {
    let header = "void sink(std::string);
inline void pass(std::string a) { sink(a); }
template <class T> void generic(T, std::string b) { sink(b); }
inline void offered(std::string&& c) { sink(c); }
";
    let source = "#include <string>\n#include \"a.h\"
int f(std::string s) { generic(1, \"\"); offered(static_cast<std::string&&>(s)); return s.size(); }\n";
    let mut workspace = Workspace::new(&[("a.h", header), ("a.cpp", source)]);
    workspace.open("a.h");
    assert_eq!(workspace.labels("a.h"), ["move a", "move b", "copy c"]);
    assert_eq!(workspace.offered("a.h"), workspace.inferred("a.h"));
}

#[test]
fn it_follows_the_settings_and_shares_the_cache() {
    let source = "#include <string>\nint f(const std::string& s) { std::string t = s; return t.size(); }\n";
    let disk = Sandbox::with(&[("a.cpp", source), ("b.cpp", ""), ("c.cpp", "")]);
    write_database(&disk, ["a.cpp", "b.cpp", "c.cpp"]);
    let mut workspace = Workspace::on(disk, |it| it["window"] = json!({"workDoneProgress": true}));
    workspace.open("a.cpp");
    assert_eq!(workspace.labels("a.cpp"), ["copy s"]);
    let progress = workspace.editor.received(|message| message["method"] == "$/progress");
    assert_eq!(
        progress[0]["params"]["value"],
        json!({"kind": "begin", "title": "sysm", "message": "reading 0/3", "percentage": 0})
    );
    assert_eq!(progress.last().unwrap()["params"]["value"], json!({"kind": "end"}));

    workspace.disk.write("sysm.toml", "refs = true\n");
    assert_eq!(workspace.labels("a.cpp"), ["const& t"]);
    assert_eq!(
        workspace.editor.received(|message| message["method"] == "$/progress"),
        Vec::<Value>::new(),
        "all was cached"
    );
    let entries = || workspace.disk.path("build/.sysm-cache").read_dir().unwrap().count();
    // The command has another environment, so it adds one entry, on the tools that it finds there.
    assert_eq!((entries() + 1, workspace.disk.sysm("index").code), (entries(), 0), "it had no unit to read");
    workspace.fix_all("a.cpp");
    assert_eq!(workspace.text("a.cpp"), source.replace("std::string t", "const std::string& t"));
}

#[test]
fn no_change_to_what_the_compiler_finds_leaves_an_edit_or_a_hint() {
    let harmless = "inline void watch(const std::string&) {}\n";
    let keeps = "inline void watch(const std::string& s) { static const void* kept; kept = &s; }\n";
    let header = format!("#if KEEPS || __has_include(\"made/new.h\")\n{keeps}#else\n{harmless}#endif\n");
    let source =
        CALLER.replace("#include \"a.h\"", "#include <string>\n#include \"lib/w.inc\"\nvoid sink(std::string);");
    for (name, text) in [("one/lib/w.inc", keeps), ("two/made/new.h", ""), ("flags.rsp", "-DKEEPS")] {
        let disk =
            Sandbox::with(&[("two/lib/w.inc", &header), ("one/lib/other", ""), ("a.cpp", &source), ("flags.rsp", "")]);
        let entry =
            json!({"directory": disk.path(""), "file": "a.cpp", "command": "c++ -Ione -Itwo @flags.rsp -c a.cpp"});
        disk.write("compile_commands.json", json!([entry]).to_string());
        let mut workspace = Workspace::on(disk, |_| {});
        workspace.open("a.cpp");
        let hint = workspace.hints("a.cpp").remove(0);
        workspace.disk.write(name, text);
        assert_eq!(workspace.labels("a.cpp"), ["copy s"], "{name}");
        assert!(!workspace.accept(&hint), "{name}");
    }
}

#[test]
fn a_file_outside_the_build_gets_hints_and_changes_no_others() {
    let caller = "#include <string>\nvoid watch(std::string*), sink(std::string);\nvoid f(std::string s) { watch(&s); sink(s); }\n";
    let mut workspace = Workspace::new(&[("a.cpp", caller)]);
    workspace.disk.write("old/b.cpp", format!("{caller}void watch(std::string*) {{}}\n").replace("void f", "void g"));
    workspace.open("old/b.cpp");
    workspace.open("a.cpp");
    workspace.await_status("old/b.cpp", "1 edit, not in the build");
    assert_eq!(workspace.labels("a.cpp"), ["copy s"]);
}

#[test]
fn a_signature_stays_for_an_ignored_header_that_is_open_and_for_a_new_file() {
    let source = "#include \"gen/a.h\"\nint length(std::string s) { return s.size(); }\n";
    let header = "#include <string>\nint length(std::string s);\n";
    let files = [("a.cpp", source), ("gen/a.h", header), (".gitignore", "gen"), ("sysm.toml", "signatures = true")];
    let mut workspace = Workspace::new(&files);
    workspace.open("gen/a.h");
    workspace.open("a.cpp");
    assert_eq!(workspace.offered("a.cpp"), [0; 0]);
    workspace.disk.write(".gitignore", "");
    workspace.await_proof("a.cpp");
    let hint = workspace.hints("a.cpp").remove(0);
    workspace.disk.write("tools/new.cpp", "#include \"../gen/a.h\"\nint (*pointer)(std::string) = &length;\n");
    assert!(!workspace.accept(&hint));
}

#[test]
fn of_two_texts_of_one_file_only_the_later_is_analysed() {
    let mut workspace = Workspace::new(&[("a.h", DECLARATIONS), ("a.cpp", &CALLER.replace("watch(s); ", ""))]);
    std::os::unix::fs::symlink("a.cpp", workspace.disk.path("link.cpp")).unwrap();
    workspace.open("a.cpp");
    workspace.open("link.cpp");
    workspace.await_proof("a.cpp");
    workspace.replace("link.cpp", "sink(s);", "sink(s); sink(s);");
    workspace.await_status("a.cpp", "open twice");
    assert_eq!(workspace.labels("link.cpp"), ["copy s", "move s"]);
}
