//! Verdicts on programs where values matter.

use rayon::prelude::*;
use sysm_calculus::Program;
use sysm_theories::{Verdict, VerifyError, VerifyOptions, compare, same_effect, verify};

fn parse(text: &str) -> Program {
    Program::parse(text).unwrap()
}

fn word(verdict: &Verdict) -> &'static str {
    match verdict {
        Verdict::Proved(_) => "proved",
        Verdict::Refuted(_) => "refuted",
        Verdict::Unknown(_) => "unknown",
    }
}

#[track_caller]
fn all(expected: &str, cases: impl Iterator<Item = (String, Verdict)>) {
    let wrong: Vec<_> =
        cases.filter(|(_, verdict)| word(verdict) != expected).map(|case| format!("{case:?}")).collect();
    assert!(wrong.is_empty(), "expected {expected}:\n{}", wrong.join("\n\n"));
}

#[track_caller]
fn alone(expected: &str, programs: &[&str]) {
    let verdict = |text: &str| verify(&parse(text), &VerifyOptions::default()).unwrap().verdict;
    all(expected, programs.iter().map(|text| (text.to_string(), verdict(text))));
}

#[track_caller]
fn pairs(expected: &str, market: &str, pairs: &[(&str, &str)]) {
    let program = |text| parse(&format!("{market}\n{text}"));
    let verdict = |one, other| compare(&program(one), &program(other), &VerifyOptions::default()).unwrap().verdict;
    all(expected, pairs.iter().map(|(one, other)| (format!("{one} | {other}"), verdict(one, other))));
}

#[test]
fn paths_that_values_rule_out_are_proved() {
    alone(
        "proved",
        &[
            "supply s; x = [1]; if s == \"a\" { y = move x }; if s == \"b\" { x? }",
            "supply s; x = [1]; if s + \"é\" == \"aé\" { y = move x }; if len(s) > 1 { x? }",
            "supply r; x = [1]; if r.on { y = move x }; if !r.on { x? }",
            "supply xs; x = [1]; if len(xs) == 0 { y = move x }; for e in xs { x? }",
            "supply xs; x = [1]; if len(append(xs, 1)) == 0 { y = move x }; x?",
            "supply n; x = [1]; m = n + 1; if n == 9223372036854775807 { y = move x }; x?",
            "supply n; x = [1]; if n / 2 < 0 { y = move x }; if n == -1 { x? }",
            "supply n; fn big(k) { return k > 9 }; x = [1]; if big(n) { y = move x }; if n < 5 { x? }",
            "supply n; f = fn[c = [n]]() { return move c }; if n > 0 { r = f(); r? } else { s = f(); s? }",
            "supply n; x = 1; y = move x; z = {a = 1}; z.a = null; if n > 0 { w = x }; z?",
        ],
    );
}

#[test]
fn loops_and_recursion_are_proved_for_any_number_of_rounds() {
    alone(
        "proved",
        &[
            "supply n; x = [1]; i = 0; while i < n { if i == n - 1 { y = move x } else { x? }; i = i + 1 }",
            "supply n; x = [1]; for i in range(n) { x?; if i == n - 1 { y = move x } }",
            "supply n; x = [1]; i = 0; while i < n { if i == 7 { y = move x }; if i < 7 { x? }; i = i + 1 }",
            "supply xs; x = [1]; first = true; for e in xs { if first { y = move x }; first = false }",
            "supply n; x = [1]; k = 0; for i in range(n) { for j in range(n) { if k == 0 { y = move x; k = 1 } } }",
            "supply n; x = [1]; i = 0; while i < n { if i % 2 == 0 { y = move x } else { x = [i] }; i = i + 1 }",
            "supply n; x = [1]; done = false; while !done { if n < 0 { y = move x; done = true }; n = n - 1 }",
            "supply n; f = fn[c = [1], used = false]() { if used { return [] }; used = true; return move c }\nif n > 0 { r = f() }",
            "supply n; fn f(k, x) { if k > 0 { y = move x }; if k <= 0 { return x }; return f(k - 1, [k]) }; r = f(n, 1); r?",
            "supply n; fn s(k) { if k < 1 { return 0 }; return s(k - 1) }; f = fn[c = [1]]() { return move c }; r = f(); t = s(n)",
            "supply n; x = [1]; l = {}; for i in range(n) { l = {tail = l}; if i == 0 { y = move x } }; l?",
        ],
    );
}

#[test]
fn wrong_moves_are_refuted_with_an_input() {
    alone(
        "refuted",
        &[
            "supply s; x = [1]; if s + \"x\" == \"日本x\" { y = move x }; x?",
            "supply xs; x = [1]; e = at(xs, 1); if len(xs) == 3 && e.k == -5 { y = move x }; x?",
            "supply n; x = [1]; if n < -9223372036854775807 { y = move x }; x?",
            "supply s; x = [1]; if s + s == \"\\u0001\\u0001\" { y = move x }; x?",
            "supply n; x = [1]; if n % 7 == -3 { y = move x }; x?",
            "supply n; x = [1]; for i in range(n) { if i == 1000 { y = move x } }; x?",
            "supply n; f = fn[c = [1]]() { return move c }; for i in range(n) { r = f() }",
            "supply n; fn f(k, x) { if k == 3 { y = move x }; if k > 0 { f(k - 1, 1) }; return x }; r = f(n, 1)",
            "supply a, b; x = [1]; if a * b == 391 && a > 1 && b > 1 { y = move x }; x?",
            "supply n; m = max(1, 2); fn f(k, x) { if k == 9 { y = move x }; if k > 0 { f(k - 1, 1) }; return x }; r = f(n, 1)",
            "supply n; fs = [fn[c = 1]() { return move c }]; for i in range(n) { f = at(fs, 0); f(); if i == 4 { f() } }",
        ],
    );
}

#[test]
fn a_run_that_never_ends_decides_nothing() {
    alone("unknown", &["x = 1; y = move x; i = 0; while i < 100000000000 { i = i + 1 }; x?"]);
}

#[test]
fn refactorings_are_proved() {
    pairs(
        "proved",
        "supply a, b",
        &[
            ("c = a * 2; c?", "d = a - 0 + a; d?"),
            ("if a > b { m = a } else { m = b }; m?", "m = b; if b < a { m = a }; m?"),
            ("r = {x = a, y = b}; r?", "r = {y = b}; r.x = a; r?"),
            ("t = a.x; a.x = t; a?", "t = a.x; a?"),
            ("l = append([a], b); l?", "l = [a, b]; l?"),
            ("s = 0; i = 0; while i < a { s = s + i; i = i + 1 }; s?", "t = 0; for k in range(a) { t = t + k }; t?"),
            (
                "l = []; for x in a { l = append(l, {v = x}) }; l?",
                "m = []; for y in a { r = {v = y}; m = append(move m, r) }; m?",
            ),
            ("for x in a { if x > b { x? } }", "for x in a { if x <= b { continue }; x? }"),
            ("fn d(k) { return k * 2 }; for x in a { y = d(x); y? }", "for x in a { y = 2 * x; y? }"),
            (
                "fn f(k) { if k < 1 { return 1 }; return k * f(k - 1) }; r = f(a); r?",
                "fn f(k) { if k < 1 { return 1 }; return k * f(k - 1) }; t = a; s = f(t); s?",
            ),
        ],
    );
}

#[test]
fn a_renamed_variable_of_a_recursive_function_is_proved() {
    let sum = "fn sum(n) { if n < 1 { return 0 }; rest = sum(n - 1); return rest + n }; r = sum(n); r?";
    pairs("proved", "supply n", &[(sum, &sum.replace("rest", "below"))]);
}

#[test]
fn changes_of_meaning_are_refuted() {
    pairs(
        "refuted",
        "supply a, b",
        &[
            ("c = a + b; c?", "c = b + a; c?"),
            ("c = a - b + b; c?", "c = a - 0 + b * 0; c?"),
            ("a?; b?", "b?; a?"),
            ("xs = range(a); t = at(xs, len(xs)); b?", "xs = range(a); b?"),
            ("t = a.x; b?", "b?"),
            ("c = a * 1; c?", "c = a * 1; a?"),
            ("c = a / 2; c?", "c = (a - 1) / 2; c?"),
            ("s = 0; for i in range(a) { s = s + i }; s?", "s = 0; for i in range(a) { if i != 9 { s = s + i } }; s?"),
            ("r = {copy = 1, move = 2}; r.copy?", "r = {copy = 1, move = 2}; r.move?"),
            ("r = {ref = a}; r?", "r = {fwd = a}; r?"),
            (
                "fn f() { return 1 } fn g() { return 2 } fn h(k) { if k < 5 { return h(k + 1) }; return f() } r = h(0); r?",
                "fn g() { return 1 } fn f() { return 2 } fn h(k) { if k < 5 { return h(k + 1) }; return f() } r = h(0); r?",
            ),
            ("for x in a { c = b; c? }", "for y in a { c = move b; c? }"),
            ("c = a * 2; c?", "c = a - -a; c?"),
            ("c = 1; if a > 0.25 && a < 0.3 { c = 2 }; c?", "c = 1; if a > 0.25 {}; c?"),
            (
                "f = fn[n = a]() { n += 1; m = n; return m }; c = f(); c?",
                "f = fn[n = a]() { m = n; n += 1; return m }; c = f(); c?",
            ),
            ("for x in a { if x { break }; y = -b }", "for x in a { y = -b; if x { break } }"),
            ("x = 0; for x in a {}; for x in b {}; x?", "x = 0; for x in b {}; for x in a {}; x?"),
            ("x = 0; for x in a {}; for x in b {}; y = x; y?", "x = 0; for x in a {}; y = x; for x in b {}; y?"),
            ("fn f(x) { x? }; f(a); f(b)", "fn f(x) { x? }; f(b); f(a)"),
            ("fn f(x) { y = x[0] }; if a { z = 1 }; f(b); y = z", "fn f(x) { y = x[0] }; if a { z = 1 }; y = z; f(b)"),
            ("x = null; x?", "x = 1 / 0"),
            (
                "fn f(k) { if k < 1 { return 1 }; return f(k - 1) }; r = f(a); r?",
                "fn f(k) { if k < 1 { return 2 }; return f(k - 1) }; r = f(a); r?",
            ),
        ],
    );
}

#[test]
fn indices_reals_dicts_and_the_library_are_proved() {
    pairs(
        "proved",
        "supply a, b",
        &[
            ("a[b] = 1; a?", "a = put(a, b, 1); a?"),
            ("a[b].n += 1; a?", "e = at(a, b); e.n = e.n + 1; a = put(a, b, e); a?"),
            ("c = pop(append(a, b)); c?", "c = concat(a, []); c?"),
            ("c = range(2, a); c?", "c = []; if a > 2 { c = concat([2], range(3, a)) }; c?"),
            ("c = a * b; c?", "c = b * a; c?"),
            ("c = a * (0.5 + 0.25); c?", "c = 0.75 * a; c?"),
            ("c = a < b; c?", "c = !(b <= a); c?"),
            ("c = a == b; c?", "c = !(b != a); c?"),
            ("c = max(a, b); c?", "c = a; if a < b { c = b }; c?"),
            ("c = get(a, b, 0); c?", "c = 0; if has(a, b) { c = a[b] }; c?"),
            ("c = map(a, fn(x) { return x + 1 }); c?", "c = []; for x in a { c = append(c, x + 1) }; c?"),
            ("c = read_lines(a); n = len(c); n?", "n = len(read_lines(a)); n?"),
        ],
    );
    alone(
        "proved",
        &[
            "supply a, b; x = [1]; if a < b { y = move x }; if a == b { x? }",
            "supply a; x = [1]; if a < 0.5 { y = move x }; if a > 1.5 { x? }",
            "supply a; x = [1]; l = filter(a, fn(ref e) { return e > 0 }); if len(l) > len(a) { y = move x }; x?",
        ],
    );
}

/// Pairs that integers alone don't tell apart.
const ALIKE_ON_INTEGERS: &[(&str, &str)] = &[
    ("c = a * 2; c?", "c = a - -a; c?"),
    ("c = a - a; c?", "c = a * 0; c?"),
    ("c = a < a; c?", "c = a - 0 < a; c?"),
    ("c = a == a; c?", "c = a == a && a != 0; c = true; c?"),
    ("if a * a < b * b { a? }", "if a * a - b * b < 0 { a? }"),
    ("c = at(a, b); c?", "c = at(concat(a, []), b); c?"),
    ("c = [fn() { return 1 }] == [fn() { return 1 }]; c?", "f = fn() { return 1 }; c = [f] == [f]; c?"),
    ("d = dict(); d[a] = 1; d[b] = 2; d?", "d = dict(); d[b] = 2; d[a] = 1; d?"),
    ("c = a + b + 0.1; c?", "c = a + (b + 0.1); c?"),
    ("c = text(a); c?", "c = text(b); c?"),
];

#[test]
fn what_only_holds_of_integers_and_lists_is_not_proved() {
    for (one, other) in ALIKE_ON_INTEGERS {
        let [one, other] = [one, other].map(|text| parse(&format!("supply a, b\n{text}")));
        let verdict = compare(&one, &other, &VerifyOptions::default()).unwrap().verdict;
        assert_ne!(word(&verdict), "proved", "{}", one.source().text());
    }
}

#[test]
fn no_run_reads_a_file() {
    pairs(
        "unknown",
        "",
        &[
            ("a = read_lines(\"missing\"); a?", "a = read_lines(\"absent\"); a?"),
            ("a = read_lines(\"Cargo.toml\"); c = len(a) > 0; c?", "c = true; c?"),
        ],
    );
    alone("unknown", &["x = [1]; if len(read_lines(\"Cargo.toml\")) == 0 { y = move x }; x?"]);
}

#[test]
fn an_invariant_never_mentions_the_variables_of_an_inner_loop() {
    // Were `j` the same in every round, "`x` is a hole only if `k == j`" would seem to be kept.
    alone(
        "refuted",
        &["supply n; x = [1]; k = 0
           for i in range(n) {
               j = 0
               while true { j = j + 1; if j > i { break } }
               if k == j - 5 { y = move x; k = j - 5 } else { x? }
           }"],
    );
}

/// `middle`, then a move that only the value of `x` shows to be right.
fn around(middle: &str) -> String {
    format!("supply n, s; x = n; l = [n]; kept = 1\n{middle}\nif x == 7 {{ y = move kept }}; if x == 8 {{ kept? }}")
}

#[test]
fn huge_programs_and_values_get_a_verdict() {
    // Enough to overflow the stack of anything that recurses once for each statement or operand.
    const LONG: usize = 100_000;
    let numbered = |count, each: &dyn Fn(usize) -> String| (0..count).map(each).collect::<String>();
    let middles = [
        numbered(LONG, &|i| format!("if n == {i} {{ x = x + 1 }}\n")),
        numbered(LONG, &|i| format!("if n == {i} {{ v{i} = 1 }} else ")) + "{}",
        "x = x + n\n".repeat(LONG),
        format!("if n > 0{} {{ x = 1 }}", numbered(LONG, &|i| format!(" && n != {i}"))),
        "l = {next = l}\n".repeat(LONG) + "l?",
        "l = append(l, n)\n".repeat(LONG) + "x = at(l, n)",
        "l = {a = l, b = l}\n".repeat(100) + "l?",
        "l = concat(l, l)\n".repeat(100) + "x = at(l, n)",
        "s = s + s\n".repeat(100) + "x = len(s)",
        format!("t = \"ab\"\n{}if s == t {{ x = 1 }}", "t = t + t\n".repeat(100)),
        "x = x * x\n".repeat(100),
        "for i in range(n) { x = x + 1 }\n".repeat(5000),
        "for i in range(n) { x = x + 1\n".repeat(40) + &"}".repeat(40),
    ];
    middles.into_par_iter().for_each(|middle| {
        let verdict = verify(&parse(&around(&middle)), &VerifyOptions::default()).unwrap().verdict;
        assert_ne!(word(&verdict), "refuted", "{}", &middle[..100]);
    });
}

#[test]
fn markets_must_match() {
    let result = compare(&parse("supply a"), &parse("supply b"), &VerifyOptions::default());
    assert!(matches!(result, Err(VerifyError::DifferentMarkets(..))));
}

#[test]
fn blocks_keep_their_calls_and_faults() {
    let same = |one, other| {
        let block = |text| parse(&format!("supply x, f; demand y, f\n{text}"));
        same_effect(&block(one), &block(other)).is_ok()
    };
    assert!(same("t = x; r = {a = t, b = 1}; u = r.a; y = append(u, 3)", "y = append(x, 3)"));
    assert!(same("t = x; y = f(t)", "y = f(x)"));
    assert!(!same("t = f(x); y = x", "y = x"));
    assert!(!same("t = x.a; y = x", "y = x"));
    assert!(!same("y = f.c; f(1)", "f(1); y = f.c"));
}

#[test]
fn aliases_are_judged_by_the_paths_that_can_happen() {
    alone(
        "proved",
        &[
            "supply n; x = [1]; y = ref x; if n > 0 { x = [2] }; if n < 0 { y? }",
            "supply n; x = {a = [1], b = 1}; y = ref x; z = ref y.a; x.b = n; if false { y? }; z?",
            "supply n; x = {a = 1}; if n > 0 { y = ref x } else { y = x }; if n < 0 { y.a = 2 }; y?",
            "supply xs; for x in ref xs { if false { xs = [] }; x? }",
            "supply n; x = [1]; y = ref x; for i in range(n) { y?; if i == n - 1 { x = [] } }",
            "supply n; x = [1]; y = ref x; y = move x; if n > 0 { x = [2] }; if false { x? }; y?",
            "supply n; xs = [[1]]; for x in ref xs { }; xs.tag = n; x?",
        ],
    );
}

#[test]
fn stale_and_misused_aliases_are_refuted() {
    alone(
        "refuted",
        &[
            "supply n; x = {a = [1]}; y = ref x; z = ref y.a; if n == 41 { x.a = [2] }; z?",
            "supply n; fn f(ref a) { return move a }; if n == 41 { r = f(1) }",
            "supply n; fn f(ref a, b) { return b }; x = [1]; if n == 41 { r = f(ref x, move x) }",
            "supply n; xs = [1]; for x in ref xs { if n == 41 { xs = [] } }",
            "supply n; x = {a = 1}; if n == 41 { x = ref x.a }; x?",
            "supply n; x = [[1]]; if n == 41 { for x in ref x { break } }; x?",
            "supply n; x = [[1]]; y = ref x; if n == 41 { for x in ref y { break } }; x?",
            "supply n; x = {}; y = ref x; if n == 41 { z = move y.missing }",
            "supply n; x = {}; y = ref x; if n == 41 { y.missing() }",
        ],
    );
}
