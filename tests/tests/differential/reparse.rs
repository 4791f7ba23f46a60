//! Parsing only what an edit touched, against parsing the whole text.

use std::cell::Cell;

use sysm_base::Span;
use sysm_base::host::bids::Bids;
use sysm_calculus::Program;
use sysm_system_m::editor::Document;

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
    let carried = Cell::new(0);
    for options in [RANDOM_BIDS, ALIASES_AND_MOVES] {
        for_programs(100, options, |case| {
            let mut random = fastrand::Rng::with_seed(case.text().len() as u64);
            let mut program = Program::parse(case.text()).unwrap();
            for _ in 0..20 {
                let old = program.source().text().to_owned();
                let start = old.floor_char_boundary(random.usize(..=old.len()));
                let end = old.floor_char_boundary(start + random.choice([0, 0, 1, 30]).unwrap());
                let new = [&old[..start], random.choice(INSERTED).unwrap(), &old[end..]].concat();
                let mut graphs = program.lower().graphs;
                let revision;
                (program, revision) = program.reparse(&new).unwrap();
                assert_eq!(described(&program), described(&Program::parse(&new).unwrap()), "from {old:?} to {new:?}");
                graphs.retain_mut(|graph| revision.is_some_and(|revision| revision.carry_over(graph)));
                let fresh = format!("{:?}", program.lower().graphs);
                assert!(graphs.iter().all(|graph| fresh.contains(&format!("{graph:?}"))), "from {old:?} to {new:?}");
                carried.set(carried.get() + graphs.len());
                if !program.parse_errors().is_empty() {
                    program = program.reparse(old).unwrap().0;
                }
            }
        });
    }
    assert!(carried.get() > 100, "only {} graphs were carried over", carried.get());
}

#[test]
fn a_revised_document_has_the_hints_and_findings_of_a_new_one() {
    let text = "fn a(x) { y = x; y? }\nfn b(x) { y = move x; x? }\nfn c() { }\nfn d() { }\nfn e() { }\n\
        fn f(x) { y = x; z = x; return d } fn g() { } fn h() { } fn i() { }\nfn j(x) { y = move x; x? }\n";
    let described = |document: &Document| (document.sites(Span::new(0, u32::MAX)), document.findings());
    for (old, new) in [
        ("fn d() {", "\n\nfn d() {"),
        ("fn d()", "fn other()"),
        ("fn a(", "\u{feff}fn a("),
        ("fn d() {", "fn d(ref r) {"),
        ("fn i() { }", "fn i() { } // sysm: keep"),
        ("fn a(x) { y = x;", "fn a(x) {\ny = x; x?"),
    ] {
        let edited = text.replace(old, new);
        for (from, to) in [(text, edited.as_str()), (&edited, text)] {
            let document = Document::new(from);
            assert_ne!(described(&document), described(&Document::new("")));
            assert_eq!(described(&document.revised(to)), described(&Document::new(to)), "{to}");
        }
    }
}

#[test]
fn a_text_that_is_shorter_than_a_new_byte_order_mark_is_analysed_again() {
    assert_eq!(Document::new("a?").revised("\u{feff}a?").findings(), Document::new("\u{feff}a?").findings());
}
