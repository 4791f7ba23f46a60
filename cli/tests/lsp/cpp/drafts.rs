//! A change within one function can spoil an edit in another. The first hints after it must already know.

use super::workspace::Workspace;

const HEADER: &str = "inline void look(const std::string& s) { (void)s; }\n";
const SOURCE: &str = "#include <cstdio>
#include <memory>
#include <string>
#include \"a.h\"
void sink(std::string);
const void* kept;
struct Odd { Odd(); Odd(const Odd&); Odd(Odd&&); };
int (*pointer)(std::string);
void watch(const std::string& w) { (void)w; }
void relay(const std::string& r) { watch(r); }
void lends(std::string a) { relay(a); look(a); sink(a); }
static void offered(std::string&& b) { sink(b); }
template <class T> void generic(T c) { T made = c; (void)made; }
static int reads(std::string d) { return d.size(); }
void calls() { offered(\"\"); generic(std::string()); reads(\"\"); /* here */ }
void log() { (void)0; }
struct File { ~File() { log(); } };
void use(std::shared_ptr<File>) {}
void shares(std::shared_ptr<File> e) { use(e); std::puts(\"\"); }
int main() {}
";

#[test]
fn a_draft_withdraws_what_a_change_elsewhere_in_the_file_has_spoiled() {
    let mut workspace = Workspace::new(&[("a.h", HEADER), ("a.cpp", SOURCE), ("sysm.toml", "refs = true")]);
    // Under the name of a C++ file, this would count from the start.
    workspace.disk.write("keeps.txt", HEADER.replace("(void)s", "static const void* at; at = &s"));
    workspace.open("a.cpp");
    for (old, new, spoiled) in [
        ("(void)w;", "kept = &w;", "move a"),
        ("/* here */", "std::string s; offered(static_cast<std::string&&>(s)); s.size();", "move b"),
        ("/* here */", "pointer = reads;", "const& d"),
        ("a.h", "keeps.txt", "move a"),
        ("(void)0;", "std::puts(\"closed\");", "move e"),
        ("sink(a); }", "sink(a); } // sysm: keep", "move a"),
        ("/* here */", "generic(Odd());", "move c"),
    ] {
        // The other users of a header could notice a share's release.
        let source = if spoiled == "move e" { SOURCE.replace("#include \"a.h\"\n", HEADER) } else { SOURCE.into() };
        workspace.set_text("a.cpp", source);
        workspace.await_proof("a.cpp");
        let before = workspace.labels("a.cpp");
        assert!(before.contains(&spoiled.into()), "{spoiled} isn't among {before:?}");
        workspace.editor.received(|_| true);
        workspace.replace("a.cpp", old, new);
        let after = workspace.labels("a.cpp");
        assert!(!after.contains(&spoiled.into()), "{new} left {after:?}");
        let statuses = workspace.editor.received(|message| message["method"] == "sysm/status");
        assert!(
            statuses.last().unwrap()["params"]["text"].as_str().unwrap().ends_with("proving"),
            "{new} had no draft"
        );
    }
}

#[test]
fn drafts_go_on_after_the_project_was_read_while_the_file_did_not_compile() {
    let mut workspace = Workspace::new(&[("a.h", HEADER), ("a.cpp", SOURCE)]);
    workspace.open("a.cpp");
    let before = workspace.labels("a.cpp");
    workspace.replace("a.cpp", "sink(a);", "sink(a); a.");
    assert!(workspace.hints("a.cpp").is_empty());
    workspace.await_proof("a.cpp");
    workspace.replace("a.cpp", "a. }", "a.size(); }");
    assert_eq!(workspace.labels("a.cpp"), Vec::from_iter(before.iter().map(|it| it.replace("move a", "copy a"))));
    assert!(
        !workspace
            .editor
            .received(|it| it["params"]["text"].as_str().is_some_and(|it| it.ends_with("proving")))
            .is_empty()
    );
}
