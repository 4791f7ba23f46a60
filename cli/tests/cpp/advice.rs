//! Copies that cost and that no edit can safely remove.

use crate::sandbox::Sandbox;

const COSTLY: &str = "#include <string>
#include <utility>
#include <vector>
struct Logged { std::string text; ~Logged() {} };
struct Slow {
    std::string text;
    Slow() = default;
    Slow(const Slow&) = default;
    Slow(Slow&& other) : text(std::move(other.text)) {}
};
void sink(std::string), keep(Logged);
void suppressed(Logged& logged) { keep(std::move(logged)); }
void throwing(std::vector<Slow>& all) { all.push_back(Slow()); }
void constant(const std::string& text) { sink(std::move(text)); }
";

fn advice(sandbox: &Sandbox, arguments: &str) -> (i32, Vec<(u64, String)>) {
    let ran = sandbox.sysm(&format!("infer --output-format json {arguments} a.cpp"));
    let findings: Vec<serde_json::Value> = serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"));
    let entry = |it: &serde_json::Value| (it["line"].as_u64().unwrap(), it["code"].as_str().unwrap().to_owned());
    (ran.code, findings.iter().map(entry).collect())
}

#[test]
fn advice_fails_a_check_only_if_it_is_asked_for() {
    let sandbox = Sandbox::with(&[("a.cpp", COSTLY)]);
    assert_eq!(advice(&sandbox, "--check"), (0, vec![]));
    let expected = [(4, "suppressed-move"), (9, "throwing-move"), (12, "copying-move"), (14, "copying-move")];
    let expected = Vec::from(expected.map(|(line, code)| (line, code.to_owned())));
    assert_eq!(advice(&sandbox, "--check --advice"), (1, expected.clone()));
    sandbox.write("sysm.toml", "advice = true");
    assert_eq!(advice(&sandbox, "--check"), (1, expected));
}

#[test]
fn a_person_gets_advice_unasked_and_it_edits_nothing() {
    let sandbox = Sandbox::with(&[("a.cpp", COSTLY)]);
    let ran = sandbox.sysm("infer a.cpp");
    assert!(ran.code == 0 && ran.stdout.contains("declare it `noexcept`"), "{ran:?}");
    assert_eq!(sandbox.sysm("infer --advice --write a.cpp").code, 0);
    assert_eq!(sandbox.read("a.cpp"), COSTLY);
}

#[test]
fn code_that_has_followed_the_advice_gets_none() {
    let mended = COSTLY.replace(" ~Logged() {}", "").replace("other) :", "other) noexcept :");
    let sandbox = Sandbox::with(&[("a.cpp", &mended.replace("const std::string&", "std::string&"))]);
    assert_eq!(advice(&sandbox, "--check --advice"), (0, vec![]));
}
