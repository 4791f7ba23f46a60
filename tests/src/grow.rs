//! Programs at the edge of safety: each is a safe one with one more statement, somewhere in its loops and branches.
//!
//! They use the enumerator's few names and patterns, but are longer than it could ever list.

use crate::enumerate::{COMPUTED, FUNCTIONS, PARTS, WHOLE};
use crate::generate::random::Random;

/// Where a statement can be added.
const GAP: &str = "§";

const COMPOUND: &[&str] = &[
    "if 0 < 1 { § } else { § }",
    "if 1 < 0 { § }",
    "if 1 < 0 { §break }",
    "if 0 < 1 { §continue }",
    "if 1 < 0 { §return @Y }",
    "for i in range(2) { § }",
    "for X in @Y { § }",
    "while true { §break }",
];

const CONTEXTS: &[&str] = &[
    "a = start(); REST",
    "fn run(a) { REST } run(start())",
    "fn run(ref a) { REST } run(start())",
    "fn run(fwd a) { REST } a = start(); run(ref a)",
    "run = fn[a = start()]() { REST }; run(); run()",
];

/// Gives a value that can be looped over and has two fields, as its parts do.
const START: &str = "fn start() { v = [[1]]; for i in range(3) { w = v; v = [w]; v.f = w; v.g = w } return v }\n";

/// Tries `attempts` statements, and keeps each for which `keep` accepts the whole text. Some texts have static errors.
pub fn grow(seed: u64, attempts: usize, mut keep: impl FnMut(String) -> bool) {
    let mut random = Random(seed);
    let functions: String = FUNCTIONS.iter().map(|(_, function)| format!("{function}\n")).collect();
    let mut text = random.pick(CONTEXTS).replace("REST", "b = start(); c = start()\n§");
    for _ in 0..attempts {
        let gaps: Vec<usize> = text.match_indices(GAP).map(|(offset, _)| offset).collect();
        let mut longer = text.clone();
        longer.insert_str(random.pick(&gaps), &format!("{GAP}{};\n", statement(&mut random)));
        if keep([START, &functions, &longer.replace(GAP, "")].concat()) {
            text = longer;
        }
    }
}

fn statement(random: &mut Random) -> String {
    let patterns = random.pick(&[WHOLE, WHOLE, PARTS, PARTS, COMPUTED, COMPOUND]);
    let pattern = random.pick(patterns);
    let fill = |character: char| match character {
        'X' | 'Y' | 'Z' => [random.pick(&["a", "b", "c"]), random.pick(&["", "", "", "", ".f", ".g"])].concat(),
        '@' => random.pick(&["", "move ", "ref ", "ref "]).into(),
        _ => character.into(),
    };
    pattern.chars().map(fill).collect()
}
