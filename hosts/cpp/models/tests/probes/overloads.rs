//! Every overload: sysm gives a built-in entry to those in `src/probed.txt` alone, so that must list what is run.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::process::Command;

use sysm_cpp_extract::Matched;
use sysm_models::Overload;

use crate::{OUTCOME, output_of};

fn is_modelled(declaration: &Matched) -> bool {
    Overload::probed(&declaration.name).any(|probed| probed.covers(&declaration.overload))
}

/// The first line of the list, which tells the libraries that it was made with.
fn heading() -> String {
    let gcc = output_of(Command::new("g++").arg("-dumpversion")).unwrap();
    let abseil = output_of(Command::new("pkg-config").args(["--modversion", "absl_strings"])).unwrap();
    format!("# Written by tests/probes/overloads.rs, with libstdc++ {} and Abseil {}.\n", gcc.trim(), abseil.trim())
}

fn by_name<'m>(declarations: impl IntoIterator<Item = &'m Matched>) -> BTreeMap<&'m str, BTreeSet<&'m Overload>> {
    let mut all = BTreeMap::<_, BTreeSet<_>>::new();
    for declaration in declarations {
        all.entry(&*declaration.name).or_default().insert(&declaration.overload);
    }
    all
}

fn lines(overloads: BTreeMap<&str, BTreeSet<&Overload>>) -> String {
    let line = |(name, all): (&str, BTreeSet<&Overload>)| {
        all.into_iter().fold(name.to_owned(), |line, overload| format!("{line}\t{overload}")) + "\n"
    };
    overloads.into_iter().map(line).collect()
}

#[test]
fn the_list_has_just_the_overloads_that_are_run() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/probed.txt");
    let (listed, run) = (std::fs::read_to_string(&path).unwrap(), by_name(&OUTCOME.probed));
    if std::env::var_os("SYSM_BLESS").is_some() {
        return std::fs::write(path, heading() + &lines(run)).unwrap();
    }
    let is_run = |it: &Matched| run.get(&*it.name).is_some_and(|all| all.iter().any(|run| run.covers(&it.overload)));
    let unrun = lines(by_name(OUTCOME.declared.iter().filter(|it| is_modelled(it) && !is_run(it))));
    assert!(unrun.is_empty(), "these get a model, and no probe runs them:\n{unrun}");
    // Other versions of the libraries have other overloads.
    if listed.starts_with(&heading()) {
        let wanted = heading() + &lines(run);
        let [listed, wanted] = [&listed, &wanted].map(|text| BTreeSet::from_iter(text.lines()));
        let differences = Vec::from_iter(listed.symmetric_difference(&wanted));
        assert!(differences.is_empty(), "run this with SYSM_BLESS=1, since these differ: {differences:#?}");
    }
}

#[test]
fn an_overload_that_no_probe_runs_is_unknown() {
    let run = BTreeSet::from_iter(OUTCOME.probed.iter().map(|it| &it.place));
    let (same, others): (Vec<_>, Vec<_>) = OUTCOME.declared.iter().partition(|it| run.contains(&it.place));
    let (alike, unknown): (Vec<_>, Vec<_>) = others.into_iter().partition(|it| is_modelled(it));
    println!(
        "{} declarations are run, {} are like one that is, {} are unknown:",
        same.len(),
        alike.len(),
        unknown.len()
    );
    let unknown = lines(by_name(unknown));
    println!("{unknown}");
    // With an execution policy and with an allocator.
    for (name, overload) in [("std::sort", "(T T T T)"), ("std::tuple::new", "(in T ...)")] {
        let mut line = unknown.lines().filter(|line| line.starts_with(&format!("{name}\t")));
        assert!(line.any(|line| line.contains(overload)), "{name}{overload} has a model, or isn't declared");
    }
}
