//! `sysm explain`, and the words of a hint.

use serde_json::Value;

use crate::project::{USER, project};
use crate::sandbox::Sandbox;

const TEXT: &str = "#include <memory>
#include <string>
#include <vector>
void sink(std::string);
struct Node { int value; };
struct Failure { Failure(std::string); };
void twice(std::string s, int number) {
    sink(s);
    int other = number;
    sink(s);
}
int changed(const std::string& original) {
    std::string own = original;
    return (own += '.').size();
}
void spelled(std::vector<std::string>& all, std::string s, std::shared_ptr<Node>& out) {
    all.push_back(s);
    auto node = std::make_shared<Node>();
    out = node;
}
void thrown(std::string s) {
    for (int round = 0; round < 9; ++round)
        if (round == 5) throw Failure(s);
}
";

fn explain(arguments: &str) -> String {
    let ran = Sandbox::with(&[("a.cpp", TEXT)]).sysm(&format!("explain {arguments}"));
    assert_eq!(ran.code, 0, "{ran:?}");
    ran.stdout
}

#[test]
fn each_copy_that_costs_gets_one_short_entry() {
    insta::assert_snapshot!(explain("a.cpp"));
    assert!(explain("--lowered a.cpp").lines().count() > 40);
}

#[test]
fn a_line_gets_only_its_own_entries() {
    assert_eq!(explain("a.cpp:10"), "a.cpp:10:10: `s` (std::string) can be a move\n");
    assert_eq!(explain("a.cpp:10:10"), explain("a.cpp:10"));
    assert_eq!(Sandbox::with(&[("a.cpp", TEXT)]).sysm("explain a.cpp:99").code, 2);
}

#[test]
fn json_has_the_reason_and_the_use_behind_it() {
    let copies: Vec<Value> = serde_json::from_str(&explain("--output-format json a.cpp")).unwrap();
    let on_line = |line: u64| copies.iter().find(|copy| copy["line"] == line).unwrap();
    assert_eq!([&on_line(8)["verdict"], &on_line(8)["reason"]], ["stays", "used-again"]);
    assert_eq!(on_line(8)["move"]["chain"][0]["line"], 10);
    assert!(on_line(23)["verdict"] == "move" && on_line(23)["in_loop"] == false);
}

#[test]
fn no_reason_blames_the_copy_itself() {
    let text = "#include <string>\n#include <utility>\nbool sink(std::string);
void part(const std::pair<std::string, int>& pair) { auto own = pair; sink(own.first); }
void jump() { std::string s; again: if (sink(s)) goto again; }\n";
    let sandbox = Sandbox::with(&[("a.cpp", text)]);
    let (told, stats) = (sandbox.sysm("explain a.cpp").stdout, sandbox.sysm("infer --refs --stats a.cpp").stderr);
    assert!(told.contains("[moved-from]") && told.contains("the next round"), "{told}");
    assert!(stats.contains(" 1  not const&: the variable is to be moved from"), "{stats}");
}

#[test]
fn the_colon_of_a_loop_is_not_named_as_a_source() {
    let text = "#include <string>
int list(const std::string& name) { int n = 0; for (auto s : {name}) n += s.size(); return n; }
int array(const std::string (&names)[2]) { int n = 0; for (auto s : names) n += s.size(); return n; }\n";
    let told = Sandbox::with(&[("a.cpp", text)]).sysm("explain a.cpp").stdout;
    assert!(!told.contains("`:`") && told.matches("`s` (std::string) can be `const&`").count() == 2, "{told}");
}

#[test]
fn code_that_isnt_understood_is_not_blamed_on_a_comment() {
    let text = "#include <string>\nint f(const std::string& x) { return ({ std::string y = x; (int)y.size(); }); }\n";
    let told = Sandbox::with(&[("a.cpp", text)]).sysm("explain --refs a.cpp").stdout;
    assert!(told.contains("[unknown-code]") && !told.contains("[comment]"), "{told}");
}

#[test]
fn a_header_is_read_through_its_includers_and_has_the_reason_of_stats() {
    let header = "inline void pass(std::string s) { keep(s); sink(s); }\n";
    let start = "#include <string>\nconst std::string* kept;\nvoid sink(std::string);\n";
    let source = format!("{start}void keep(const std::string& s) {{ kept = &s; }}\n{USER}");
    let sandbox = project(header, &[("a.cpp", "", &source)]);
    let (explained, stats) = (sandbox.sysm("explain include/shared.h:1"), sandbox.sysm("infer --stats include"));
    let reason = stats.stderr.lines().find_map(|line| line.split_once("kept: ")).unwrap().1;
    assert!(explained.stdout.contains(&format!("stays a copy: {reason}")), "{explained:?} {stats:?}");
}

#[test]
fn a_function_whose_name_begins_with_operator_is_like_any_other() {
    let text = "#include <string>\nvoid NAME(std::string);\nstruct Box { static void NAME(std::string); };
void plain(std::string s) { NAME(s); }\nvoid member(std::string s) { Box::NAME(s); }\n";
    for name in ["operands", "operators"] {
        let ran = Sandbox::with(&[("a.cpp", &text.replace("NAME", name))]).sysm("explain a.cpp");
        assert_eq!(ran.stdout.matches("can be a move").count(), 2, "{name}: {ran:?}");
    }
}

#[test]
fn a_global_that_other_code_may_read_has_no_empty_name() {
    let text = "#include <string>\nstd::string g;\nvoid sink(std::string);\nvoid f() { sink(g); g = \"x\"; }\n";
    let told = Sandbox::with(&[("a.cpp", text)]).sysm("explain --lowered a.cpp").stdout;
    assert!(told.contains("other code may read it on line 4") && !told.contains("``"), "{told}");
}

#[test]
fn a_copy_that_one_instantiation_needs_has_its_name_and_its_reason() {
    let text = "#include <string>\nvoid sink(std::string);
template <class T> static int f() { std::string s(40, 's'); T kept = s; sink(s); return kept[0]; }
int main() { return f<std::string>() + f<const std::string&>(); }\n";
    let told = Sandbox::with(&[("a.cpp", text)]).sysm("explain a.cpp -- -std=c++17").stdout;
    assert!(told.contains("as `f<const std::string &>` has it [used-again]"), "{told}");
}
