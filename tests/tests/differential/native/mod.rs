//! Compiled programs against the machine.

mod batch;
mod copies;
mod fusion;
mod judge;
mod lines;
mod passed;
mod reduce;
mod respell;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use batch::Build;
use judge::{Agreement, Expected, Failure, Way, has_fused, judge};
use rayon::prelude::*;
use reduce::{Failing, reduce};
use sysm_tests::generate::Options;

use crate::exhaustive::{families, for_short_programs};
use crate::rules::rules;
use crate::support::{
    ALIASES, ALIASES_AND_MOVES, COPIES, Case, DICTS, FILES, HIDING, INDICES, LIBRARY, LOOPS, NUMBERS, PIPELINES,
    RANDOM_BIDS, SCALARS, SHAPES, SHARING, UPDATES, case_count, seed, setting,
};

/// Each kind of generated program, and how many in a hundred are of it. The rest are short programs.
const KINDS: &[(&str, u64, Options)] = &[
    ("pipelines", 16, PIPELINES),
    ("loops", 9, LOOPS),
    ("shapes", 10, SHAPES),
    ("updates", 6, UPDATES),
    ("sharing", 8, SHARING),
    ("numbers", 7, NUMBERS),
    ("indices", 7, INDICES),
    ("dicts", 7, DICTS),
    ("scalars", 6, SCALARS),
    ("library", 3, LIBRARY),
    ("library", 1, HIDING),
    ("files", 3, FILES),
    ("copies", 3, Options { size: 12, ..COPIES }),
    ("random bids", 2, Options { size: 12, ..RANDOM_BIDS }),
    ("aliases", 2, Options { size: 10, ..ALIASES }),
    ("aliases", 1, Options { size: 10, ..ALIASES_AND_MOVES }),
];

/// About how many the enumerator writes.
const SHORT_PROGRAMS: u64 = 160_000;

/// Large batches make light of the runtime, which each compiles again, and several can run at once.
const LARGEST_BATCH: usize = 1500;
const FEWEST_BATCHES: usize = 4;

/// One program in so many is also compiled in another way.
const CANONICAL_STRIDE: usize = 10;
const OPTIMISED_STRIDE: usize = 40;

/// Generating a program takes a while, so its batch does that.
type Maker = Box<dyn Fn() -> Case + Sync>;

type Counts = BTreeMap<(&'static str, &'static str), usize>;

#[test]
fn compiled_programs_agree_with_the_machine() {
    let (programs, has_failed) = (programs(case_count(3000)), AtomicBool::new(false));
    let batch = programs.len().div_ceil(FEWEST_BATCHES).min(LARGEST_BATCH);
    let batches = programs.par_chunks(batch).take_any_while(|_| !has_failed.load(Ordering::Relaxed)).map(compare);
    let batches: Vec<_> =
        batches.inspect(|(_, failing)| _ = has_failed.fetch_or(!failing.is_empty(), Ordering::Relaxed)).collect();
    let (mut counts, mut failures) = (Counts::new(), Vec::new());
    for (facts, failing) in batches {
        facts.into_iter().for_each(|fact| *counts.entry(fact).or_default() += 1);
        failures.extend(failing);
    }
    counts.iter().for_each(|((kind, fact), count)| println!("{kind}: {count} {fact}"));
    let total = counts.iter().filter(|((_, fact), _)| *fact == "programs").map(|(_, count)| count).sum();
    assert!(failures.is_empty(), "{}", report(failures, total));
    for (kind, fact, percent) in [
        ("pipelines", "fused", 50..=95),
        ("pipelines", "fused, and fault", 5..=50),
        ("pipelines", "fault on another line", 0..=5),
        ("pipelines", "keep a list", 25..=90),
        ("loops", "fused", 15..=90),
        ("numbers", "have narrow integers", 40..=100),
        ("shapes", "have tagged values", 25..=85),
        ("shapes", "error", 10..=50),
        ("updates", "have tagged values", 20..=70),
        ("short", "hole", 10..=90),
    ] {
        let share = 100 * counts.get(&(kind, fact)).unwrap_or(&0) / counts[&(kind, "programs")];
        assert!(percent.contains(&share), "{share}% of {kind} {fact}, which is outside {percent:?}");
    }
}

/// Each of these once showed a fault of the compiler.
#[test]
fn reduced_programs_agree_with_the_machine() {
    let files = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("native-cases")).unwrap();
    let cases = Vec::from_iter(files.map(|file| {
        let text = fs::read_to_string(file.unwrap().path()).unwrap();
        let inputs = Vec::from_iter(text.lines().filter_map(|line| line.strip_prefix("// input: ")).map(String::from));
        Case::new(text, &inputs)
    }));
    let ways = [Build::Sanitized, Build::Optimised].map(|build| {
        [(false, true), (false, false), (true, false)].map(|(canonical, fusion)| Way::new(canonical, fusion, build))
    });
    let trials = Vec::from_iter(cases.iter().flat_map(|case| ways.as_flattened().iter().map(move |&way| (case, way))));
    assert!(!trials.is_empty());
    for (verdict, (case, way)) in judge(&trials).into_iter().zip(trials) {
        if let Err(Failure { symptom, details }) = verdict {
            panic!("{}\n{way:?}\n{symptom}\n{details}", case.text());
        }
    }
}

#[test]
fn the_rules_hold_when_compiled() {
    let cases = Vec::from_iter(rules().map(|(case, _)| case));
    let trials = Vec::from_iter(cases.iter().map(|case| (case, Way::new(false, true, Build::Sanitized))));
    let failures = cases.iter().zip(judge(&trials)).filter_map(|(case, verdict)| {
        verdict.err().map(|Failure { symptom, details }| format!("{}\n{symptom}\n{details}\n", case.text()))
    });
    let failures: String = failures.collect();
    assert!(failures.is_empty(), "{failures}");
}

/// About `count` programs with their kinds, in no order.
fn programs(count: u64) -> Vec<(&'static str, Maker)> {
    let mut random = fastrand::Rng::with_seed(seed());
    let mut programs = Vec::<(_, Maker)>::new();
    for &(kind, percent, options) in KINDS {
        for _ in 0..count * percent / 100 {
            let (size, seed) = (random.usize(2..=options.size), random.u64(..));
            programs.push((kind, Box::new(move || generated(seed, Options { size, ..options }))));
        }
    }
    let stride = (SHORT_PROGRAMS / (count - programs.len() as u64)).clamp(1, 1000).try_into().unwrap();
    for_short_programs(&families(false), stride, |case| {
        let text = case.text().to_owned();
        programs.push(("short", Box::new(move || Case::new(&text, &[]).laid_out())));
    });
    random.shuffle(&mut programs);
    programs
}

fn generated(seed: u64, options: Options) -> Case {
    let (case, mut random) = (Case::generated(seed, options).laid_out(), fastrand::Rng::with_seed(seed));
    match random.u8(..10) {
        0 => respell::renamed(&case, &mut random),
        1 | 2 => respell::scattered(&case, || random.u8(..3) == 0),
        _ => case,
    }
}

/// What is to be counted of each program, by its kind, and the programs that fail.
fn compare(programs: &[(&'static str, Maker)]) -> (Vec<(&'static str, &'static str)>, Vec<Failing>) {
    let cases = Vec::from_iter(programs.iter().map(|(_, make)| make()));
    let (mut facts, mut failures, mut trials, mut compared) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for (index, (case, &(kind, _))) in cases.iter().zip(programs).enumerate() {
        let Some(expected) = Expected::of(case, false) else { continue };
        let mut ways = vec![Way::new(false, true, Build::Sanitized), Way::new(false, false, Build::Sanitized)];
        if index % CANONICAL_STRIDE == 0 && Expected::of(case, true).is_some() {
            ways.push(Way::new(true, (index / CANONICAL_STRIDE).is_multiple_of(2), Build::Sanitized));
            facts.push((kind, "also canonical"));
        }
        if index % OPTIMISED_STRIDE == 1 {
            ways.push(Way::new(false, true, Build::Optimised));
            facts.push((kind, "also optimised"));
        }
        trials.extend(ways.iter().map(|&way| (case, way)));
        compared.push((kind, case, expected.ending.name(), ways));
    }
    let mut verdicts = judge(&trials).into_iter();
    for (kind, case, ending, ways) in compared {
        let verdicts = Vec::from_iter(ways.into_iter().zip(verdicts.by_ref()));
        facts.extend([(kind, "programs"), (kind, ending)]);
        if let (_, Ok(Agreement { translation, faults_elsewhere })) = &verdicts[0] {
            let properties = [
                ("fused", has_fused(translation)),
                ("fused, and fault", has_fused(translation) && ending != "ok"),
                ("fault on another line", *faults_elsewhere),
                ("keep a list", translation.lists.iter().any(|list| !list.is_fused)),
                ("have narrow integers", translation.code.contains("Narrow<")),
                ("defer faults", translation.defers_faults),
                ("have tagged values", translation.code.contains("Value(")),
            ];
            facts.extend(properties.into_iter().filter(|&(_, holds)| holds).map(|(fact, _)| (kind, fact)));
        }
        // The simplest way to fail is the unfused one.
        let failed = verdicts.into_iter().filter_map(|(way, verdict)| Some((way, verdict.err()?)));
        if let Some((way, failure)) = failed.min_by_key(|(way, _)| (way.options.canonical, way.options.fusion)) {
            let failing = Failing { case: Case::new(case.text(), &case.inputs), way, failure };
            save(&failing);
            failures.push(failing);
        }
    }
    (facts, failures)
}

/// The smallest program that can be found for each of the commonest symptoms.
fn report(mut failures: Vec<Failing>, total: usize) -> String {
    let mut text = format!("{} of {total} programs fail; each is in {}\n", failures.len(), folder().display());
    failures.sort_by_key(|failing| failing.case.text().len());
    let mut by_symptom = BTreeMap::<_, (usize, Failing)>::new();
    for failing in failures {
        by_symptom.entry(failing.failure.symptom.clone()).or_insert((0, failing)).0 += 1;
    }
    let mut examples = Vec::from_iter(by_symptom.into_values());
    examples.sort_by_key(|&(count, _)| std::cmp::Reverse(count));
    let (counts, mut examples): (Vec<_>, Vec<_>) = examples.into_iter().unzip();
    let reduced = examples.len().min(setting("SYSM_REDUCE").unwrap_or(5) as usize);
    reduce(&mut examples[..reduced]);
    for (count, failing) in counts.iter().zip(&examples) {
        text += &format!("\n{count} like {}:\n{}", save(failing).display(), described(failing));
    }
    text
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("native")
}

/// The program, then comments, so that its lines keep their numbers.
fn described(Failing { case, way, failure }: &Failing) -> String {
    let inputs: String = case.inputs.iter().map(|input| format!("input: {input}\n")).collect();
    let notes = format!("{inputs}{way:?}\n{}\n{}", failure.symptom, failure.details);
    notes.lines().take(12).fold(case.text().into(), |text, line| format!("{text}// {line}\n"))
}

fn save(failing: &Failing) -> PathBuf {
    let path = folder().join(format!("{:016x}.sysm", sysm_base::fingerprint(failing.case.text().as_bytes())));
    fs::create_dir_all(folder()).unwrap();
    fs::write(&path, described(failing)).unwrap();
    path
}
