//! A file that isn't analysed in full says why, and gets its hints once the cause is gone.

use super::workspace::{Workspace, write_database};
use crate::sandbox::Sandbox;

const SOURCE: &str = "#include <string>\nvoid watch(const std::string&), sink(std::string);
void f(std::string a, std::string b) { watch(a); sink(a); sink(b); }\n";

const WATCH: &str = "#include <string>\nvoid watch(const std::string&) {}\n";

fn assert_notice(workspace: &mut Workspace, code: &str, words: [&str; 2]) {
    let diagnostics = workspace.diagnostics("a.cpp");
    let message = diagnostics[0]["message"].as_str().unwrap();
    assert!(diagnostics[0]["code"] == code && words.iter().all(|word| message.contains(word)), "{diagnostics:?}");
}

fn assert_mended(workspace: &mut Workspace) {
    workspace.await_status("a.cpp", "2 edits");
    assert!(workspace.diagnostics("a.cpp").is_empty());
}

#[test]
fn a_database_that_is_missing_then_damaged_then_whole() {
    let mut workspace = Workspace::on(Sandbox::with(&[("a.cpp", SOURCE), ("b.cpp", WATCH)]), |_| {});
    workspace.open("a.cpp");
    assert_notice(&mut workspace, "partly-analysed", ["no compile_commands.json", "CMAKE_EXPORT_COMPILE_COMMANDS"]);
    assert_eq!(workspace.labels("a.cpp"), ["copy a", "move b"], "another file may define `watch`");

    workspace.disk.write("build/compile_commands.json", "[{\"directory\": ");
    workspace.await_status("a.cpp", "unreadable compilation database");
    assert_notice(&mut workspace, "not-analysed", ["compile_commands.json: EOF", "Have the build write"]);
    assert!(workspace.hints("a.cpp").is_empty());

    write_database(&workspace.disk, ["a.cpp", "b.cpp"]);
    assert_mended(&mut workspace);
}

#[test]
fn a_file_that_does_not_compile_and_a_header_that_is_generated_later() {
    let mut workspace = Workspace::new(&[("a.cpp", &format!("{SOURCE}int broken = ;\n")), ("b.cpp", WATCH)]);
    workspace.open("a.cpp");
    assert_eq!(workspace.diagnostics("a.cpp")[0]["range"]["start"]["line"], 3);
    workspace.replace("a.cpp", "int broken = ;", "#include \"made/later.h\"");
    assert_notice(&mut workspace, "not-analysed", ["'made/later.h' file not found", "build once"]);
    workspace.disk.write("made/later.h", "");
    assert_mended(&mut workspace);
}

#[test]
fn a_standard_later_than_cpp23_and_an_interrupted_edit() {
    let mut workspace = Workspace::new(&[("a.cpp", SOURCE), ("sysm.toml", "flags = [\"-std=c++26\"]")]);
    workspace.open("a.cpp");
    workspace.await_status("a.cpp", "0 edits, later than C++23");
    workspace.disk.write(".sysm-journal", "");
    workspace.replace("a.cpp", "sink(b);", "");
    workspace.await_status("a.cpp", "0 edits, interrupted edit");
}

#[test]
fn settings_with_a_mistake_an_excluded_file_and_another_unit_that_is_broken() {
    let mut workspace = Workspace::new(&[("a.cpp", SOURCE), ("b.cpp", "oops"), ("sysm.toml", "refz = true")]);
    workspace.open("a.cpp");
    assert_notice(&mut workspace, "not-analysed", ["sysm.toml:1: unknown key `refz`", "Correct that"]);
    workspace.disk.write("sysm.toml", "exclude = [\"a.*\"]");
    assert!(workspace.hints("a.cpp").is_empty());
    workspace.await_status("a.cpp", "excluded");
    workspace.disk.write("sysm.toml", "");
    let status = workspace.await_status("a.cpp", "1 edit, part of the build is unread");
    assert!(status["detail"].as_str().unwrap().contains("b.cpp are unknown, since it doesn't compile"), "{status}");
    workspace.disk.write("b.cpp", WATCH);
    assert_mended(&mut workspace);
}
