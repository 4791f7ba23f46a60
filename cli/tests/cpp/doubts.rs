//! Accepting doubts by name.

use crate::sandbox::Sandbox;

const DOUBTFUL: &str = "#include <cstdio>
#include <memory>
#include <string>
#include <utility>
struct File { ~File() { std::puts(\"closed\"); } };
struct Socket { ~Socket() { std::puts(\"closed\"); } };
void use(std::shared_ptr<File>), use(std::shared_ptr<Socket>), use(std::string), unseen(std::string*);
void f(std::shared_ptr<File> file) { use(file); std::puts(\"done\"); }
void g(std::shared_ptr<Socket> socket) { use(socket); std::puts(\"done\"); }
void h(std::string text) { unseen(&text); use(text); }
";

fn moved(settings: &str, flags: &str) -> Vec<&'static str> {
    let sandbox = Sandbox::with(&[("a.cpp", DOUBTFUL), ("sysm.toml", settings)]);
    let ran = sandbox.sysm(&format!("infer --write {flags} a.cpp"));
    assert_eq!(ran.code, 0, "{ran:?}");
    let text = sandbox.read("a.cpp");
    ["file", "socket", "text"].into_iter().filter(|name| text.contains(&format!("std::move({name})"))).collect()
}

#[test]
fn a_doubt_is_accepted_by_name_for_all_types_or_for_one() {
    assert_eq!(moved("", ""), [""; 0]);
    assert_eq!(moved("", "--accept earlier-release"), ["file", "socket"]);
    assert_eq!(moved("", "--accept earlier-release:Socket"), ["socket"]);
    assert_eq!(moved("accept = [\"earlier-release:File\"]", "--accept unseen-function"), ["file", "text"]);
    assert_eq!(moved("", "--unsafe-fixes"), ["file", "socket", "text"]);
}

#[test]
fn a_doubt_that_is_accepted_for_a_template_holds_for_its_instantiations() {
    let source = "#include <string>
#include <utility>
template <class T> struct Loud { Loud(const Loud& it) { value = it.value; } Loud(Loud&&) = default; T value; };
struct Holder { Loud<std::string> text; };
void use(Holder);
void f(Holder holder) { use(holder); }
";
    for (name, is_moved) in [("Loud", true), ("Lou", false), ("Loud<int>", false)] {
        let sandbox = Sandbox::with(&[("a.cpp", source)]);
        sandbox.sysm(&format!(
            "infer --write --accept unseen-function --accept unread-caller --accept hand-written:{name} a.cpp"
        ));
        assert_eq!(sandbox.read("a.cpp").contains("std::move(holder)"), is_moved, "{name}");
    }
}

#[test]
fn a_name_that_is_no_doubt_is_refused_with_those_that_are() {
    let sandbox = Sandbox::with(&[("a.cpp", DOUBTFUL)]);
    for name in ["used-again", "earlier"] {
        let ran = sandbox.sysm(&format!("infer --write --accept {name} a.cpp"));
        assert!(ran.code == 2 && ran.stderr.contains(name) && ran.stderr.contains("hand-written"), "{ran:?}");
    }
    assert_eq!(sandbox.read("a.cpp"), DOUBTFUL);
}
