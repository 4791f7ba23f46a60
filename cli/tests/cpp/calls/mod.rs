//! The compiler's list of calls: each call in the code that clang generates must be in the facts of its function.

mod audit;
mod compiled;
mod names;

use std::path::Path;

use audit::{Audit, Findings};
use sysm_cpp_extract::{Command, Database, Extracted, Request};
use sysm_facts::Op;

use crate::faults::Case;
use crate::sandbox::{CLANG, Sandbox};
use crate::{chosen, precompiled};

fn read(command: &Command) -> Result<(Vec<compiled::Function>, Extracted), String> {
    let request = Request::new(command.clone());
    let extracted = sysm_cpp_extract::extract(&request).map_err(|failure| failure.reason)?;
    Ok((compiled::functions(&command.file, &command.directory, &command.flags), extracted))
}

/// libclang enters a command's folder, so that stays the one that all the tests share.
fn command_for(sandbox: &Sandbox, file: &str, flags: &str) -> Command {
    let header = precompiled::header(sandbox, CLANG, &format!("-std=gnu++20 {flags}"));
    let absolute = |word: &str| match word.strip_prefix("-I").unwrap_or(word) {
        folder if sandbox.path(folder).is_dir() => word.replace(folder, sandbox.path(folder).to_str().unwrap()),
        _ => word.into(),
    };
    let mut flags = Vec::from_iter(flags.split_whitespace().map(absolute));
    flags.extend(header.into_iter().flat_map(|header| ["-include-pch".into(), format!("{header}.gch")]));
    Command::alone(&sandbox.path(file), &flags)
}

fn total(all: impl IntoIterator<Item = Findings>) -> Findings {
    all.into_iter().fold(Findings::default(), |mut total, findings| {
        total.described += findings.described;
        total.exact += findings.exact;
        total.unknown += findings.unknown;
        total.omissions.extend(findings.omissions);
        total
    })
}

#[track_caller]
fn complete(findings: Findings) -> Findings {
    let omissions = Vec::from_iter(findings.omissions.iter().map(String::as_str));
    assert!(omissions.is_empty(), "the facts lack these:\n{}", omissions.join("\n"));
    findings
}

#[test]
fn each_call_of_each_case_is_in_its_facts() {
    let folders = ["cpp-cases", "cpp-refs", "cpp-calls", "cpp-faults/wrong-edits"];
    let check = |_: &str, case: Case| {
        let (sandbox, (paths, flags)) = (case.sandbox(), case.arguments());
        let is_given = |name: &str| paths.split(' ').any(|path| path == "." || name.starts_with(path));
        let sources = case.files.iter().filter(|(name, _)| name.ends_with(".cpp") && is_given(name));
        // One case has a unit that isn't meant to compile.
        let sources = sources.filter(|(name, _)| name != "logger.cpp");
        let units = sources.map(|(name, _)| read(&command_for(&sandbox, name, flags)).unwrap());
        complete(total(units.map(|(compiled, extracted)| Audit::new(&compiled, &extracted).run())))
    };
    let total = total(chosen::each(folders.into_iter().flat_map(Case::all_below), check));
    assert!(!chosen::are_all() || (total.described > 2000 && total.unknown * 10 < total.described), "{total:?}");
}

#[test]
fn a_planted_omission_is_found() {
    let text = "#include <vector>
void declared();
struct Key { ~Key() { declared(); } bool operator==(const Key&) const { return true; } };
struct Holder { Key key; };
struct Shape { virtual void draw(); };
template <class T> void generic(T) {}
void twice() {
    declared();
    declared();
}
void implicit() { Holder holder; }
bool through_library(const std::vector<Key>& keys) { return keys == keys; }
void modelled(std::vector<int>& numbers) { numbers.clear(); }
void dynamic(Shape& shape) { shape.draw(); generic(1); }
void instantiates() { generic('a'); }
";
    let sandbox = Sandbox::with(&[("a.cpp", text)]);
    let (compiled, extracted) = chosen::POOL.install(|| read(&command_for(&sandbox, "a.cpp", "-std=c++20"))).unwrap();
    let omissions = |extracted: &Extracted| Vec::from_iter(Audit::new(&compiled, extracted).run().omissions);
    assert_eq!(omissions(&extracted), [""; 0]);
    let plants = [
        ("twice", "declared", "a.cpp:9: `twice` calls `declared`"),
        ("implicit", "~Key", "a.cpp:11: `implicit` calls `Key::~Key` by way of `~Holder`"),
        (
            "through_library",
            "Key::operator==",
            "a.cpp:12: `through_library` calls `Key::operator==` by way of `operator==`",
        ),
        ("modelled", "clear", "a.cpp:13: `modelled` calls `clear`"),
        ("dynamic", "draw", "a.cpp:14: `dynamic` calls through a pointer"),
    ];
    for (caller, callee, expected) in plants {
        let mut planted = extracted.clone();
        let facts = &mut planted.facts;
        let ops = &mut facts.functions.iter_mut().find(|function| function.name == caller).unwrap().ops;
        let is_call =
            |(op, _): &(Op, _)| matches!(op, Op::Call(it) if facts.callees[&it.callee].name.ends_with(callee));
        let last = ops.iter().rfind(|op| is_call(op)).unwrap().1;
        ops.retain(|op| !is_call(op) || (caller == "twice" && op.1 != last));
        assert_eq!(omissions(&planted), [expected]);
    }
    let mut planted = extracted.clone();
    let bodies = &mut planted.files[0].bodies;
    bodies.remove(bodies.iter().position(|(at, _)| extracted.facts.functions[*at].name == "generic").unwrap());
    assert!(omissions(&planted).iter().any(|omission| omission.ends_with("has no facts")));
}

#[test]
#[ignore = "needs a project's compilation database in SYSM_DATABASE"]
fn each_call_of_a_real_project_is_in_its_facts() {
    let path = std::env::var("SYSM_DATABASE").expect("SYSM_DATABASE names no compile_commands.json");
    let database = Database::open(&Database::file_at(Path::new(&path))).unwrap();
    let commands = database.files().map(|file| (file.display().to_string(), database.commands(file)[0].clone()));
    let commands = Vec::from_iter(commands.filter(|(_, command)| !command.is_c()));
    let check = |_: &str, command: Command| {
        let (compiled, extracted) = read(&command).unwrap();
        Audit::new(&compiled, &extracted).run()
    };
    let findings = total(chosen::each(commands, check));
    let Findings { described, exact, unknown, .. } = findings;
    println!("{described} calls are described, {exact} are other operations, and {unknown} are in unknown code");
    complete(findings);
}
