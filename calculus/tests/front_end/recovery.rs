//! One mistake gives one error, and hides neither the next mistake nor the bodies around it.

use sysm_base::Code;

use crate::{lowered, parse};

fn error_lines(text: &str) -> Vec<u32> {
    let program = parse(text);
    let errors = program.lower().errors;
    assert!(errors.iter().all(|error| error.code == Code::Syntax), "{text}\n{errors:#?}");
    errors.iter().map(|error| program.source().line(error.span.start)).collect()
}

/// Statements with one mistake each.
const MISTAKES: &[&str] = &[
    "x = = 1",
    "x = 1 +",
    "x =",
    "x = f(1, 2",
    "x = f(1 2)",
    "x = [1, 2",
    "x = [1, 2)",
    "x = (1 + 2",
    "x = 1)",
    "x = {a = 1, b}",
    "x = {a: 1}",
    "x = \"open",
    "x = \"\\q\"",
    "x = 99999999999999999999",
    "x = 1 @ 2",
    "x == 1",
    "x = move 1",
    "x = 1e999",
    "x = .5",
    "x[0 = 1",
    "x[] = 1",
    "x[0, 1] = 1",
    "x[0] = null",
    "x[0](1)",
    "x = y[1:2]",
    "x +=",
    "x += = 1",
    "x + = 1",
    "move = 1",
    "if x = 1 { y = 2 }",
    "if x > { y = 2 }",
    "if { y = 2 }",
    "if (x { y = 2 }",
    "if x { y = = 2 } else { y = 3 }",
    "else { y = 2 }",
    "while x < 3) { x = x + 1 }",
    "for x xs { y = x }",
    "for in xs { y = 1 }",
    "g = fn(a b) { return a }",
    "g = fn[c d](a) { return a }",
    "g = fn(a { return a }",
];

/// Files with three places for a mistake, and the number of bodies that stay whole.
const LAYOUTS: &[(&str, usize)] = &[
    ("#\na = 1\n#\nb = 2\n#\nb?\nfn good() { return 1 }\n", 1),
    ("fn f() {\n    #\n    a = 1\n    #\n    b?\n    #\n}\nfn good() { return 1 }\n", 2),
    ("fn f() {\n    #\n}\nfn good() {}\nfn g() {\n    #\n}\nfn h() {\n    #\n}\n", 2),
    ("fn f() {\n\tif c {\n\t\t#\n\t} else {\n\t\t#\n\t}\n\twhile c {\n\t\t#\n\t}\n}\nfn good() {}\n", 2),
    ("#\r\nif c {\r\n  #\r\n  a?\r\n}\r\nk = fn() {\r\n  #\r\n}\r\nfn good() {}\r\n", 1),
    ("fn f() { # }\nfn g() { # }\nfn good() {}\nfn h() { # }\n", 2),
    ("fn f() { #; a = 1; #; b = 2; # }\nfn good() {}\n", 2),
];

#[test]
fn three_mistakes_give_three_errors_in_any_layout() {
    let mut wrong = Vec::new();
    for (layout, whole_bodies) in LAYOUTS {
        // An open string takes the rest of its line, brackets and all.
        let fits = |mistake: &&&str| !(layout.contains("{ #") && mistake.ends_with("open"));
        for mistake in MISTAKES.iter().filter(fits) {
            let text = layout.replace('#', mistake);
            let errors = error_lines(&text).len();
            let bodies = lowered(&parse(&text)).iter().filter(|name| *name != "closure").count();
            if (errors, bodies) != (3, *whole_bodies) {
                wrong.push(format!("{errors} errors and {bodies} bodies: {text:?}"));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn different_mistakes_are_each_reported_on_their_line() {
    assert_eq!(error_lines("a = 1\nb = = 2\nc = 3\nd = [1 2]\ne = 5\nif e = 5 { e? }\n"), [2, 4, 6]);
    assert_eq!(error_lines("if a = 1 {\n    b = = 2\n} else {\n    c = ]\n}\n"), [1, 2, 4]);
    assert_eq!(error_lines("a = = 1\nb[0] = = 2\nc += += 3\nd[0]?\ne[1 2]?\n"), [1, 2, 3, 5]);
    assert_eq!(error_lines("}\na = 1\n)\nb = 2\n]\n"), [1, 3, 5]);
}

#[test]
fn a_bad_header_spoils_only_its_function() {
    for header in ["fn f(a b)", "fn f(a", "fn f a)", "fn f", "fn f(1)", "fn f(a,,)", "fn f[c](a)", "fn f(if)"] {
        let text = format!("{header} {{\n    return a\n}}\nfn good() {{ return f(1) }}\nx = f(2)\n");
        assert_eq!(error_lines(&text), [1], "{header}");
        assert_eq!(lowered(&parse(text)), ["top level", "fn good"], "{header}");
    }
}

#[test]
fn a_missing_closing_brace_ends_at_the_next_function() {
    let text = "fn f() {\n    a = 1\nfn g() {\n    if c {\n        a = 1\n}\nfn good() {}\nfn h() {\n    while c {\n";
    assert_eq!(error_lines(text).len(), 3);
    assert_eq!(lowered(&parse(text)), ["top level", "fn good"]);
}

#[test]
fn a_block_that_may_have_swallowed_the_top_level_spoils_it() {
    assert_eq!(lowered(&parse("fn f() {\n    a = 1\nx = 2\nfn good() {}\nx?\n")), ["fn good"]);
}

#[test]
fn an_unclosed_record_is_one_mistake() {
    assert_eq!(error_lines("x = {a = 1\ny = 2\nfn f() {\n    x = {a = 1\n    x?\n}\nz = {a = 1\n"), [2, 5, 7]);
}

#[test]
fn a_mistake_in_a_closure_leaves_the_body_around_it() {
    let text = "f = fn(a) { return a + }\ng = fn(a) { return a }\n";
    assert_eq!(error_lines(text), [1]);
    assert_eq!(lowered(&parse(text)), ["top level", "closure"]);
}

#[test]
fn a_missing_opening_brace_is_one_mistake() {
    for head in ["if c", "while c", "for x in xs", "if c { a? } else"] {
        let text = format!("fn f() {{\n    {head}\n        a = 1\n    }}\n    return a\n}}\nfn good() {{}}\n");
        assert_eq!(error_lines(&text).len(), 1, "{head}");
        assert_eq!(lowered(&parse(text)), ["top level", "fn good"], "{head}");
    }
}

#[test]
fn messages_say_what_was_expected() {
    for (text, message) in [
        ("x = ", "expected an expression after `=`"),
        ("x = f(1 2)", "expected `,` or `)`, found `2`"),
        ("x + 1", "expected `=`, `?` or `(`, found `+`"),
        ("for x xs {}", "expected `in`, found `xs`"),
        ("if a {} else if b = 1 {}", "expected `{`, found `=`"),
        ("if a {} else b = 1", "expected `{`, found `b`"),
        ("fn f() {", "`{` is never closed"),
        ("x = \"a", "this string has no closing quote on its line"),
        ("x = \"\\ud800\"", "this string has a bad escape or a control character"),
        ("x = 9223372036854775808", "`9223372036854775808` doesn't fit 64 bits"),
        ("x = 1e999", "`1e999` doesn't fit 64 bits"),
        ("x = fs[0](1)", "only a name can be called"),
        ("fs[0](1)", "only a name can be called"),
        ("x[0] = null", "`null` is not a value"),
        ("x = §", "`§` (U+00A7) is not part of the language"),
        ("if c { supply a }", "`supply` begins a statement only at the top level"),
    ] {
        let messages: Vec<_> = parse(text).parse_errors().iter().map(|error| error.message.clone()).collect();
        assert_eq!(messages, [message], "{text}");
    }
}

#[test]
fn a_large_file_is_parsed_in_pieces_without_losing_a_function_or_an_error() {
    let function = |index| format!("fn f{index}(a) {{ return a {} }}\n", if index % 1000 == 0 { "+" } else { "" });
    let text: String = (1..=3000).map(function).collect();
    assert_eq!(error_lines(&text), [1000, 2000, 3000]);
    assert_eq!(lowered(&parse(text)).len(), 1 + 2997);
}
