//! Formatting keeps the tree, the comments and the pinned sites, and a second time changes nothing.
#![no_main]

use sysm_calculus::Program;
use sysm_calculus::token::Tokens;
use sysm_tests::print::print;

fn comments(program: &Program) -> Vec<&str> {
    Tokens::of(program.source().text()).comments.iter().map(|&span| program.text(span).trim_end()).collect()
}

fn pins(program: &Program) -> Vec<bool> {
    program.lower().graphs.iter().flat_map(|graph| graph.sites()).map(|site| site.pinned.is_some()).collect()
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(program) = Program::parse(text) else { return };
    let Some(text) = program.formatted() else { return };
    let formatted = Program::parse(&*text).unwrap();
    assert_eq!(formatted.formatted(), Some(text));
    assert_eq!(print(&formatted), print(&program));
    assert_eq!(comments(&formatted), comments(&program));
    assert_eq!(pins(&formatted), pins(&program));
});
