//! Deep and long programs, on a test thread's ordinary stack.

use sysm_calculus::{MAX_FILE_BYTES, MAX_NESTING, Program, Refusal};

use crate::{lowered, parse};

/// A prefix, what opens a level, the core, and what closes a level.
const NESTS: &[[&str; 4]] = &[
    ["x = ", "(", "y", ")"],
    ["x = ", "[", "y", "]"],
    ["x = ", "{a = ", "y", "}"],
    ["x = ", "f(", "y", ")"],
    ["x = ", "a[", "y", "]"],
    ["x = ", "at(", "y", ", 0).f"],
    ["x += ", "min(1, ", "y", ")"],
    ["x = ", "a || a && a == a + a * -(", "y", ")"],
    ["x = ", "fn[c = ", "y", "]() {}"],
    ["", "if c {\n", "y?", "}\n"],
    ["", "if c {} else {\n", "y?", "}\n"],
    ["", "while c {\n", "y?", "}\n"],
    ["", "for x in xs {\n", "y?", "}\n"],
    ["", "f = fn() {\n", "y?", "}\n"],
];

fn nested([prefix, open, core, close]: [&str; 4], levels: usize) -> String {
    [prefix, &open.repeat(levels), core, &close.repeat(levels)].concat()
}

#[track_caller]
fn assert_parses_lowers_and_formats(text: &str) {
    let program = parse(text);
    assert_eq!(program.lower().errors, []);
    let formatted = program.formatted().unwrap();
    assert!(formatted.split_whitespace().flat_map(str::chars).eq(text.split_whitespace().flat_map(str::chars)));
}

#[test]
fn the_deepest_nesting_is_handled() {
    NESTS.iter().for_each(|&nest| assert_parses_lowers_and_formats(&nested(nest, MAX_NESTING)));
}

#[test]
fn one_level_more_is_refused() {
    for &nest in NESTS {
        let line = if nest[1].ends_with('\n') { 257 } else { 1 };
        assert_eq!(Program::parse(nested(nest, MAX_NESTING + 1)).err(), Some(Refusal::TooDeep { line }), "{nest:?}");
    }
}

#[test]
fn a_mistake_at_the_deepest_level_is_one_error() {
    for &[prefix, open, _, close] in NESTS {
        let program = parse(nested([prefix, open, "@", close], MAX_NESTING));
        assert_eq!(program.lower().errors.len(), 1, "{open}");
    }
}

#[test]
fn many_unclosed_brackets_on_separate_statements_are_not_nesting() {
    let program = parse("fn f() {\n    x = g(1\n}\n".repeat(300).replace("fn f", "f = fn") + "fn good() {}");
    assert_eq!(program.parse_errors().len(), 300);
    assert!(lowered(&program).contains(&"fn good".into()));
}

#[test]
fn long_chains_are_not_nesting() {
    for [first, link, last] in [
        ["x = a", " + a", ""],
        ["x = a", " * a - a < a && a || a", ""],
        ["x = ", "-!", "a"],
        ["x = a", ".b", ""],
        ["a", ".b", " = 1"],
        ["x = a", "[i]", ""],
        ["x = f()", ".b[0]", ""],
        ["a", "[0].b", " += 1"],
        ["a", "[0]", "?"],
        ["if c {}", " else if c { x = a }", " else {}"],
    ] {
        assert_parses_lowers_and_formats(&[first, &link.repeat(100_000), last].concat());
    }
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    assert_eq!(Program::parse("\0".repeat(MAX_FILE_BYTES as usize + 1)).err(), Some(Refusal::TooLarge));
}
