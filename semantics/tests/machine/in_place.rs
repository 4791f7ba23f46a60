//! Selections and updates duplicate nothing needlessly, and nobody can tell.

use sysm_semantics::{Ending, Limits};

use crate::support::{check, peak_cells, run_within};

#[test]
fn no_large_part_is_duplicated() {
    let setup = "fn f(a, b) { return move a } fn made() { return [{rows = range(1000)}] }
        k = \"k\"; d = dict(); d[k] = {rows = range(1000), n = 0}; xs = [range(1000)]; r = {d = put(dict(), 1, range(1000))}";
    let before = peak_cells(setup);
    for statement in [
        "n = d[k].n + len(xs[0]) + d[k].rows[7] + len(get(r.d, 1, [])) + get(d, k, 0).n",
        "b = xs[0] == d[k].rows && has(r.d, xs[0]) || xs[0] < r.d[f(1, 2)]",
        "xs[0] = 0; n = len(made()[0].rows)",
        "xs[0][5] = 1; d[k].n += 1; d[k].new = 1",
        "xs[0] = pop(xs[0]); xs[len(xs) - 1] = f(xs[len(xs) - 1], 1)",
        "d[k].rows = append(d[k].rows, move k)",
        "r.d[1] = append(get(r.d, 1, []), 0)",
        "r.d[f(1, 2)] = concat([len(r.d[1])], r.d[f(1, 2)])",
        "d[k] = {n = d[k].n, old = [d[k]]}",
        "a = ref xs; n = len(a); xs[0] = append(xs[0], n)",
        "r.d[2] = put(dict(), 0, {f = 0}); e = [move r.d]; n = e[0][2][0].f; b = has(e[0], 1); e[0][3] = 0; e[0] = remove(e[0], 2)",
        "n = len(d[k].rows); d[k].rows = pop(d[k].rows)",
        "old = d[k]; d[k] = {rows = [], n = dict()}; d[k] = move old",
        r#"old = d["k"].rows; d["k"].rows = []; d[k].rows = move old"#,
        "r.i = 1; a = ref r; old = r.d[r.i]; r.d[r.i] = {}",
        "e = put(dict(), -1, move xs); old = e[-1][0]; e[-1][0] = []",
        "old = xs[0]; xs[0] = f(move old, 1)",
        "g = fn[c = move xs, i = 0]() { old = c[i]; c[i] = [] }; g()",
        "a = ref d; xs[0] = append(xs[0], len(a))",
        "g = fn[c = move xs, x = 1]() { c[0] = append(c[0], x) }; g()",
    ] {
        assert!(peak_cells(&format!("{setup}; {statement}")) < before + 20, "{statement}");
    }
}

#[test]
fn a_string_grows_where_it_lies() {
    let fits = |statement: &str| {
        let setup = format!(r#"s = ""; r = {{s = ""}}; xs = [""]; d = dict(); t = "{}""#, "é".repeat(500));
        let text = format!("{setup}; for i in range(100) {{ {statement} }}");
        // There is no room for the string twice.
        run_within(&text, Limits { memory: 150_000, ..Limits::default() }).1.ending() == Ending::Normal
    };
    for statement in
        ["s += t", r#"s += t + "!""#, "r.s += t", "xs[0] += t", "xs[0] = xs[0] + t", r#"d[1] = get(d, 1, "") + t"#]
    {
        assert!(fits(statement), "{statement}");
    }
    assert!(!fits("u = s + t; s = move u"));
}

#[test]
fn group_by_holds_each_element_once() {
    let peak = peak_cells("groups = group_by(range(5000), fn(ref x) { return 0 })");
    assert!(peak < 5020, "{peak}");
}

#[test]
fn an_old_part_stays_while_something_can_see_it() {
    let setup = "fn pair(a, b) { return [a, b] } fn second(ref a, b) { return [b, a] } xs = [[1], [2]]; i = 0";
    for (statement, after) in [
        ("xs[0] = pair(xs[0], xs[0])", "[[[1], [1]], [2]]"),
        ("xs[0] = pair(xs[0], xs)", "[[[1], [[1], [2]]], [2]]"),
        ("xs[0] = append(xs[1], 3)", "[[2, 3], [2]]"),
        ("xs[0] = append(xs[0], len(xs[0]))", "[[1, 1], [2]]"),
        ("xs[0] = second(ref xs, xs[0])", "[[[1], [[1], [2]]], [2]]"),
        ("a = ref xs; xs[0] = append(xs[0], a[0])", "[[1, [1]], [2]]"),
        ("for e in ref xs { xs[0] = append(xs[0], e[0]); break }", "[[1, 1], [2]]"),
        ("c = fn[n = -1]() { n += 1; return n }; xs[c()] = append(xs[c()], 3)", "[[2, 3], [2]]"),
        ("a = ref xs; b = ref a; xs[0] = append(xs[0], b[0])", "[[1, [1]], [2]]"),
        ("a = ref xs; xs[0] = second(ref a, xs[0])", "[[[1], [[1], [2]]], [2]]"),
        ("old = xs[0]; xs[0] = []; xs[1] = old", "[[], [1]]"),
        ("old = xs[0]; xs[1] = []", "[[1], []]"),
        ("old = xs[0]; xs[0][0] = 5", "[[5], [2]]"),
        ("old = xs[0]; xs[0] = [xs[0]]", "[[[1]], [2]]"),
        ("a = ref xs; old = xs[0]; xs[0] = [a[0]]", "[[[1]], [2]]"),
        ("xs = xs[0]; xs[0] = 5", "[5]"),
        (r#"xs = ["a"]; old = xs[0]; xs[0] += "b""#, r#"["ab"]"#),
        ("xs = put(dict(), 0, [1]); i = xs[i]; xs[i] = 0", "[0: [1], [1]: 0]"),
        ("g = fn(fwd ys) { old = ys[0]; ys[0] = [] }; g(ref xs)", "[[1], [2]]"),
        ("xs[i] = pair(xs[i], move i)", "[[[1], 0], [2]]"),
        ("xs[0] = [get(put(dict(), [1], 5), xs[0], xs[0])]", "[[5], [2]]"),
    ] {
        check(&format!("{setup}; {statement}; xs?"), &format!("xs = {after}"), Ending::Normal);
    }
}

#[test]
fn an_index_may_be_a_part_of_the_target() {
    let setup = r#"d = dict(); d["a"] = "a"; d[["b"]] = ["b"]"#;
    for (statement, after) in [
        (r#"d[d["a"]] += "x""#, r#"["a": "ax", ["b"]: ["b"]]"#),
        (r#"d["a"] += d["a"]"#, r#"["a": "aa", ["b"]: ["b"]]"#),
        (r#"d[d[["b"]]][0] += "x""#, r#"["a": "a", ["b"]: ["bx"]]"#),
        (r#"d[d[["b"]]] = pop(d[["b"]])"#, r#"["a": "a", ["b"]: []]"#),
        (r#"d = remove(d, ["b"]); a = ref d; d[a] = 1"#, r#"["a": "a", ["a": "a"]: 1]"#),
        (r#"a = ref d; d[a[["b"]]] = pop(d[["b"]])"#, r#"["a": "a", ["b"]: []]"#),
    ] {
        check(&format!("{setup}; {statement}; d?"), &format!("d = {after}"), Ending::Normal);
    }
}

#[test]
fn an_operand_keeps_the_value_that_it_had() {
    let setup = r#"f = fn[c = [["a"]], i = 0]() { c = [["b"], ["c"]]; i = 1; return 0 }"#;
    for (statement, trace) in [
        ("x = f.c[0][f()]; x?", r#"x = "a""#),
        ("x = f.c[0][0] + text(f()); x?", r#"x = "a0""#),
        ("x = slice(f.c[0], f(), 1); x?", r#"x = ["a"]"#),
        ("f.c[f.i][0] += text(f()); f.c?", r#"f.c = [["a0"], ["c"]]"#),
        ("f.c[f.i][f()] = 7; f.c?", r#"f.c = [[7], ["c"]]"#),
    ] {
        check(&format!("{setup}; {statement}"), trace, Ending::Normal);
    }
}

#[test]
fn an_update_changes_its_place_as_a_call_does() {
    for text in [
        "xs = [1]; a = ref xs; a[0] = 2",
        "xs = [1]; a = ref xs; xs[0] = 2; a?",
        "xs = [1]; xs.f = null; xs[0] = 2",
        "xs = [1]; xs[0] = move xs",
        "xs = [1, 2]; for x in ref xs { xs[1] = x }",
        "xs = [1]; xs[5][missing] += 1",
    ] {
        check(text, "", Ending::Hole);
    }
    check("xs = [1]; a = ref xs; a[5] += 1", "", Ending::Error);
    let text = r#"fn f(fwd r) { r.xs[0] = append(r.xs[0], 1); r? } fn g(fwd r) { r.s += "b"; r.s? }
        r = {s = "a", xs = [[]]}; f(ref r); g(ref r); r?"#;
    check(text, r#"r = {s = "a", xs = [[1]]}; r.s = "ab"; r = {s = "a", xs = [[]]}"#, Ending::Normal);
    assert_eq!(run_within(text, Limits::default()).1.stats.cells_copied, 8);
}
