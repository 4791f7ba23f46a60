//! `sysm profile` on C++, and `infer --profile`. These need heaptrack and valgrind.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::Value;

use crate::sandbox::{Ran, Sandbox};

const SAMPLE: [(&str, &str); 3] = [
    ("copies.cpp", include_str!("../../../tests/cpp-profile/copies.cpp")),
    ("catalogue.cpp", include_str!("../../../tests/cpp-profile/catalogue.cpp")),
    ("catalogue.h", include_str!("../../../tests/cpp-profile/catalogue.h")),
];

/// Its edits save 30, 20 and 10 allocations, out of the order of the text, and one never runs.
const SMALL: &str = "#include <csignal>
#include <cstdio>
#include <string>
#include <unistd.h>
#include <utility>
#include <vector>
std::vector<std::string> kept;
void rare() { std::string a(40, 'a'); kept.push_back(a); }
void never() { std::string b(40, 'b'); kept.push_back(b); }
void often() { std::string c(40, 'c'); kept.push_back(c); } // <b>\u{1b}
void usual() { std::string d(40, 'd'); kept.push_back(d); }
int main(int count, char** words) {
    for (int i = 0; i < 30; i++) { often(); if (i < 20) usual(); if (i < 10) rare(); }
    std::puts(\"the program's own output\");
    if (count > 1 && words[1][0] == 'w') { for (int i = 0; i < 5000; i++) often(); std::fflush(stdout); pause(); }
    return count - 1;
}
";

fn build(sandbox: &Sandbox, compiler: &str, arguments: &str) {
    let built = sandbox.pipe(compiler, &format!("-std=c++17 -w {arguments} -o app"), "");
    assert_eq!(built.code, 0, "{}", built.stderr);
}

fn small() -> Sandbox {
    let sandbox = Sandbox::with(&[("a.cpp", SMALL)]);
    build(&sandbox, "g++", "-g a.cpp");
    sandbox
}

fn profile(sandbox: &Sandbox, command: &str, arguments: &str) -> Ran {
    let mut sysm = sandbox.command("sysm", "profile . --cache-dir cache");
    sysm.args(["--run", command]).args(arguments.split_whitespace()).output().unwrap().into()
}

fn json(ran: &Ran) -> Value {
    serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:?}"))
}

fn sites(profile: &Value) -> &Vec<Value> {
    profile["sites"].as_array().unwrap()
}

fn allocations(cost: &Value) -> u64 {
    cost["allocations"].as_u64().unwrap()
}

#[test]
fn each_line_gets_exactly_its_copies_with_any_compiler_and_optimisation() {
    let mut marks = BTreeMap::new();
    for (file, text) in SAMPLE {
        for (line, mark) in
            (1..).zip(text.lines()).filter_map(|(line, text)| Some((line, text.split_once("// copies ")?.1)))
        {
            marks.insert((file.to_owned(), line), mark.to_owned());
        }
    }
    let sandbox = Sandbox::with(&SAMPLE);
    let builds = ["g++ -O0", "g++ -O2", "clang++-19 -O0", "clang++-19 -O2", "clang++-19 -O2 -stdlib=libc++"];
    for (compiler, flags) in builds.map(|build| build.split_once(' ').unwrap()) {
        build(&sandbox, compiler, &format!("{flags} -g copies.cpp catalogue.cpp"));
        let found = json(&profile(&sandbox, "./app", "--output-format json -- -std=c++17"));
        let mark = |site: &Value| {
            let command = site["command"].as_str().map_or("stays", |command| command.rsplit(' ').next().unwrap());
            assert_eq!((&site["fixable"], &site["estimated"]), (&(command != "stays").into(), &Value::Null), "{site}");
            let place = (site["file"].as_str().unwrap().to_owned(), site["line"].as_u64().unwrap());
            (place, format!("{} {command}", allocations(site)))
        };
        assert_eq!(BTreeMap::from_iter(sites(&found).iter().map(mark)), marks, "{compiler} {flags}");
    }
}

#[test]
fn explain_names_each_copy_that_a_profile_charges() {
    let hidden = [("hidden.cpp", include_str!("../../../tests/cpp-profile/hidden.cpp"))];
    for (files, sources) in [(&SAMPLE[..], "copies.cpp catalogue.cpp"), (&hidden, "hidden.cpp")] {
        let sandbox = Sandbox::with(files);
        build(&sandbox, "g++", &format!("-g {sources}"));
        let found = json(&profile(&sandbox, "./app", "--output-format json -- -std=c++17"));
        assert!(sites(&found).len() > 15, "{found}");
        let explain = |what: &str| sandbox.sysm(&format!("explain {what} --with . --cache-dir cache -- -std=c++17"));
        let entries = |what: &str| json(&explain(&format!("{what} --output-format json"))).as_array().unwrap().clone();
        let of_file = BTreeMap::from_iter(files.iter().map(|&(name, _)| (name, entries(name))));
        let is_told = |copy: &Value| copy["verdict"] != "stays" || copy["help"].is_string();
        for site in sites(&found) {
            let (name, line) = (site["file"].as_str().unwrap(), &site["line"]);
            // A call that has several lines may be charged to one that doesn't name the source.
            let is_named = of_file[name].iter().any(|copy| copy["line"] == *line && is_told(copy));
            assert!(is_named || entries(&format!("{name}:{line}")).iter().any(is_told), "{site}");
        }
        let (name, text) = files[0];
        let (told, start) = (format!("\n{}", explain(name).stdout), format!("\n{name}:"));
        for (line, mark) in (1..).zip(text.lines()).filter_map(|(line, it)| Some((line, it.split_once("// why ")?.1))) {
            let (reason, words) = mark.split_once(": ").unwrap();
            let mut entries = told.split(&start).filter(|it| it.starts_with(&format!("{line}:")));
            assert!(entries.any(|it| it.contains(&format!("[{reason}]")) && it.contains(words)), "{line}: {told}");
        }
    }
}

/// Each copy of a getter or a stored parameter is saved for some callers, and only handed to the others.
const SHIFTING: &str = "#include <string>
#include <vector>
struct Shelf {
    std::string label() const { return label_; }
    void add(const std::string& item) { items_.push_back(item); }
    std::string label_ = std::string(40, 'l');
    std::vector<std::string> items_;
};
int main() {
    Shelf shelf;
    std::string lasting(40, 'k');
    size_t total = 0;
    for (int i = 0; i < 7; i++) total += shelf.label().size();
    for (int i = 0; i < 5; i++) {
        std::string own = shelf.label();
        own[0] = 'x';
        total += own[1];
    }
    for (int i = 0; i < 3; i++) shelf.add(std::string(40, 't'));
    for (int i = 0; i < 2; i++) shelf.add(lasting);
    return total + lasting.size() == 0;
}
";

#[test]
fn the_predicted_saving_is_what_the_edits_save() {
    for (files, sources) in [(&SAMPLE[..], "copies.cpp catalogue.cpp"), (&[("a.cpp", SHIFTING)], "a.cpp")] {
        let sandbox = Sandbox::with(files);
        let measure = || {
            build(&sandbox, "g++", &format!("-g {sources}"));
            json(&profile(&sandbox, "./app", "--output-format json -- -std=c++17"))
        };
        let before = measure();
        assert_eq!(sandbox.sysm("infer . --signatures --write --cache-dir cache -- -std=c++17").code, 0);
        let saved = allocations(&before["total"]) - allocations(&measure()["total"]);
        assert!(saved >= 10, "{before}");
        assert_eq!(allocations(&before["removable"]["signatures"]), saved, "{before}");
    }
}

#[test]
fn copies_that_cannot_be_told_apart_are_called_estimates() {
    let text = "#include <string>
struct Both { std::string one, other; };
int main() {
    std::string needed(40, 'n'), spare(40, 's');
    Both both{needed, spare};
    return both.one[0] + needed[0] == 0;
}
";
    let sandbox = Sandbox::with(&[("a.cpp", text)]);
    build(&sandbox, "g++", "-g a.cpp");
    let found = json(&profile(&sandbox, "./app", "--output-format json"));
    let told = Vec::from_iter(sites(&found).iter().map(|site| (allocations(site), site["fixable"] == true)));
    assert_eq!(told, [(1, false), (1, true)]);
    assert!(sites(&found).iter().all(|site| site["estimated"].as_str().unwrap().contains("can't be told apart")));
}

const RECURSIVE: &str = include_str!("../../../tests/cpp-profile/instructions.cpp");

#[test]
fn instructions_are_charged_once_to_copies_that_are_inlined_recursive_or_allocate_nothing() {
    let sandbox = Sandbox::with(&[("a.cpp", RECURSIVE)]);
    let marked =
        Vec::from_iter((1..).zip(RECURSIVE.lines()).filter(|(_, line)| line.ends_with("// copies")).map(|it| it.0));
    let instructions = |cost: &Value| cost["instructions"].as_u64().unwrap();
    for level in ["-O0", "-O2"] {
        build(&sandbox, "g++", &format!("{level} -g a.cpp"));
        let found = json(&profile(&sandbox, "true && ./app", "--cost instructions --output-format json -- -std=c++17"));
        let costs =
            BTreeMap::from_iter(sites(&found).iter().map(|site| (site["line"].as_u64().unwrap(), instructions(site))));
        assert_eq!(Vec::from_iter(costs.keys().copied()), marked, "{level}: {found}");
        assert!(
            costs.values().all(|&cost| cost >= 100) && sites(&found).iter().map(instructions).rev().is_sorted(),
            "{found}"
        );
        // At -O2, only their destruction brings them above half of the run.
        let (copies, total) = (instructions(&found["copies"]), instructions(&found["total"]));
        assert!(total / 2 < copies && copies < total, "{level}: {found}");
    }
}

#[test]
fn a_copy_that_is_deeper_than_a_stack_is_charged_to_its_line() {
    let sandbox = Sandbox::with(&[("a.cpp", RECURSIVE)]);
    build(&sandbox, "g++", "-g a.cpp");
    let found = json(&profile(&sandbox, "./app", "--output-format json -- -std=c++17"));
    let told = |site: &Value| (site["line"].as_u64().unwrap(), allocations(site), site["estimated"].is_string());
    assert_eq!(Vec::from_iter(sites(&found).iter().map(told)), [(36, 10_000, true), (35, 10_000, true)]);
}

#[test]
fn each_cost_ranks_the_sites_and_the_edits() {
    let sandbox = Sandbox::with(&[("a.cpp", &SMALL.replace("a(40,", "a(100000,").replace("d(40,", "d(70,"))]);
    build(&sandbox, "g++", "-g a.cpp");
    let lines = |all: &Vec<Value>| Vec::from_iter(all.iter().take(3).map(|it| it["line"].as_u64().unwrap()));
    let rankings = [
        ("", [8, 10, 11]),
        ("--cost allocations", [10, 11, 8]),
        ("--cost bytes", [8, 11, 10]),
        ("--cost instructions", [8, 10, 11]),
    ];
    for (flag, order) in rankings {
        let ran = profile(&sandbox, "./app", &format!("{flag} --output-format json"));
        assert_eq!(lines(sites(&json(&ran))), order, "{flag}");
        sandbox.write("costs.json", ran.stdout);
        let edits = json(&sandbox.sysm("infer a.cpp --cache-dir cache --output-format json --profile costs.json"));
        assert_eq!(lines(edits.as_array().unwrap()), order, "{flag}");
    }
    assert!(
        sandbox.sysm("infer a.cpp --profile costs.json --min-allocations 1").stderr.contains("counts instructions")
    );
}

#[test]
fn the_page_tells_of_a_source_that_was_not_analysed_and_of_where_an_alarm_is() {
    let alarmed = format!("{SMALL}int wrong(std::string s) {{ kept.push_back(std::move(s)); return s[0]; }}\n");
    let sandbox = Sandbox::with(&[("a.cpp", &alarmed), ("broken.cpp", "int broken(\n")]);
    build(&sandbox, "g++", "-g a.cpp");
    let ran = profile(&sandbox, "./app", "--html page.html");
    let page = sandbox.read("page.html");
    assert!(ran.code == 2 && page.contains("broken.cpp wasn't analysed"), "{page}");
    assert!(
        page.contains("the file has a use after a move, on line 18") && !page.contains("the function has"),
        "{page}"
    );
}

#[test]
fn the_text_and_the_page_lead_with_the_saving() {
    let sandbox = small();
    let ran = profile(&sandbox, "./app", "--html page.html");
    assert!(
        ran.stdout.starts_with("Copies are 46.5% of this run's 129 allocations, and sysm can remove 46.5%."),
        "{ran:?}"
    );
    let dearest = ran.stdout.split("\n\n").nth(1).unwrap();
    assert!(
        dearest.starts_with("a.cpp:10: 30 allocations") && dearest.contains("sysm infer: `c` is not used"),
        "{dearest}"
    );
    assert_eq!((ran.code, &*ran.stderr), (0, "the program's own output\n"));
    let page = sandbox.read("page.html");
    assert!(page.contains("<mark>c</mark>); } // &lt;b&gt;␛") && !ran.stdout.contains('\u{1b}'), "{page}");
}

#[test]
fn a_recording_from_another_folder_gives_the_same_sites() {
    let (there, here) = (small(), Sandbox::with(&[("src/a.cpp", SMALL)]));
    assert_eq!(there.pipe("heaptrack", "-o made ./app", "").code, 0);
    let recording =
        ["made.zst", "made.gz"].map(|name| there.path(name)).into_iter().find(|path| path.exists()).unwrap();
    let found = json(&here.sysm(&format!("profile src --output-format json --recording {}", recording.display())));
    assert_eq!(Vec::from_iter(sites(&found).iter().map(allocations)), [30, 20, 10]);
}

#[test]
fn a_command_that_fails_or_is_interrupted_is_still_shown() {
    let sandbox = small();
    let failed = profile(&sandbox, "./app fail >/dev/null", "--output-format json");
    assert_eq!((failed.code, allocations(&json(&failed)["copies"])), (1, 60));
    assert!(failed.stderr.starts_with("The command failed (exit status: 1)"), "{failed:?}");

    let mut sysm = sandbox.command("sysm", "profile . --cache-dir cache --output-format json --run");
    let mut running = sysm.arg("./app wait").stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut errors = BufReader::new(running.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(errors.next().unwrap(), "the program's own output");
    assert!(sandbox.command("sh", "-c").arg(format!("kill -INT {}", running.id())).status().unwrap().success());
    let interrupted = Ran::from(running.wait_with_output().unwrap());
    assert!(interrupted.code == 1 && allocations(&json(&interrupted)["copies"]) > 4000, "{interrupted:?}");
    assert!(errors.any(|line| line.starts_with("The command was interrupted")));
}

#[test]
fn what_cannot_be_measured_is_named() {
    let sandbox = Sandbox::with(&[("a.cpp", SMALL), ("notes.txt", "not a recording\n")]);
    let refuses = |ran: Ran, reason: &str| assert!(ran.code == 2 && ran.stderr.contains(reason), "{reason}: {ran:?}");
    refuses(profile(&sandbox, "./app", ""), "failed (exit status: 127) before anything was recorded");
    build(&sandbox, "g++", "a.cpp");
    refuses(profile(&sandbox, "./app", ""), "has no debug information; build it with -g");
    refuses(profile(&sandbox, "./app", "--html app"), "would overwrite");
    refuses(sandbox.command("sysm", "profile . --run ./app").env("PATH", "").output().unwrap().into(), "install it");
    build(&sandbox, "g++", "-g -static a.cpp");
    refuses(profile(&sandbox, "./app", ""), "linked dynamically");
    refuses(sandbox.sysm("profile a.cpp"), "--run or --recording");
    refuses(sandbox.sysm("profile a.cpp --recording notes.txt"), "notes.txt: it isn't a recording");
    refuses(sandbox.sysm("profile . --run ./app --html a.cpp"), "would overwrite");
}

#[test]
fn infer_ranks_its_edits_by_a_profile_and_can_leave_out_the_cold_ones() {
    let sandbox = small();
    sandbox.write("costs.json", profile(&sandbox, "./app", "--output-format json").stdout);
    let lines = |flags: &str| {
        let found = json(
            &sandbox.sysm(&format!("infer a.cpp --cache-dir cache --output-format json --profile costs.json {flags}")),
        );
        Vec::from_iter(found.as_array().unwrap().iter().map(|finding| finding["line"].as_u64().unwrap()))
    };
    assert_eq!(lines(""), [10, 11, 8, 9]);
    assert_eq!(lines("--min-allocations 1"), [10, 11, 8]);
    assert_eq!(lines("--min-allocations 21"), [10]);
    sandbox.write("a.cpp", format!("\u{feff}{}", SMALL.replace('\n', "\r\n")));
    assert_eq!(lines("--top 2"), [10, 11]);

    let written = sandbox.sysm("infer a.cpp --profile costs.json --top 1 --write");
    assert_eq!(written.stderr, "Made 1 proved move in 1 file.\n");
    assert_eq!(Vec::from_iter(sandbox.read("a.cpp").split("std::move(").skip(1).map(|rest| &rest[..2])), ["c)"]);
    let stale = sandbox.sysm("infer a.cpp --profile costs.json");
    assert!(stale.code == 2 && stale.stderr.contains("a profile of another text of a.cpp"), "{stale:?}");
}

#[test]
fn a_saved_profile_of_the_first_format_is_read() {
    let sandbox =
        Sandbox::with(&[("a.cpp", SMALL), ("costs.json", include_str!("../../../tests/cpp-profile/version-1.json"))]);
    let ran = sandbox.sysm("infer . --profile costs.json --top 1 --output-format concise");
    assert!(ran.stdout.starts_with("a.cpp:10:") && ran.stdout.ends_with("saves 30 allocations\n"), "{ran:?}");
    sandbox.write("costs.json", r#"{"version": 2}"#);
    assert!(sandbox.sysm("infer . --profile costs.json").stderr.contains("needs a newer sysm"));
}
