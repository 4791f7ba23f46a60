//! Holds the built-in models against the real libraries. `docs/models.md` tells how.
#![cfg(target_os = "linux")]

mod observed;
mod overloads;
mod table;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use observed::Observed;
use sysm_cpp_extract::Matched;
use sysm_models::{FunctionModel, Models, TypeModel};
use table::{Form, Probe};

/// A table, the standard library to build it with, and its other packages.
const PROGRAMS: &[(&str, &str, &[&str])] = &[
    ("std", "libstdc++", &[]),
    ("std", "libc++", &[]),
    ("std17", "libstdc++", &[]),
    ("c", "libstdc++", &[]),
    ("abseil", "libstdc++", &["absl_strings", "absl_flat_hash_map", "absl_btree"]),
    ("qt", "libstdc++", &["Qt5Core"]),
    ("boost", "libstdc++", &[]),
    ("eigen", "libstdc++", &["eigen3"]),
    ("fmt", "libstdc++", &["fmt"]),
    ("json", "libstdc++", &[]),
    ("json17", "libstdc++", &[]),
    ("protobuf", "libstdc++", &["protobuf"]),
];

#[derive(Default)]
struct Outcome {
    calls: Vec<Observed>,
    unrun: Vec<Probe>,
    types: BTreeSet<String>,
    /// The overloads in the headers that have the name of an entry.
    declared: BTreeSet<Matched>,
    /// Those that a probe calls.
    probed: BTreeSet<Matched>,
}

static OUTCOME: LazyLock<Outcome> = LazyLock::new(|| {
    let runs: Vec<_> = PROGRAMS
        .iter()
        .map(|&(table, library, packages)| std::thread::spawn(move || run(table, library, packages)))
        .collect();
    let mut all = Outcome::default();
    for outcome in runs.into_iter().map(|run| run.join()).collect::<Vec<_>>() {
        let outcome = outcome.expect("a table failed");
        all.calls.extend(outcome.calls);
        all.unrun.extend(outcome.unrun);
        all.types.extend(outcome.types);
        all.declared.extend(outcome.declared);
        all.probed.extend(outcome.probed);
    }
    all
});

fn output_of(command: &mut Command) -> Result<String, String> {
    let output = command.stdin(Stdio::null()).output();
    let output = output.map_err(|error| format!("{command:?}: {error}; run scripts/install-packages.sh test"))?;
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    if output.status.success() { Ok(text(&output.stdout)) } else { Err(text(&output.stderr)) }
}

fn run(table: &str, library: &str, packages: &[&str]) -> Outcome {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/probes");
    let folder =
        Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("probes-{}-{table}-{library}", std::process::id()));
    fs::create_dir_all(&folder).unwrap();
    let probes = table::read(&fs::read_to_string(sources.join(format!("{table}.txt"))).unwrap(), library);
    fs::write(folder.join("probes.cpp"), table::program(&format!("{table}.h"), &probes)).unwrap();

    let standard = if table.ends_with("17") { "-std=c++17" } else { "-std=c++23" };
    let mut flags = vec![standard.to_owned(), format!("-stdlib={library}"), format!("-I{}", sources.display())];
    // Some modelled methods are protected.
    flags.extend(["-w", "-fPIC", "-fno-access-control"].map(String::from));
    let ask = |question| match packages {
        [] => Vec::new(),
        _ => {
            let answer = output_of(Command::new("pkg-config").arg(question).args(packages)).unwrap();
            answer.split_whitespace().map(String::from).collect()
        }
    };
    flags.extend(ask("--cflags").iter().map(|flag| flag.replace("-I/", "-isystem/")));
    let mut compile = Command::new("clang++-19");
    // Otherwise the padding of a local could carry an old pointer into a result.
    compile.args(&flags).args(["-ftrivial-auto-var-init=zero", "-ferror-limit=0", "-c", "probes.cpp"]);
    // Only the sanitizer's allocator is needed. Its checks in each function would take half as long again to compile.
    let mut link = Command::new("clang++-19");
    link.args(&flags).args(["-fsanitize=address", "probes.o", "-o", "probes"]).args(ask("--libs"));
    for mut step in [compile, link] {
        output_of(step.current_dir(&folder)).unwrap_or_else(|errors| panic!("in {}:\n{errors}", folder.display()));
    }
    let ending = output_of(Command::new(folder.join("probes")).current_dir(&folder));
    let report = fs::read_to_string(folder.join("report")).unwrap_or_default();
    if let Err(errors) = ending {
        let last = report.lines().last().and_then(|line| line.split('\t').next()?.parse::<usize>().ok());
        panic!(
            "{table}.txt, {}, with {library}:\n{errors}",
            last.map_or("before any probe", |last| &probes[last].text)
        );
    }
    let survey = sysm_cpp_extract::survey_overloads(&folder.join("probes.cpp"), &flags).unwrap();
    fs::remove_dir_all(folder).unwrap();

    let mut outcome = Outcome { declared: survey.declared.into_iter().collect(), ..Outcome::default() };
    let (models, mut lines) = (Models::built_in(), report.lines());
    let mut called = BTreeMap::from_iter(survey.called);
    for (index, mut probe) in probes.into_iter().enumerate() {
        let (calls, arity) = (called.remove(&format!("probe{index}")).unwrap(), probe.arity);
        // A probe speaks only for the entry that it is judged by.
        let judged_as = |name: &str| {
            let entry = |name: &str| models.function_named(name, arity).map(std::ptr::from_ref);
            Vec::from_iter(calls.into_iter().filter(|call| entry(&call.name).is_some_and(|it| Some(it) == entry(name))))
        };
        if probe.is_unrun {
            outcome.probed.extend(judged_as(&probe.name));
            outcome.unrun.push(probe);
            continue;
        }
        probe.text = format!("{table}.txt, {}, with {library}", probe.text);
        let observed = Observed::new(probe, lines.next().unwrap());
        outcome.types.extend(observed.types.iter().cloned());
        if observed.probe.form != Form::Type {
            outcome.probed.extend(judged_as(&observed.name()));
            outcome.calls.push(observed);
        }
    }
    outcome
}

/// The entries of the files in `library`.
#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct Entries {
    r#type: Vec<TypeModel>,
    function: Vec<FunctionModel>,
}

fn entries() -> Entries {
    let mut all = Entries::default();
    for file in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("library")).unwrap() {
        let entries: Entries = toml::from_str(&fs::read_to_string(file.unwrap().path()).unwrap()).unwrap();
        all.r#type.extend(entries.r#type);
        all.function.extend(entries.function);
    }
    all
}

fn faults(models: &Models) -> Vec<String> {
    let faults_of = |call: &Observed| {
        let describe = |fault| format!("{}: {fault} ({})", call.name(), call.probe.text);
        call.faults(models).into_iter().map(describe).collect::<Vec<_>>()
    };
    OUTCOME.calls.iter().flat_map(faults_of).collect()
}

/// The names in `entries` whose entry no probe reaches. `models` must include them.
fn unprobed(models: &Models, entries: &[FunctionModel]) -> BTreeSet<String> {
    let run = OUTCOME.calls.iter().map(|call| (call.name(), call.probe.arity));
    let calls = run.chain(OUTCOME.unrun.iter().map(|probe| (probe.name.clone(), probe.arity)));
    let reached: BTreeSet<_> =
        calls.filter_map(|(name, arity)| Some((models.function_named(&name, arity)?.arity.clone(), name))).collect();
    let wanted =
        entries.iter().flat_map(|entry| entry.qualified_names().into_iter().map(|name| (entry.arity.clone(), name)));
    wanted.filter(|key| !reached.contains(key)).map(|(_, name)| name).collect()
}

#[test]
fn no_call_does_more_than_its_entry_says() {
    let faults = faults(&Models::built_in());
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_function_has_a_probe() {
    let entries = entries().function;
    assert_eq!(unprobed(&Models::built_in(), &entries), BTreeSet::new());
    let names: BTreeSet<_> = entries.iter().flat_map(FunctionModel::qualified_names).collect();
    let (run, unrun) = (OUTCOME.calls.len(), OUTCOME.unrun.len());
    println!("{} entries, {} names, {run} calls run, {unrun} only compiled", entries.len(), names.len());
}

#[test]
fn every_type_is_real() {
    let names: Vec<_> = entries().r#type.into_iter().flat_map(|entry| entry.names).collect();
    let unseen: Vec<_> = names.iter().filter(|name| !OUTCOME.types.contains(*name)).collect();
    assert!(unseen.is_empty(), "no probe has {unseen:?}");
    println!("{} types", names.len());
}

#[test]
fn a_name_without_a_probe_is_noticed() {
    let entry = "names = ['std::vector::size', 'std::vector::length']";
    let mut models = Models::built_in();
    models.add(&format!("[[function]]\n{entry}")).unwrap();
    assert_eq!(Vec::from_iter(unprobed(&models, &[toml::from_str(entry).unwrap()])), ["std::vector::length"]);
}

#[test]
fn planted_mistakes_are_caught() {
    let planted = [
        ("std::vector::push_back", "changes = ['this']", "`this` keeps a pointer to `*1`"),
        ("std::vector::push_back", "flows = ['this <- 1']", "it changes `this`"),
        ("std::vector::emplace_back", "flows = ['this <- args']", "`this` keeps a pointer to `1`"),
        ("std::vector::assign", "flows = ['this <- args']", "`this` keeps a pointer to `**1`"),
        ("std::vector::swap", "flows = ['this <- 1', '1 <- this']", "`this` keeps a pointer to `1`"),
        ("std::vector::swap", "moves = ['this <- 1', '1 <- this']", "`this` keeps a pointer to `1`"),
        ("std::basic_string::c_str", "flows = ['result <- this']", "`result` keeps a pointer to `this`"),
        ("std::map::operator[]", "flows = ['this <- 1', 'result <- &this']", "it changes `this`"),
        ("std::find_if", "flows = ['result <- 1']", "it calls a function object"),
        ("strtol", "changes = ['*2']", "`*2` keeps a pointer to `*1`"),
        ("absl::StrSplit", "flows = ['result <- args']", "`result` keeps a pointer to `1`"),
        ("QByteArray::fromRawData", "flows = ['result <- &new']", "`result` keeps a pointer to `*1`"),
        ("QString::left", "flows = ['result <- &new']", "`result` keeps a pointer to `*this`"),
        ("QVector::begin", "flows = ['this <- &new', 'new <- *this', 'result <- this']", "it changes `this`"),
    ];
    let built_in = Models::built_in();
    for (name, claims, fault) in planted {
        let mut models = built_in.clone();
        models.add(&format!("[[function]]\nnames = ['{name}']\n{claims}")).unwrap();
        let found: Vec<_> =
            OUTCOME.calls.iter().filter(|call| call.name() == name).flat_map(|call| call.faults(&models)).collect();
        assert!(found.iter().any(|found| found == fault), "{name} with {claims} gave {found:?}");
    }
}

#[test]
fn a_view_that_is_called_text_is_caught() {
    let mut models = Models::built_in();
    models.add("[[type]]\nnames = ['QLatin1String']\nkind = 'text'").unwrap();
    assert!(
        faults(&models).iter().any(|fault| fault.starts_with("QLatin1String::new: `this` keeps a pointer to `*1`"))
    );
}
