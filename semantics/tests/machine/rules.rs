//! The machine's rules, limits and costs.

use std::fmt::Write;
use std::ops::ControlFlow;

use sysm_calculus::Program;
use sysm_semantics::{Ending, Executable, Limits, Options, Value};

use crate::support::{check, peak_cells, run_within};

#[test]
fn a_read_gives_the_value_at_that_moment() {
    check("fn f(a) { return 1 } xs = [4, 5]; r = at(xs, f(move xs)); r?", "r = 5", Ending::Normal);
    check("f = fn[items = [4]]() { items = [9]; return 0 }; r = at(f.items, f()); r?", "r = 4", Ending::Normal);
    check(r#"fn g(a) { return a + "!" } s = "a"; r = s + g(move s); r?"#, r#"r = "aa!""#, Ending::Normal);
    check(
        "f = fn s[n = 2]() { n = n - 1; if n < 0 { return 0 } return n + s() }; r = f(); r?",
        "r = 1",
        Ending::Normal,
    );
    check("i = 0; i.a = 1; r = put([7], i, move i); r?", "r = [0{a = 1}]", Ending::Normal);
}

#[test]
fn faults_come_in_the_order_of_evaluation() {
    check("fn f() { x = 1; x?; return x } r = missing + f()", "", Ending::Hole);
    check("fn f() { x = 1; x?; return x } r = true + f()", "x = 1", Ending::Error);
    check("r = at(1, missing)", "", Ending::Hole);
    check("r = missing(1 / 0)", "", Ending::Error);
    check("r = false && missing || true || missing; r?", "r = true", Ending::Normal);
}

#[test]
fn errors_are_not_holes() {
    for text in [
        "x = {a = 1}; x.a = null; x.b?",
        "x = 1; x.a.b = 2",
        "x = 1; x()",
        "fn f(a) {} f()",
        "x = at([1], -1)",
        "x = put([], 0, 1)",
        "x = {} < {}",
        "x = true && 1",
        "x = !-1",
        "x = -9223372036854775808 / -1",
        "x = -(-9223372036854775808)",
        "x = 1 % 0",
        "for x in 1 {}",
    ] {
        check(text, "", Ending::Error);
    }
    check("x = -9223372036854775808 % -1; x?", "x = 0", Ending::Normal);
}

#[test]
fn operators_ignore_dependents_but_need_them_intact() {
    check(r#"s = "a"; s.d = 1; s = s + "b"; s = s + s; s?"#, r#"s = "abab""#, Ending::Normal);
    check("b = true; b.d = 1; n = 2; n.d = 1; if b { n = n * n }; n?", "n = 4", Ending::Normal);
    check("n = 2; n.d = null; m = n + 1", "", Ending::Hole);
}

#[test]
fn holes_left_by_a_call_are_seen_from_above() {
    let leaky = "r = {a = {f = fn[c = [1]]() { return move c }}, b = 2}; x = r.a.f(); r.b?;";
    check(&format!("{leaky} r?"), "r.b = 2", Ending::Hole);
    check(&format!("{leaky} r.a.f.c = 3; r?"), "r.b = 2; r = {a = {f = <fn>{c = 3}}, b = 2}", Ending::Normal);
    check("f = fn s[g = fn[c = 1]() { c = null }]() { s.g() }; r = {f = f}; r.f(); r?", "", Ending::Hole);
}

#[test]
fn a_hole_fault_points_at_its_cause() {
    let text = "fn f(x) { y = move x.a.b; x? } f({a = {b = 1}})";
    let fault = run_within(text, Limits::default()).1.fault.unwrap();
    assert_eq!(&text[fault.diagnostic.span.range()], "x");
    assert_eq!(&text[fault.cause.unwrap().range()], "x.a.b");
    assert_eq!(fault.stack.iter().map(|call| &text[call.range()]).collect::<Vec<_>>(), ["f"]);
}

#[test]
fn only_copies_duplicate() {
    assert_eq!(peak_cells("xs = range(1000); ys = xs"), 2002);
    assert_eq!(peak_cells("xs = range(1000); ys = move xs"), 1001);
    assert_eq!(peak_cells("fn f() { return 0 } r = {xs = range(1000)}; n = at(r.xs, f()) + len(r.xs)"), 1003);
}

#[test]
fn every_cell_and_byte_is_given_back() {
    let program = |rounds: u32| {
        format!(
            r#"fn first(xs) {{ for x in xs {{ return x }} }}
            i = 0
            while i < {rounds} {{
                r = {{a = [1, "s" + "t", {{b = i}}], f = fn[n = 0]() {{ n = n + 1; return [n] }}}}
                r.a = put(concat(append(r.a, r.f()), range(3)), 1, first(r.a)); r.n = 1; r.n.d = at(r.a, 2)
                for x in r.a {{ break }}
                r.f(); y = move r.a; r.f = null; i = i + len("" + "x")
            }}"#
        )
    };
    assert_eq!(peak_cells(&program(3)), peak_cells(&program(1000)));
    assert_eq!(run_within(&program(10_000), Limits { memory: 8192, ..Limits::default() }).1.fault, None);
}

#[test]
fn limits_are_exact_and_cover_every_way_to_grow() {
    let ending = |text, limits| run_within(text, limits).1.ending();
    assert_eq!(ending("x = 1; x?", Limits { steps: Some(2), ..Limits::default() }), Ending::Normal);
    assert_eq!(ending("x = 1; x?", Limits { steps: Some(1), ..Limits::default() }), Ending::Limit);
    let three_deep = "fn f(n) { if n > 1 { f(n - 1) } } f(3)";
    assert_eq!(ending(three_deep, Limits { depth: 3, ..Limits::default() }), Ending::Normal);
    assert_eq!(ending(three_deep, Limits { depth: 2, ..Limits::default() }), Ending::Limit);
    for text in [
        "x = range(9223372036854775807)",
        r#"s = "a"; while true { s = s + s }"#,
        "x = 1; while true { x = {a = x, b = x} }",
        "x = []; while true { x = append(move x, 1) }",
        "fn f() { f() } f()",
    ] {
        assert_eq!(ending(text, Limits { memory: 1 << 20, depth: u64::MAX, steps: None }), Ending::Limit, "{text}");
    }
}

#[test]
fn depth_never_reaches_the_native_stack() {
    check("fn f(n) { if n == 0 { return 0 } return 1 + f(n - 1) } r = f(1000000); r?", "r = 1000000", Ending::Normal);
    let text = "x = 0; for i in range(200000) { x = {a = [move x]} } y = x; x = 0; y?";
    let (trace, _) = run_within(text, Limits::default());
    assert!(trace == format!("y = {}0{}", "{a = [".repeat(200_000), "]}".repeat(200_000)));
}

#[test]
fn long_chains_and_wide_records_run() {
    check(&format!("x = 0{}; x?", " + 1".repeat(1_000_000)), "x = 1000000", Ending::Normal);
    check(&format!("x = 1; {} {{ x? }}", "if x == 0 {} else ".repeat(100_000)), "x = 1", Ending::Normal);
    let path = "[i]".repeat(100_000);
    let nested = "i = 0; x = 1; for n in range(100000) { x = [move x] }";
    check(&format!("{nested}; x{path} += 1; y = x{path}; y?"), "y = 2", Ending::Normal);
    let mut text = String::from("r = {}\n");
    (0..100_000).for_each(|field| writeln!(text, "r.f{field} = {field}").unwrap());
    check(&(text + "s = r; s.f0?; s.f99999?"), "s.f0 = 0; s.f99999 = 99999", Ending::Normal);
}

#[test]
fn an_observer_can_stop_the_run() {
    let program = Program::parse("x = 1; while true { x? }").unwrap();
    let outcome = Executable::compile(&program).unwrap().run(&[], &Options::default(), &mut |_| ControlFlow::Break(()));
    assert_eq!(outcome.unwrap().ending(), Ending::Limit);
}

#[test]
fn values_print_as_they_parse() {
    let program = Program::parse("supply v; v?").unwrap();
    let executable = Executable::compile(&program).unwrap();
    let deepest = "[".repeat(256) + &"]".repeat(256);
    for text in [
        "-9223372036854775808",
        "[0.1, -3.0, 1.5e20{a = 1e-7}]",
        r#""é\"\\\n\u0001"{if = {}}"#,
        "[[], true{a = 7{b = 1}, é = 2}]",
        &deepest,
    ] {
        let value: Value = text.parse().unwrap();
        assert_eq!(value.to_string(), text);
        assert_eq!(executable.trace(&[("v".into(), value)], &Options::default()).unwrap().0, [format!("v = {text}")]);
    }
    let too_deep = format!("[{deepest}]");
    for text in
        ["", "x", "+1", "1 2", "9223372036854775808", "\"a", r#""\q""#, "<fn>", "{a = 1, a = 2}", "{1 = 1}", &too_deep]
    {
        assert!(text.parse::<Value>().is_err(), "{text}");
    }
    for text in ["1.", ".5", "1e", "1.5.2", "-", "1e999", "-1e999", "inf", "NaN"] {
        assert!(text.parse::<Value>().is_err(), "{text}");
    }
    assert_eq!("[-0.0, 2E+2, 1e-999]".parse::<Value>().unwrap().to_string(), "[0.0, 200.0, 0.0]");
    assert_eq!("[1 2]".parse::<Value>().unwrap_err().to_string(), "at character 4: expected `,` or `]`");
}
