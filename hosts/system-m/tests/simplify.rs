//! What `simplify` makes of small programs.

use sysm_base::Code;
use sysm_calculus::Program;
use sysm_system_m::{InferOptions, infer, simplify};

const MARKET: &str = "supply x, f; demand y\n";

#[track_caller]
fn simplified(text: &str) -> String {
    let result = simplify(&Program::parse(text).unwrap());
    let is_hint = |code| matches!(code, Code::NeedlessTemporary | Code::LastCopy);
    assert!(result.findings.iter().all(|finding| is_hint(finding.code)), "{text}\n{:?}", result.findings);
    assert_eq!(simplify(&Program::parse(&*result.text).unwrap()).findings, [], "{}", result.text);
    result.text
}

#[track_caller]
fn becomes(before: &str, after: &str) {
    assert_eq!(simplified(&format!("{MARKET}{before}")), format!("{MARKET}{after}"));
}

/// Only ILCR changes it.
#[track_caller]
fn stays(text: &str) {
    let program = Program::parse(format!("{MARKET}{text}")).unwrap();
    let relaxed = program.source().edited(&infer(&program, &InferOptions::default()).edits);
    assert_eq!(simplified(program.source().text()), relaxed);
}

#[test]
fn temporaries_and_records_go() {
    becomes("t = x; r = {a = t, b = 1}; u = r.a; y = append(u, 3)", "y = append(move x, 3)");
    becomes("t = move x; y = move(t)x = 1; x?", "y = move x x = 1; x?");
    becomes("t = x; y = [t.a, t.b]; x?", "y = [x.a, x.b]; x?");
    becomes("r = {a = 1, b = f}; r.a = x; y = [r.a, r.b]", "y = [move x, move f]");
    becomes("r = {a = {b = [1]}}; y = r.a.b", "y = [1]");
    becomes("y = {}; y.a = x; y.b = 1; y.a = f", "y = {}; y.b = 1; y.a = move f");
    becomes("t = x; y = f(fn[t]() { return t })", "y = f(fn[t = move x]() { return t })");
    becomes("t = f(x); y = t", "y = f(move x)");
    becomes("t = x; y = fn[t]() { u = t; return u }", "y = fn[t = move x]() { return t }");
    becomes("y = 0; for i in x { t = i; y = y + t }", "y = 0; for i in move x { y = y + i }");
    becomes("t = x\nif f { u = t }\ny = 1", "if f { }\ny = 1");
}

#[test]
fn faults_calls_and_observed_names_stay() {
    stays("t = x.a; y = 1");
    stays("t = x / f; y = 1");
    stays("t = f(x); y = 1");
    stays("t = x.a; f?; y = t");
    stays("t = x.a; y = f && t");
    stays("t = f; f(1); y = t");
    stays("g = f; g(1); y = f");
    stays("t = x; t?; y = 1");
    stays("y = fn me[c = x]() { t = c; c = 1; me.c?; return t }");
    stays("y = fn[c = 1](a) { c = a; return 0 }");
}

#[test]
fn nothing_is_built_twice_or_copied_more() {
    stays("t = [1, 2]; f(t); y = f(t)");
    stays("x = append(x, 1); y = append(x, 2)");
    stays("n = 10; y = range(n)");
    // Forwarding would trade the copy of a field for a copy of the whole.
    stays("t = x.a; f(x); y = t");
}

#[test]
fn comments_and_layout_stay() {
    assert_eq!(
        simplified("\u{feff}t = x\r\n  u = t // why\r\n\r\ny  =  u; v = y\r\nsupply x demand y"),
        "\u{feff}  // why\r\n\r\ny  =  move x\r\nsupply x demand y"
    );
    stays("t = [x, // first\n 1]\ny = t");
    stays("t = x // sysm: keep\ny = t");
    stays("t = x\ny = t // sysm: keep");
}

#[test]
fn errors_and_unreachable_code_are_left_alone() {
    let wrong = "t = [1]; y = t; z?";
    let result = simplify(&Program::parse(wrong).unwrap());
    assert_eq!((&*result.text, result.findings[0].code), (wrong, Code::Unsupplied));
    stays("t = x; y = t\nz? // sysm: allow");
    stays("y = fn(a) { return 1; t = a; return t }");
    stays("len = x; y = len");
}

#[test]
fn a_long_chain_collapses_across_cuts() {
    let chain: String = (0..500).map(|link| format!("t{} = t{link}\n", link + 1)).collect();
    becomes(&format!("t0 = x\n{chain}y = t500\n"), "y = move x\n");
}

#[test]
fn temporaries_go_around_indices_reals_and_built_ins() {
    becomes("t = x; y = t[0].a", "y = x[0].a");
    becomes("t = x[f]; y = t", "y = x[f]");
    becomes("t = [1.5]; y = x; y[0] = t", "y = move x; y[0] = [1.5]");
    becomes("t = x; y = 1.0; y *= t", "y = 1.0; y *= x");
    becomes("t = x; y = pop(t)", "y = pop(move x)");
    becomes("t = dict(); y = put(t, x, 1)", "y = put(dict(), x, 1)");
    becomes("t = map(x, f); y = filter(t, f)", "y = filter(map(move x, f), move f)");
    becomes("t = x; f[0]?; y = t", "f[0]?; y = move x");
    becomes("text = x; max = text; y = max", "y = move x");
}

#[test]
fn reads_that_can_fault_and_names_that_matter_stay() {
    for faulting in ["x[0]", "x == f", "pop(x)", "sqrt(x)", "read_lines(x)", "reverse(x)"] {
        stays(&format!("t = {faulting}; y = 1"));
    }
    stays("t = x; t[0] = 1; y = 1");
    stays("t = x; t[0] = 1; y = x");
    stays("t = f; x[t]?; y = 1");
    stays("t = x; t[0]?; y = 1");
    stays("x[f(fn() { return fn(a) { t = a; return t } })]?; y = 1");
    stays("y = fn() { pop = 1; max = 2; return 0; pop(); max() }");
}
