//! Parsing only what an edit touched, against parsing the whole text.

use sysm_calculus::Program;

use crate::support::{ALIASES_AND_MOVES, RANDOM_BIDS, for_programs};

/// Each can join, split, hide or add statements.
const INSERTED: [&str; 16] = [
    "",
    " ",
    "\n",
    ";",
    "//",
    "\"",
    "é",
    "a",
    ".",
    "}",
    "else { }",
    "(1)",
    "ref ",
    "\nz = 1\n",
    "\nfn g() { }\n",
    "// sysm: keep\n",
];

fn described(program: &Program) -> String {
    let (pragmas, errors) = (program.pragmas(), program.parse_errors());
    format!("{:?} {pragmas:?} {errors:?} {:?}", program.statements(), program.lower())
}

#[test]
fn a_reparsed_program_is_the_one_that_its_text_gives() {
    for options in [RANDOM_BIDS, ALIASES_AND_MOVES] {
        for_programs(100, options, |case| {
            let mut random = fastrand::Rng::with_seed(case.text().len() as u64);
            let mut program = Program::parse(case.text()).unwrap();
            for _ in 0..20 {
                let old = program.source().text().to_owned();
                let start = old.floor_char_boundary(random.usize(..=old.len()));
                let end = old.floor_char_boundary(start + random.choice([0, 0, 1, 30]).unwrap());
                let new = [&old[..start], random.choice(INSERTED).unwrap(), &old[end..]].concat();
                program = program.reparse(&new).unwrap();
                assert_eq!(described(&program), described(&Program::parse(&new).unwrap()), "from {old:?} to {new:?}");
                if !program.parse_errors().is_empty() {
                    program = program.reparse(old).unwrap();
                }
            }
        });
    }
}
