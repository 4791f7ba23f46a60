//! `verify` against the machine: no proof that some input contradicts, and no refutation that doesn't replay.

mod guarded;
mod judge;
mod mutate;
#[allow(dead_code)]
#[path = "../differential/support.rs"]
mod support;

use fastrand::Rng;
use judge::{Subject, Tally};
use support::{case_count, seed};
use sysm_calculus::Program;
use sysm_tests::generate::{Options, generate};

fn randoms(by_default: u64) -> impl Iterator<Item = Rng> {
    let mut random = Rng::with_seed(seed());
    (0..case_count(by_default)).map(move |_| random.fork())
}

/// A program of the differential suite that has inputs.
fn general(random: &mut Rng, random_bids: bool) -> Subject {
    generated(random, Options { random_bids, ..Options::default() })
}

fn generated(random: &mut Rng, options: Options) -> Subject {
    loop {
        let made = generate(random.u64(..), Options { size: random.usize(4..16), ..options });
        if !made.inputs.is_empty() {
            return Subject { text: made.text, typical: made.inputs };
        }
    }
}

fn either(random: &mut Rng) -> Subject {
    if random.bool() { general(random, false) } else { guarded::program(random, false) }
}

#[test]
fn planted_moves_are_never_proved_if_wrong() {
    let mut tally = Tally::default();
    for mut random in randoms(300) {
        // Only programs that `check` rejects, since the cheap proof settles the others.
        let is_general = random.u8(..3) == 0;
        let subjects = std::iter::repeat_with(|| {
            if is_general { general(&mut random, true) } else { guarded::program(&mut random, true) }
        });
        let subject = { subjects }.find(|subject| !support::Case::new(&subject.text, &[]).is_safe()).unwrap();
        tally.judge(&subject, None, &mut random);
    }
    println!("planted moves: {tally}");
    assert!(tally.percent(&["unknown"]) <= 5.0, "{tally}");
    for kind in ["Exhaustion", "Induction", "refuted"] {
        assert!(tally.percent(&[kind]) >= 5.0, "too few cases end in {kind}: {tally}");
    }
}

#[test]
fn planted_aliases_are_never_proved_if_wrong() {
    let mut tally = Tally::default();
    for mut random in randoms(100) {
        let options = Options { aliases: true, random_bids: random.bool(), ..Options::default() };
        let subjects = std::iter::repeat_with(|| generated(&mut random, options));
        let subject = { subjects }.find(|subject| !support::Case::new(&subject.text, &[]).is_safe()).unwrap();
        tally.judge(&subject, None, &mut random);
    }
    println!("planted aliases: {tally}");
    assert!(tally.percent(&["refuted"]) >= 10.0 && tally.percent(&["Exhaustion", "Induction"]) >= 5.0, "{tally}");
}

#[test]
fn mutants_are_never_proved_if_different() {
    let mut tally = Tally::default();
    for mut random in randoms(120) {
        let subject = either(&mut random);
        let mutant = mutate::mutant(&subject.text, &mut random);
        tally.judge(&subject, Some(&mutate::renamed(&mutant, &mut random)), &mut random);
    }
    println!("mutants: {tally}");
    assert!(tally.percent(&["unknown"]) <= 15.0, "{tally}");
    assert!(tally.percent(&["refuted"]) >= 10.0 && tally.percent(&["Matching"]) >= 10.0, "{tally}");
}

#[test]
fn harmless_rewrites_are_never_refuted() {
    let mut tally = Tally::default();
    for mut random in randoms(60) {
        let subject = either(&mut random);
        let rewritten = mutate::harmless(&subject.text, &mut random);
        tally.judge(&subject, Some(&mutate::renamed(&rewritten, &mut random)), &mut random);
    }
    println!("harmless rewrites: {tally}");
    assert!(tally.percent(&["refuted"]) == 0.0 && tally.percent(&["unknown"]) <= 15.0, "{tally}");
}

/// A proof here means that the formula for the operator gives just what the machine does.
#[test]
fn operators_mean_what_they_do_on_the_machine() {
    let operands = ["-9223372036854775807 - 1", "-7", "-1", "0", "2", "9223372036854775807", "true", "\"é\""];
    for operator in ["+", "-", "*", "/", "%", "==", "!=", "<", "<=", ">", ">=", "&&", "||"] {
        for left in operands {
            let arms = |result: &dyn Fn(&str) -> String| {
                let arm = |right| format!("if a == {left} && b == {right} {{ c = {}; c? }}\n", result(right));
                format!("supply a, b\n{}", operands.map(arm).concat())
            };
            let on_machine = |right: &str| {
                let run = support::Case::new(format!("c = ({left}) {operator} ({right}); c?"), &[]).on_machine(false);
                run.trace.first().map_or("1 / 0".into(), |line| line[4..].replace("-9223372036854775808", operands[0]))
            };
            let [one, other] =
                [arms(&|_| format!("a {operator} b")), arms(&on_machine)].map(|text| Program::parse(text).unwrap());
            let verdict = sysm_theories::compare(&one, &other, &Default::default()).unwrap().verdict;
            assert!(matches!(verdict, sysm_theories::Verdict::Proved(_)), "{left} {operator}: {verdict:?}");
        }
    }
}

/// Where the executor claims to know how an operation ends, or what it gives, the machine agrees.
#[test]
fn nothing_false_is_proved_of_operations_on_data() {
    let operands =
        ["0", "-1", "1.5", "-1e308", "\"\"", "\"é\"", "[]", "[1]", "[true]", "{a = 1}", "put(dict(), 0, 1)", "fn() {}"];
    let binary = ["+", "-", "*", "/", "%", "==", "<", ">="].map(|operator| format!("c = a {operator} b"));
    let others = [
        "c = [-a, len(b)]",
        "c = a[b]",
        "c = put(a, b, 2)",
        "c = [a]; c[0] += b",
        "c = [a]; c[0].a = b",
        "c = [pop(a), range(b, 1)]",
        "c = [has(a, b), get(a, b, 7)]",
    ];
    let is_proved = |one: &str, other: &str| {
        let [one, other] = [one, other].map(|text| Program::parse(text).unwrap());
        sysm_theories::same_effect(&one, &other).is_ok()
    };
    let (mut known, mut all) = (0, 0);
    for operation in binary.iter().map(String::as_str).chain(others) {
        for (a, b) in operands.iter().flat_map(|a| operands.map(|b| (a, b))) {
            let text = format!("a = {a}; b = {b}; {operation}");
            let shown = format!("{text}; c?");
            let result = support::Case::new(&shown, &[]).on_machine(false).trace.pop();
            let is_right = match &result {
                None => {
                    assert!(!is_proved(&text, ""), "{text} fails");
                    is_proved(&text, "c = 1 / 0")
                }
                Some(line) => {
                    for wrong in ["c = 1 / 0", "c = true", "c = false", "c = 0", "c = 0.0", "c = []"] {
                        assert!(wrong == line || !is_proved(&shown, &format!("{wrong}; c?")), "{text} gives {line}");
                    }
                    is_proved(&shown, &format!("{line}; c?"))
                }
            };
            (known, all) = (known + usize::from(is_right), all + 1);
        }
    }
    println!("operations: {known} of {all} known exactly");
    assert!(known * 10 >= all * 9, "{known} of {all}");
}
