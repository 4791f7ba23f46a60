//! The cache changes how long a run takes, and nothing else.

use std::fs;
use std::path::PathBuf;
use std::process::Stdio;

use crate::project::{self, MOVER, project};
use crate::sandbox::{Ran, Sandbox};

/// A class of its own keeps `<string>` out, which would take most of the time.
const HEADER: &str = "#pragma once
#include <utility>
struct Text { int size = 0; Text(const Text& t) : size(t.size) {} Text(Text&& t) : size(t.size) { t.size = 0; } };
void sink(Text), note(const Text&);
";
const CALLER: &str = "#include \"shared.h\"\nvoid caller(Text t) { note(t); sink(t); }\n";
const READER: &str = "#include \"shared.h\"\nconst Text* kept;\nvoid note(const Text& t) { KEEP; }\n";
const INFER: &str = "infer --refs --unsafe-fixes --include-utility=false --output-format concise src include";

fn two_units() -> Sandbox {
    project(HEADER, &[("a.cpp", "", CALLER), ("b.cpp", "-DKEEP=0", READER)])
}

fn said(ran: Ran) -> (i32, String, String) {
    (ran.code, ran.stdout, ran.stderr)
}

fn entries(sandbox: &Sandbox) -> Vec<PathBuf> {
    let paths = fs::read_dir(sandbox.path("build/.sysm-cache")).unwrap().map(|entry| entry.unwrap().path());
    let mut entries = Vec::from_iter(paths.filter(|path| path.extension().is_some_and(|it| it == "sysm-cache")));
    entries.sort();
    entries
}

/// An entry that is written again gets this folder's seal.
fn contents(sandbox: &Sandbox) -> Vec<Vec<u8>> {
    entries(sandbox).iter().map(|entry| fs::read(entry).unwrap()).collect()
}

#[test]
fn random_edits_give_the_same_results_with_and_without_it() {
    let sandbox = two_units();
    let database = sandbox.read("build/compile_commands.json");
    let twice = "inline void twice(Text t) { sink(t); sink(t); }\n";
    let model = "[[function]]\nnames = [\"note\"]\nflows = [\"world <- &1\"]\n";
    // An empty text removes the file.
    let versions: [(&str, &[&str]); 7] = [
        ("src/a.cpp", &[CALLER, &CALLER.replace("note(t); sink", "sink(t); note"), &format!("\n{CALLER}")]),
        ("src/b.cpp", &[READER, &READER.replace("KEEP", "kept = &t"), &READER.replace("KEEP", "?")]),
        ("include/shared.h", &[HEADER, &[HEADER, twice].concat(), &format!("{HEADER}#include \"late.h\"\n")]),
        ("include/late.h", &["", twice]),
        ("src/shared.h", &["", &HEADER.replace("sink(Text)", "sink(const Text&)")]),
        ("build/compile_commands.json", &[&database, &database.replace("KEEP=0", "KEEP='kept=&t'")]),
        ("sysm.toml", &["", "models = [\"note.toml\"]", "distrust-libraries = false"]),
    ];
    sandbox.write("note.toml", model);
    let (mut random, mut results) = (fastrand::Rng::with_seed(11), std::collections::BTreeSet::new());
    for step in 0..60 {
        let (name, texts) = versions[random.usize(..versions.len())];
        match texts[random.usize(..texts.len() + 1) % texts.len()] {
            "" => drop(fs::remove_file(sandbox.path(name))),
            text => sandbox.write(name, text),
        }
        // Times must not matter, so every file has the same one.
        let _ = fs::File::open(sandbox.path(name)).map(|file| file.set_modified(std::time::UNIX_EPOCH));
        let cached = said(sandbox.sysm(INFER));
        assert_eq!(cached, said(sandbox.sysm(&format!("{INFER} --no-cache"))), "step {step}, {name}");
        results.insert(cached);
    }
    assert!(results.len() > 8, "the edits hardly matter: {results:?}");
}

/// No change is to the file that has the copies, so each reaches its functions through the rest of the program.
#[test]
fn a_kept_verdict_follows_callees_callers_types_overriders_and_unbuilt_files() {
    let header = "#pragma once
#include <string>
using Text = std::string;
void sink(Text), note(const Text&), relay(const Text&), show(const Text&), offered(Text&&);
struct Record { Text text; int size = 0; };
";
    let copies = "#include \"shared.h\"
void lends(Text t) { relay(t); sink(t); }
void offered(Text&& t) { sink(t); }
void shows(Text t) { show(t); sink(t); }
int reads(const Record& r, double* mean) { Record copy = r; *mean = 0; return copy.size; }
";
    let callers = "#include \"shared.h\"
void relay(const Text& t) { note(t); }
void offers(Text t) { offered(std::move(t)); /* later */ }
int main() {}
";
    let callees = "#include \"shared.h\"
const Text* kept;
void note(const Text& t) { /* note */ }
struct Base { virtual void see(const Text&) {} } *base;
void show(const Text& t) { base->see(t); }
// derived
";
    let sandbox = project(header, &[("a.cpp", "", copies), ("b.cpp", "", callers), ("c.cpp", "", callees)]);
    sandbox.write("src/mock.cpp", "#include \"shared.h\"\n// mock\n");
    let mut changes = [
        ("src/c.cpp", "/* note */", "kept = &t;"),
        ("src/b.cpp", "/* later */", "note(t);"),
        ("include/shared.h", "size = 0; }", "size = 0; double more; }"),
        ("src/c.cpp", "// derived", "struct Keeper : Base { void see(const Text& t) override { kept = &t; } } keeper;"),
        ("src/mock.cpp", "// mock", "void relay(const Text&) {}"),
    ];
    let mut toggle = |index: usize| {
        let (name, old, new) = &mut changes[index];
        sandbox.write(name, sandbox.read(name).replace(*old, new));
        std::mem::swap(old, new);
    };
    let run = |mode: &str| {
        let command = format!(
            "infer {mode} --accept moved-from-state --include-utility=false --output-format concise src include"
        );
        let cached = said(sandbox.sysm(&command));
        assert_eq!(cached, said(sandbox.sysm(&format!("{command} --no-cache"))));
        Vec::from_iter(cached.1.lines().filter(|line| line.starts_with("src/a.cpp")).map(String::from))
    };
    let all = run("--refs");
    for index in 0..5 {
        toggle(index);
        assert!(run("--refs").len() < all.len(), "change {index} took back none of {all:?}");
        toggle(index);
    }
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..16 {
        toggle(random.usize(..5));
        run(["--refs", "--refs", "--signatures"][random.usize(..3)]);
    }
}

#[test]
fn a_new_header_counts_even_if_only_a_macro_names_it() {
    let cases = [
        ("#define HAS(name) __has_include(name)\n#if HAS(<deep/new.h>)\n#error found\n#endif\n", "include/deep/new.h"),
        (
            "#define HAS __has_include\n#define N(x) <x.h>\n#if HAS(N(deep/new))\n#error found\n#endif\n",
            "include/deep/new.h",
        ),
        ("#define JOIN(a, b) a##b\n#if JOIN(__has_, include)(<new.cfg>)\n#error found\n#endif\n", "include/new.cfg"),
        ("#define NAME \"deep/old.h\"\n#include NAME\n", "src/deep/old.h"),
    ];
    for (text, added) in cases {
        let sandbox = project(HEADER, &[("a.cpp", "", text)]);
        ["include/deep/old.h", "src/deep/other.h"].iter().for_each(|name| sandbox.write(name, ""));
        assert_eq!(sandbox.sysm("check src/a.cpp").code, 0);
        assert!(!entries(&sandbox).is_empty());
        sandbox.write(added, "#error found\n");
        assert_eq!(sandbox.sysm("check src/a.cpp").code, 2, "{added}");
    }
}

#[test]
fn damaged_and_missing_entries_do_no_harm() {
    let sandbox = two_units();
    let expected = said(sandbox.sysm(INFER));
    assert!(expected.1.contains("move it"), "{expected:?}");
    for (index, entry) in entries(&sandbox).iter().enumerate() {
        let mut bytes = fs::read(entry).unwrap();
        let middle = bytes.len() / 2;
        bytes[middle] ^= 1;
        fs::write(entry, &bytes[..[bytes.len(), middle, 0][index % 3]]).unwrap();
        // With one more file to report on, no earlier result fits, and every unit's facts are loaded.
        sandbox.write(&format!("other/{index}.h"), "");
        assert_eq!(sandbox.sysm("check src other").code, 0);
        assert_eq!(said(sandbox.sysm(INFER)), expected);
    }
    entries(&sandbox).iter().step_by(2).for_each(|entry| fs::remove_file(entry).unwrap());
    assert_eq!(sandbox.sysm("check src").code, 0);
    assert_eq!(said(sandbox.sysm(INFER)), expected);
}

#[test]
fn runs_at_once_and_a_killed_one_do_no_harm() {
    let sandbox = two_units();
    let expected = said(sandbox.sysm(&format!("{INFER} --no-cache")));
    assert!(!sandbox.path("build/.sysm-cache").exists());
    let start = |more: &str| {
        let mut command = sandbox.command("sysm", &format!("{INFER} {more}"));
        command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    };
    let (mut killed, runs) = (start(""), ["", "", "--cache-size 0"].map(start));
    while !sandbox.path("build/.sysm-cache").exists() {
        std::thread::yield_now();
    }
    killed.kill().and_then(|()| killed.wait()).unwrap();
    runs.into_iter().for_each(|run| assert_eq!(said(run.wait_with_output().unwrap().into()), expected));
    assert_eq!(said(sandbox.sysm(&format!("{INFER} --cache-size 0"))), expected);
    assert_eq!(entries(&sandbox), [""; 0].map(PathBuf::from));
}

#[test]
fn shards_from_other_checkouts_add_up() {
    let linker = two_units();
    for shard in ["1/2", "2/2"] {
        let sandbox = two_units();
        assert_eq!(sandbox.sysm(&format!("index --shard {shard}")).stderr, "Indexed 1 unit.\n");
        for entry in entries(&sandbox) {
            linker.write(
                &format!("build/.sysm-cache/{}", entry.file_name().unwrap().display()),
                fs::read(&entry).unwrap(),
            );
        }
    }
    let (before, named) = (contents(&linker), "--cache-dir build/.sysm-cache");
    assert_eq!(linker.sysm(&format!("index {named}")).stderr, "Indexed 2 units.\n");
    assert!(contents(&linker) == before, "a unit was read again");
    assert_eq!(said(linker.sysm(&format!("{INFER} {named}"))), said(linker.sysm(&format!("{INFER} --no-cache"))));
}

#[test]
fn a_cache_that_came_with_the_checkout_is_not_used() {
    // The cache doesn't notice `__FILE__`, so the other checkout's entry says that this compiles.
    let text = "static_assert(sizeof(__FILE__) == sizeof(HERE));\n";
    let sandbox = Sandbox::with(&[("one/a.cpp", text), ("one/sysm.toml", "")]);
    let size = sandbox.path("one/a.cpp").canonicalize().unwrap().as_os_str().len() + 1;
    sandbox.write("one/compile_flags.txt", format!("-DHERE=char[{size}]\n"));
    assert_eq!(sandbox.sysm("check one").code, 0);
    assert_eq!(sandbox.pipe("cp", "-a one other", "").code, 0);
    let named = "check other --cache-dir other/.sysm-cache";
    assert_eq!(sandbox.sysm(named).code, 0, "the user may vouch for it");
    ["init -q", "add -f ."]
        .iter()
        .for_each(|it| assert_eq!(sandbox.pipe("git", &format!("-C other {it}"), "").code, 0));
    assert!(sandbox.sysm(named).stderr.contains("came with the checkout"));
    assert_eq!(sandbox.sysm("check other").code, 2);
    assert_eq!(sandbox.pipe("cp", "-a one third", "").code, 0);
    sandbox.write("third/sysm.toml", "cache-dir = \".sysm-cache\"");
    assert_eq!(sandbox.sysm("check third").code, 2);
}

#[test]
fn a_project_cannot_put_it_outside_itself() {
    let cases = [
        ("cache-dir = \"../outside/new\"", None),
        ("cache-dir = \"missing/../../outside\"", None),
        ("cache-dir = \"link/new\"", Some(("link", "../outside"))),
        ("build-dir = \"../outside\"", None),
        ("build-dir = \".\"", Some((".sysm-cache", "../outside"))),
        ("", Some(("build", "../outside"))),
        ("", Some(("compile_commands.json", "../outside/compile_commands.json"))),
    ];
    for (settings, link) in cases {
        let database = r#"[{"directory": "../app", "file": "a.cpp", "command": "c++ a.cpp"}]"#;
        let sandbox = Sandbox::with(&[("app/a.cpp", ""), ("app/sysm.toml", settings)]);
        sandbox.write("outside/compile_commands.json", database);
        if !settings.is_empty() {
            sandbox.write("app/compile_commands.json", database);
        }
        link.inspect(|(name, target)| std::os::unix::fs::symlink(target, sandbox.path("app").join(name)).unwrap());
        assert_eq!(sandbox.sysm("check app").code, 0);
        assert_eq!(fs::read_dir(sandbox.path("outside")).unwrap().count(), 1, "{settings} {link:?}");
    }
}

#[test]
fn a_forced_header_that_was_missing_is_found_once_it_is_there() {
    let sandbox = project(project::HEADER, &[("a.cpp", "-include made/first.h", MOVER)]);
    assert_eq!(sandbox.sysm("infer src").code, 2);
    sandbox.write("build/made/first.h", "");
    assert_eq!(sandbox.sysm("infer src").code, 0);
}
