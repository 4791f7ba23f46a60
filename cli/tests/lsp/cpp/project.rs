//! The editor goes by the whole project, as it now is.

use serde_json::json;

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
    assert_eq!(workspace.actions("a.cpp", None), [json!(0); 0]);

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
    assert_eq!(workspace.editor.received(|message| message["method"] == "$/progress"), [json!(0); 0], "all was cached");
    // A unit that had to be read would run out of time.
    assert_eq!(workspace.disk.sysm("infer . --timeout 0.000001").code, 0);
    workspace.fix_all("a.cpp");
    assert_eq!(workspace.text("a.cpp"), source.replace("std::string t", "const std::string& t"));
}
