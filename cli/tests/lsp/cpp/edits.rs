//! What is offered, and that it is made only on the text that it was proved for.

use serde_json::{Value, json};

use super::workspace::{Workspace, label, write_database};
use crate::sandbox::Sandbox;

const TWO: &str =
    "#include <string>\nvoid sink(std::string);\nvoid f(std::string a, std::string b) { sink(a); sink(b); }\n";

fn titles(actions: &[Value]) -> Vec<&str> {
    actions.iter().map(|action| action["title"].as_str().unwrap()).collect()
}

#[test]
fn the_second_of_two_old_hints_is_refused_and_a_new_one_is_made() {
    let mut workspace = Workspace::new(&[("a.cpp", TWO)]);
    workspace.open("a.cpp");
    let hints = workspace.hints("a.cpp");
    assert!(workspace.accept(&hints[0]) && !workspace.accept(&hints[1]));
    let hints = workspace.hints("a.cpp");
    assert!(workspace.accept(&hints[0]));
    let moved = TWO.replace("(a); sink(b)", "(std::move(a)); sink(std::move(b))");
    assert_eq!(workspace.text("a.cpp"), moved.replace("<string>\n", "<string>\n#include <utility>\n"));
}

#[test]
fn a_client_that_knows_no_versions_gets_each_edit_only_as_it_is_chosen() {
    let disk = Sandbox::with(&[("a.cpp", TWO)]);
    write_database(&disk, ["a.cpp"]);
    let literals = json!({"codeAction": {"codeActionLiteralSupport": {}}});
    let mut workspace =
        Workspace::on(disk, |it| *it = json!({"workspace": {"applyEdit": true}, "textDocument": literals}));
    workspace.open("a.cpp");
    let [first, second] = ["sink(|a)", "sink(|b)"].map(|at| workspace.actions("a.cpp", Some(at)).remove(0));
    assert!(
        first.get("edit").is_none() && workspace.execute(&first["command"]) && !workspace.execute(&second["command"])
    );
}

#[test]
fn a_doubtful_edit_is_marked_and_left_out_of_fix_all() {
    let source =
        TWO.replace("{ sink(a);", "{ (*hook)(&a); sink(a);").replace("void f", "void (*hook)(std::string*);\nvoid f");
    let mut workspace = Workspace::new(&[("a.cpp", &source)]);
    workspace.open("a.cpp");
    let hints = workspace.hints("a.cpp");
    assert!(hints[0]["tooltip"]["value"].as_str().unwrap().contains("`accept = [\"unseen-function\"]`"), "{hints:?}");
    workspace.disk.write("sysm.toml", "accept = [\"unseen-function\"]\ninclude-utility = false\n");
    assert_eq!(workspace.labels("a.cpp"), ["move? a", "move b"]);
    assert_eq!(titles(&workspace.actions("a.cpp", Some("sink(|a)"))), ["Move `a` (unsafe)", "Keep this copy of `a`"]);
    workspace.fix_all("a.cpp");
    assert_eq!(workspace.text("a.cpp"), source.replace("sink(b)", "sink(std::move(b))"));
    let hint = workspace.hints("a.cpp").remove(0);
    assert!(workspace.accept(&hint) && workspace.text("a.cpp").contains("sink(std::move(a))"));
}

#[test]
fn a_hint_that_was_shown_as_proved_is_refused_once_it_rests_on_a_doubt() {
    let source = TWO.replace("void f", "#include \"a.h\"\nvoid f").replace("{ sink(a);", "{ peek(a); sink(a);");
    let (header, settings) = ("inline void peek(std::string& s) { (void)s; }", "unsafe-fixes = true");
    let mut workspace = Workspace::new(&[("a.cpp", &source), ("a.h", header), ("sysm.toml", settings)]);
    workspace.open("a.cpp");
    let hints = workspace.hints("a.cpp");
    workspace.disk.write("a.h", header.replace("(void)s", "extern void (*hook)(void*); hook(&s)"));
    assert!(!workspace.accept(&hints[0]) && workspace.accept(&hints[1]));
}

#[test]
fn one_change_to_a_signature_reaches_each_of_its_files_and_nothing_else() {
    let header = "\u{feff}#include <string>\r\n/* é😀 */ int length(std::string s); int first(std::string t);\r\n";
    let source = "#include \"a.h\"\nint length(std::string s) { return s.size(); }\nint first(std::string t) { return t.empty(); }\n";
    let caller = "#include \"a.h\"\nint main() { std::string u(99, 'u'); return length(u) + first(u) + u.size(); }\n";
    let mut workspace =
        Workspace::new(&[("a.h", header), ("a.cpp", source), ("main.cpp", caller), ("sysm.toml", "signatures = true")]);
    workspace.open("a.cpp");
    assert_eq!(workspace.labels("a.cpp"), ["const& s", "const& t"]);
    let hint = workspace.hints("a.cpp").remove(0);
    assert!(workspace.accept(&hint));
    let changed = |text: &str| text.trim_start_matches('\u{feff}').replace("(std::string s)", "(const std::string& s)");
    assert_eq!(["a.h", "a.cpp"].map(|name| workspace.text(name)), [header, source].map(changed));
    workspace.fix_all("a.cpp");
    assert!(workspace.text("a.h").contains("first(const std::string& t)"));
    assert_eq!(workspace.inferred("a.cpp"), [0; 0]);
}

#[test]
fn a_file_with_an_alarm_gets_no_edit_until_that_is_mended() {
    let source = format!("#include <utility>\n{TWO}void g(std::string c) {{ sink(std::move(c)); c.size(); }}\n");
    let mut workspace = Workspace::new(&[("a.cpp", &source)]);
    workspace.open("a.cpp");
    assert_eq!(workspace.diagnostics("a.cpp")[0]["code"], "use-after-move");
    assert_eq!(workspace.labels("a.cpp"), ["copy a", "copy b"]);
    let repair = workspace.actions("a.cpp", Some("|c.size")).remove(0);
    assert!(workspace.run(&repair));
    assert_eq!(workspace.labels("a.cpp"), ["move a", "move b", "copy c"]);
}

#[test]
fn a_kept_copy_links_to_each_step_of_its_chain_and_a_free_one_has_no_hint() {
    let source =
        "#include <string>\n#include <string_view>\nvoid sink(std::string, std::string_view, std::string::iterator);
struct Holder { const std::string* at; } *global;
void f(std::string s, std::string_view view, std::string::iterator at) {
    Holder holder{&s};
    global = &holder; // <b>[x](y)
    sink(s, view, at);
}\n";
    let mut workspace = Workspace::new(&[("a.cpp", source)]);
    workspace.open("a.cpp");
    assert_eq!(workspace.labels("a.cpp"), ["copy s"]);
    let (hint, uri) = (workspace.hints("a.cpp").remove(0), workspace.uri("a.cpp"));
    assert_eq!(workspace.editor.result("inlayHint/resolve", hint.clone()), hint);
    assert_eq!(hint["label"][0]["location"]["range"]["start"]["line"], 6);
    let tooltip = hint["tooltip"]["value"].as_str().unwrap();
    let (reason, links) = tooltip.split_once("\n\n").unwrap();
    let explained = workspace.disk.sysm("explain a.cpp:8").stdout;
    assert!(explained.replace('`', "").contains(&reason.replace(['\\', '`'], "")), "{reason}\n{explained}");
    let lines = Vec::from_iter(links.lines().map(|link| link.split_once(&format!("]({uri}#L")).unwrap()));
    assert_eq!([lines[0].0, lines[1].0], ["1. [line 6", "1. [line 7"]);
    assert!(lines[1].1.ends_with("`global = &holder; // <b>[x](y)`"), "{tooltip}");
}

#[cfg(target_os = "linux")]
#[test]
fn hints_show_what_a_profile_measured_even_after_other_lines_change() {
    let source = "#include <string>\nstd::string last;\nint main() {
    for (int i = 0; i < 7; i++) { std::string a(99, 'a'); std::string b = a; last.swap(b); }
    for (int i = 0; i < 5; i++) { std::string c = last; c[0] = 'c'; last.swap(c); }
}\n";
    let mut workspace = Workspace::new(&[("a.cpp", source)]);
    assert_eq!(workspace.disk.pipe("c++", "-g a.cpp -o program", "").code, 0);
    let profile = workspace.disk.sysm("profile . --run ./program --output-format json");
    workspace.disk.write("costs.json", profile.stdout);
    workspace.open("a.cpp");
    workspace.editor.notify("workspace/didChangeConfiguration", json!({"settings": {"profile": "costs.json"}}));
    assert_eq!(workspace.labels("a.cpp"), ["move (7 allocations) a", "copy (5 allocations) last"]);
    workspace.fix_all("a.cpp");
    workspace.inferred("a.cpp");
    assert_eq!(Vec::from_iter(workspace.hints("a.cpp").iter().map(label)), ["copy (5 allocations)"]);
    workspace.disk.write("costs.json", "{}");
    workspace.await_status("a.cpp", "0 edits, no measured costs");
}
