//! Reals, strings, dicts, comparisons and the built-in functions.

use sysm_semantics::{Ending, Limits};

use crate::support::{check, peak_cells, run_within};

#[track_caller]
fn gives(cases: &[(&str, &str)]) {
    for (expression, value) in cases {
        check(&format!("x = {expression}; x?"), &format!("x = {value}"), Ending::Normal);
    }
}

#[test]
fn reals_print_briefly_and_zero_has_no_sign() {
    gives(&[
        (
            "[0.1 + 0.2, 3.0 / 2.0, 1e15, 1e16, 1e-5, 0.99e-5]",
            "[0.30000000000000004, 1.5, 1000000000000000.0, 1e16, 0.00001, 9.9e-6]",
        ),
        ("[-0.0, -1.0 * 0.0, ceil(-0.5), real(\"-0\"), -1e-300 * 1e-300]", "[0.0, 0.0, 0.0, 0.0, 0.0]"),
        ("[-0.0 == 0.0, -0.0 < 0.0, -2.0 < -1.0]", "[true, false, true]"),
        (
            "[floor(-1.5), round(2.5), round(-2.5), sqrt(4.0), pow(2.0, 3.0), log(exp(0.0))]",
            "[-2.0, 3.0, -3.0, 2.0, 8.0, 0.0]",
        ),
        ("[sin(0.0), cos(0.0), tan(0.0), atan(0.0)]", "[0.0, 1.0, 0.0, 0.0]"),
        (
            r#"[int(-2.9), int("-007"), int(-9223372036854775808.0), real(3), real("2E+2")]"#,
            "[-2, -7, -9223372036854775808, 3.0, 200.0]",
        ),
        (r#"[text(1.0), text(-1), text(true), text("é")]"#, r#"["1.0", "-1", "true", "é"]"#),
    ]);
}

#[test]
fn what_has_no_value_is_an_error() {
    let numbers = "1 + 1.0; 1 == 1.0; 1.0 < 2; 1.0 % 1.0; 0.0 / 0.0; 1e308 * 10.0; sqrt(-1.0); log(0.0); floor(1); \
        int(9223372036854775808.0); text([])";
    let strings = r#"int(" 7"); int("+7"); int("7.0"); int("9223372036854775808"); real("1."); real("inf"); real("1e999");
        ord(""); ord("ab"); chr(55296); chr(-1); "é"[1]; slice("é", 0, 2); find("a", 1); split("a", 1); put("a", 0, "b")"#;
    let others = "pop([]); remove([1], 1); slice([1], 1, 0); slice([1], -1, 0); dict()[1]; has([], 0); get([], 0, 0); \
        entries([]); [1][0.0]; [1][0].a; [1] < [1.0]; [true] < [false]; true <= true; fn() {} == 1; range(1, 2.0)";
    for expression in [numbers, strings, others].iter().flat_map(|each| each.split(';')) {
        assert_eq!(
            run_within(&format!("x = {expression}"), Limits::default()).1.ending(),
            Ending::Error,
            "{expression}"
        );
    }
}

#[test]
fn lists_and_strings_come_apart() {
    gives(&[
        (
            "[range(2, 4), range(4, 2), pop([1, 2]), remove([1, 2], 0), slice([1, [2], 3], 1, 2)]",
            "[[2, 3], [], [1], [2], [[2]]]",
        ),
        (r#"[find([1.0, [1], 1], 1), find([], 1), find("éaé", "aé"), find("a", "")]"#, "[2, -1, 1, 0]"),
        (
            r#"[split(",é,,b", ","), split("aé", ""), split("", ""), split("", ",")]"#,
            r#"[["", "é", "", "b"], ["a", "é"], [], [""]]"#,
        ),
        (
            r#"[words(" é\tb  cd"), words(""), lower("Éa@Z["), upper("é`z{A")]"#,
            r#"[["é", "b", "cd"], [], "Éa@z[", "é`Z{A"]"#,
        ),
        (r#"[ord("😀"), chr(233), "é😀b"[1], slice("é😀b", 3, 3)]"#, r#"[128512, "é", "😀", ""]"#),
    ]);
    check("xs = [1, 2]; xs.f = 1; y = [pop(xs), slice(xs, 0, 1)]; y?", "y = [[1]{f = 1}, [1]]", Ending::Normal);
}

#[test]
fn every_character_is_found_while_a_string_grows() {
    let text = r#"s = ""; all = []; wrong = 0
        for i in range(70) {
            c = chr([97, 233, 8364, 128512][i / 20 * i % 4] + i % 20); s += c; all = append(all, c)
            for j in range(i + 1) {
                if s[j] != all[j] || slice(s, j, len(s)) != join(slice(all, j, i + 1), "") { wrong += 1 }
            }
        }
        n = len(s); n?; wrong?"#;
    check(text, "n = 70; wrong = 0", Ending::Normal);
}

#[test]
fn values_compare_and_hash_by_structure() {
    let setup = "fn f() {} fn g() {} fn closure(c) { return fn[c = c]() {} }
        ab = put(put(dict(), [1], 2), 3, 4); ba = put(put(dict(), 3, 4), [1], 2)
        n = 1; n.tag = 2; xs = [1]; xs.tag = 2";
    for (left, right, equal) in [
        ("{a = 1, b = [2]}", "{b = [2], a = 1}", true),
        ("{a = 1, b = 2}", "{a = 2, b = 1}", false),
        ("{a = 1}", "{b = 1}", false),
        ("{a = 1}", "{}", false),
        ("ab", "ba", true),
        ("ab", "put(ba, 3, 5)", false),
        ("remove(ab, 3)", "put(dict(), [2], 2)", false),
        ("[n, xs]", "[1, [1]]", true),
        ("[1]", "[1.0]", false),
        ("[f, closure(1)]", "[f, closure(1)]", true),
        ("[f]", "[g]", false),
        ("[closure(1)]", "[closure(2)]", false),
        ("dict()", "[]", false),
        (r#"slice("éa", 1, 2)"#, r#""a""#, true),
    ] {
        let text =
            format!("{setup}; x = [{left} == {right}, {right} != {left}, has(put(dict(), {left}, 0), {right})]; x?");
        check(&text, &format!("x = [{equal}, {}, {equal}]", !equal), Ending::Normal);
    }
    gives(&[
        (r#"["Z" < "a", "a" < "ab", "\uffff" < "😀", [] < [0], [true] <= [true]]"#, "[true, true, true, true, true]"),
        (r#"[[{}, 2] < [{}, 1], [[1], 5] < [[1, 0], 4], [[1], "b"] > [[1], "a"]]"#, "[false, true, true]"),
    ]);
}

#[test]
fn a_dict_keeps_its_order_and_its_first_key() {
    let text =
        "d = dict(); d?; k = 1; k.tag = 0; d[k] = 1; d[2] = 2; d[3] = 3; d[1] = 9; d = remove(d, 2); d[2] = 0; d?
        e = entries(remove(remove(d, 1), 7)); e?";
    let trace = "d = [:]; d = [1{tag = 0}: 9, 3: 3, 2: 0]; e = [{key = 3, value = 3}, {key = 2, value = 0}]";
    check(text, trace, Ending::Normal);
    let queue = "d = dict(); for i in range(1000) { d[i] = -i; d = remove(move d, i - 3) } d?; d[998]?";
    check(queue, "d = [997: -997, 998: -998, 999: -999]; d[998] = -998", Ending::Normal);
}

#[test]
fn comparing_and_hashing_never_reach_the_native_stack() {
    let text = "x = 0; y = [0]; z = 0
        for i in range(100000) { x = {a = put(dict(), 0, [move x])}; y = [move y]; z = [move z] }
        w = x; r = [w == x, has(put(dict(), x, 0), w), y == z, [y, 1] < [y, 2]]; r?; r = y < z";
    check(text, "r = [true, true, false, true]", Ending::Error);
}

#[test]
fn dicts_count_as_cells_and_give_all_their_memory_back() {
    let (_, outcome) = run_within(r#"d = dict(); d[1] = 2; d[["a"]] = {b = 1}; e = d"#, Limits::default());
    assert_eq!((outcome.stats.cells_copied, outcome.stats.peak_cells), (7, 14));
    let program = |rounds: u32| {
        format!(
            r#"for round in range(4) {{ i = 0; while i < {rounds} {{
                d = dict(); d["a" + "é"] = [1]; d[[1]] = 2; d[3] = {{s = "x"}}; d[3].s += "é"; d[[1]] += 1
                d["aé"][0].f = "g"; d["aé"] = append(get(d, "aé", []), [2][0]); d["aé"] = pop(d["aé"])
                n = len(get(remove(d, 3), "aé", [])) + len([{{a = ["b"]}}][0].a[0]) + find(split("a b", " "), "b")
                e = slice(remove(entries(put(d, 3, 0.5)), 0), 0, 1); e[0].key = text(real("1")); i += 1
            }} }}"#
        )
    };
    assert_eq!(peak_cells(&program(3)), peak_cells(&program(300)));
    assert_eq!(run_within(&program(3000), Limits { memory: 8192, ..Limits::default() }).1.fault, None);
    for text in ["d = dict(); while true { d[len(d)] = 0 }", "x = range(-9223372036854775808, 9223372036854775807)"] {
        assert_eq!(run_within(text, Limits { memory: 1 << 20, ..Limits::default() }).1.ending(), Ending::Limit);
    }
}
