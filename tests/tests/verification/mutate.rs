//! Changed copies of a program.

use fastrand::Rng;
use sysm_calculus::Program;

/// Small edits, most of which change the meaning where they are reached.
const EDITS: &[(&str, &str)] = &[
    (" + ", " - "),
    (" - ", " + "),
    (" < ", " <= "),
    (" <= ", " < "),
    (" > ", " >= "),
    (" == ", " != "),
    (" && ", " || "),
    (" / ", " % "),
    ("true", "false"),
    ("break", "continue"),
    ("continue", "break"),
    (".a", ".b"),
    (".b", ".a"),
    ("0", "1"),
    ("1", "2"),
    ("2", "3"),
    ("?", " = null"),
    ("?", " = 0"),
    ("= x", "= move x"),
    ("(x", "(move x"),
];

pub fn mutant(text: &str, random: &mut Rng) -> String {
    let mut places: Vec<_> =
        EDITS.iter().flat_map(|&(old, new)| text.match_indices(old).map(move |(at, _)| (at, old, new))).collect();
    places.retain(|&(at, ..)| !text[..at].rsplit('\n').next().is_some_and(|line| line.starts_with("demand")));
    let edited = |&(at, old, new): &(usize, &str, &str)| [&text[..at], new, &text[at + old.len()..]].concat();
    let is_valid = |text: &String| Program::parse(text).is_ok_and(|program| program.lower().errors.is_empty());
    let mutants = (0..20).filter_map(|_| random.choice(&places)).map(edited);
    { mutants }.find(is_valid).unwrap_or_else(|| format!("{text}\nadded = 1; added?"))
}

/// The program with observations made through a temporary, and with a dead store.
pub fn harmless(text: &str, random: &mut Rng) -> String {
    let is_name = |name: &&str| name.chars().all(|each| each.is_alphanumeric() || each == '.');
    let rewritten = |line: &str| match line.strip_suffix('?').filter(is_name) {
        Some(name) if random.bool() => format!("boxed = {{inside = {name}}}; boxed.inside?\n"),
        _ if line.starts_with("for ") && random.bool() => format!("dead = [0]; {line}\n"),
        _ => format!("{line}\n"),
    };
    text.lines().map(rewritten).collect::<String>() + "dead = 1\n"
}
