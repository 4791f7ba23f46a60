//! Generated programs print the same after `infer --write`, and allocate less.
//!
//! `SYSM_CPP_SEEDS=10..20` runs other seeds.

use rayon::prelude::*;

use crate::sandbox::Sandbox;
use crate::{compiler, generator};

const FUNCTIONS: usize = 100;

#[test]
fn generated_programs_print_the_same_with_fewer_allocations() {
    let seeds = std::env::var("SYSM_CPP_SEEDS").unwrap_or("0..1".into());
    let (first, end) = seeds.split_once("..").expect("SYSM_CPP_SEEDS is a range, such as 10..20");
    (first.parse::<u64>().unwrap()..end.parse().unwrap()).into_par_iter().for_each(compare);
}

fn compare(seed: u64) {
    let original = generator::program(seed, FUNCTIONS);
    let sandbox = Sandbox::with(&[("before.cpp", &original), ("after.cpp", &original)]);
    let run = |file| compiler::run(&sandbox, file, "-fsanitize=address");
    let rewrite = || {
        let ran = sandbox.sysm("infer --write --stats after.cpp");
        assert_eq!(ran.code, 0, "seed {seed}: {ran:?}");
        (ran.stderr, run("after.cpp"))
    };
    let (before, (stats, after)) = rayon::join(|| run("before.cpp"), rewrite);
    let rewritten = sandbox.read("after.cpp");

    let outputs = before.stdout.split("function ").zip(after.stdout.split("function "));
    for ((before, after), source) in outputs.zip(rewritten.split("Text function")) {
        assert!(before == after, "seed {seed}: the output changed in\nText function{source}");
    }
    assert!(before.stdout == after.stdout, "seed {seed}: the output changed");
    let [before, after] = [before, after].map(|ran| ran.stderr.parse::<u64>().unwrap());
    assert!(after < before, "seed {seed}: {before} allocations became {after}");

    let moved = rewritten.matches("std::move(").count();
    let kept = stats.lines().find(|line| line.ends_with("may be used again")).unwrap_or_else(|| panic!("{stats}"));
    let kept: usize = kept.split_whitespace().next().unwrap().parse().unwrap();
    assert!(moved > FUNCTIONS && kept > FUNCTIONS, "seed {seed}: {stats}");
    let checked = sandbox.sysm("check after.cpp");
    assert_eq!(checked.code, 0, "seed {seed}: {}{}", checked.stdout, checked.stderr);
    println!("seed {seed}: {moved} moved, {kept} kept, {before} allocations became {after}");
}
