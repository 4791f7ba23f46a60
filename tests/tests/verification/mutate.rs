//! Changed copies of a program.

use std::collections::BTreeSet;

use fastrand::Rng;
use sysm_base::{Edit, Span};
use sysm_calculus::resolved::{Builtin, ExprKind};
use sysm_calculus::token::Tokens;
use sysm_calculus::{Program, library};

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
    (" += ", " -= "),
    (" * ", " + "),
    ("min(", "max("),
    ("keys(", "values("),
    ("upper(", "lower("),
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
    let mutant = |_| if random.u8(..3) == 0 { rearranged(text, random) } else { random.choice(&places).map(edited) };
    let mutants = (0..20).filter_map(mutant);
    { mutants }.find(is_valid).unwrap_or_else(|| format!("{text}\nadded = 1; added?"))
}

/// The program with a statement dropped, doubled or moved past the next, or with one variable read for another.
fn rearranged(text: &str, random: &mut Rng) -> Option<String> {
    let program = Program::parse(text).ok()?;
    let resolved = program.resolve().ok()?;
    let routine = random.choice(resolved.routines.iter().filter(|routine| !routine.is_library).collect::<Vec<_>>())?;
    let (mut blocks, mut reads) = (vec![&routine.statements], Vec::new());
    routine.walk(&mut |statement| {
        blocks.extend(statement.blocks().map(|block| &block.statements));
        statement.walk_expressions(&mut |expr| {
            if let ExprKind::Read(place) | ExprKind::Take(place, ..) = &expr.kind {
                reads.push(place.span);
            }
        });
    });
    let block = random.choice(blocks).filter(|block| !block.is_empty())?;
    let at = random.usize(..block.len());
    let (one, next) = (block[at].span, block.get(at + 1).map(|next| next.span));
    let copy = |to: Span, from: Span| Edit::new(to, program.text(from).to_owned());
    let edits = match random.u8(..5) {
        0 => vec![Edit::new(one, "")],
        1 => vec![Edit::new(one, format!("{0}; {0}", program.text(one)))],
        2 => vec![copy(*random.choice(&reads)?, *random.choice(&reads)?)],
        _ => vec![copy(one, next?), copy(next?, one)],
    };
    Some(program.source().edited(&edits))
}

/// The program with other names for some of its functions and locals.
pub fn renamed(text: &str, random: &mut Rng) -> String {
    let program = Program::parse(text).unwrap();
    let resolved = program.resolve().unwrap();
    let spans = Tokens::of(text).spans;
    let word = |at: usize| spans.get(at).map_or("", |&span| program.text(span));
    let mut names: BTreeSet<&str> = program.function_names().map(|name| program.text(name)).collect();
    names.extend(resolved.routines.iter().filter(|routine| !routine.is_library).flat_map(|routine| &routine.locals));
    // Markets, captures and fields are seen from outside, and a built-in's name may be a local elsewhere.
    let mut fixed: BTreeSet<&str> = resolved.routines.iter().flat_map(|routine| routine.captures.clone()).collect();
    fixed.extend(program.supplied().into_iter().chain(program.demanded().map(|name| program.text(name.root))));
    let is_field = |at: usize| word(at - 1) == "." || matches!(word(at - 1), "{" | ",") && word(at + 1) == "=";
    fixed.extend((1..spans.len()).filter(|&at| is_field(at)).map(word));
    names.retain(|name| !fixed.contains(name) && library::function(name).is_none() && Builtin::named(name).is_none());
    names.retain(|_| random.bool());
    let edits = spans.iter().filter(|&&span| names.contains(program.text(span)));
    program.source().edited(&edits.map(|span| Edit::new(Span::at(span.end), "_renamed")).collect::<Vec<_>>())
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
