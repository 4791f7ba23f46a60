//! Random typing, with old hints and actions accepted at random moments.

use std::env;

use serde_json::Value;

use super::workspace::{Workspace, label};

const HEADER: &str = "#include <cstdio>
#include <string>
inline const std::string* kept;
inline void sink(std::string s) { std::puts(s.c_str()); }
inline void peek(const std::string& s) { (void)s; }
inline void report() { if (kept) std::puts(kept->c_str()); kept = nullptr; }
";

/// Each line that ends in `;` can be followed by any statement.
const SOURCE: &str = "#include \"a.h\"
static void look(const std::string& a) {
    std::string b(20, 'l');
    (void)a;
    if (kept == &b) kept = nullptr; }
static void first(std::string a) {
    std::string b(30, 'b');
    look(a);
    sink(a);
    report(); }
static void second(std::string a) {
    std::string b = a;
    peek(b);
    sink(b);
    report(); }
int main() { first(std::string(40, 'f')); second(std::string(50, 's')); }
";

/// None changes a string, so only a wrong edit can make a line of the output empty.
const STATEMENTS: [&str; 9] = [
    "sink(a);",
    "sink(b);",
    "peek(b);",
    "std::puts(a.c_str());",
    "kept = &a;",
    "{ std::string c = b; std::puts(c.c_str()); }",
    "sink(a); sink(b);",
    "(void)0; /* é😀 */ sink(b);",
    "for (int i = 0; i < 2; i++) sink(a);",
];

fn number(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// Adds or removes one statement. A user who wants a moved value again takes the move out.
fn type_something(workspace: &mut Workspace, random: &mut fastrand::Rng) {
    let text = workspace.text("a.cpp").replace("std::move(a)", "a").replace("std::move(b)", "b");
    let mut lines = Vec::from_iter(text.lines().map(String::from));
    let line = random.choice(Vec::from_iter((0..lines.len()).filter(|&it| lines[it].ends_with(';')))).unwrap();
    match random.u8(0..4) {
        0 if !lines[line].contains("std::string") && !lines[line].contains("std::string&") => drop(lines.remove(line)),
        1 => lines.insert(line + 1, "  // a comment".into()),
        _ => lines.insert(line + 1, format!("    {}", random.choice(STATEMENTS).unwrap())),
    }
    workspace.set_text("a.cpp", lines.join("\n") + "\n");
}

fn output(workspace: &Workspace) -> String {
    let compiled = workspace.disk.pipe("c++", "-std=c++17 -w -xc++ - -o program", &workspace.text("a.cpp"));
    assert_eq!(compiled.code, 0, "{}\n{}", compiled.stderr, workspace.text("a.cpp"));
    workspace.disk.pipe(workspace.disk.path("program").to_str().unwrap(), "", "").stdout
}

#[test]
fn the_file_always_compiles_and_its_hints_match_a_fresh_run() {
    let (mut random, rounds) = (fastrand::Rng::with_seed(number("SYSM_SEED", 1)), number("SYSM_CASES", 16));
    let mut workspace = Workspace::new(&[("a.h", HEADER), ("a.cpp", SOURCE), ("sysm.toml", "")]);
    workspace.open("a.cpp");
    let (mut seen, mut made, mut refused) = (Vec::<Value>::new(), 0, 0);
    for round in 0..rounds {
        if round % 8 == 0 {
            workspace.disk.write("sysm.toml", format!("refs = {}", round % 16 == 8));
            workspace.set_text("a.cpp", SOURCE.into());
            workspace.await_proof("a.cpp");
        }
        for _ in 0..random.usize(1..4) {
            type_something(&mut workspace, &mut random);
            seen.extend(workspace.hints("a.cpp").into_iter().filter(|hint| label(hint) != "copy"));
        }
        let (drafted, inferred) = (workspace.offered("a.cpp"), workspace.inferred("a.cpp"));
        workspace.await_proof("a.cpp");
        assert_eq!(workspace.offered("a.cpp"), inferred, "round {round}:\n{}", workspace.text("a.cpp"));
        assert!(
            round % 16 >= 8 || drafted.iter().all(|it| inferred.contains(it)),
            "a bold draft of\n{}",
            workspace.text("a.cpp")
        );
        seen.extend(workspace.actions("a.cpp", None));
        if random.u8(0..3) == 0 {
            let body = random.choice(["(void)s;", "kept = &s;"]).unwrap();
            workspace.disk.write("a.h", HEADER.replace("(void)s;", body));
        }
        let before = output(&workspace);
        for _ in 0..3 {
            let Some(offer) = random.choice(&seen[seen.len().saturating_sub(5)..]) else { break };
            let is_made = if offer.get("title").is_some() { workspace.run(offer) } else { workspace.accept(offer) };
            (made, refused) = (made + usize::from(is_made), refused + usize::from(!is_made));
        }
        assert_eq!(output(&workspace), before, "round {round}:\n{}", workspace.text("a.cpp"));
        assert!(workspace.text("a.cpp").matches("<utility>").count() <= 1);
    }
    assert!(made as u64 >= rounds / 4 && refused as u64 >= rounds, "{made} were made and {refused} refused");
}
