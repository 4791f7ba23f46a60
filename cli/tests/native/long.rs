//! Functions, paths, records and literals that are long enough to be compiled in another way.

use crate::built::{Built, assert_says};

/// Statements that fill more than a part.
fn filler() -> String {
    "total = (total * 31 + n) % 1009\n".repeat(45)
}

#[test]
fn jumps_aliases_and_the_depth_of_calls_cross_the_cuts() {
    let program = "supply n, stop
fn long(rows, n, stop) {
    total = 0
    own = [[n], [n, n]]
    FILLER
    view = at(own, 1)
    FILLER
    for row in rows {
        if len(row) == 1 { view = at(rows, 2) }
        FILLER
        if len(row) == 0 { continue }
        if len(row) == 3 { break }
        if len(row) == stop { return {view = view, total = total} }
        FILLER
        view?
    }
    if n > 0 { return long(rows, n - 1, stop) }
    FILLER
    return {view = view, total = total / (stop - 7)}
}
result = long([[], [1, 2], [3, 4], [5], [6, 7, 8], [9]], n + 0, stop + 0)
result?
";
    let built = Built::of(&program.replace("FILLER", &filler()));
    assert!(built.cpp().contains(" long_3("), "it is cut");
    for (stop, depth, code) in [(1, 1, 0), (2, 1, 0), (9, 3, 0), (9, 2, 1), (7, 3, 1)] {
        let arguments = ["--input=n=2", &format!("--input=stop={stop}"), &format!("--max-depth={depth}")];
        assert_says(&built.run_as_the_machine(&arguments), code, &[]);
    }
    built.assert_no_warnings();
}

#[test]
fn a_wide_record_and_a_long_chain_of_branches_keep_their_meaning() {
    let fields: String = (0..210).map(|i| format!("f{i} = {i},\n")).collect();
    let arms: String = (0..250).map(|i| format!("if k == {i} {{ return \"arm {i}\" }} else ")).collect();
    let built = Built::of(&format!(
        "fn pick(k) {{ {arms}{{ return \"none\" }} }}
wide = {{{fields}items = []}}
other = wide
for k in range(251) {{ other.items = append(other.items, pick(k)) }}
other.extra = \"new\"
both = [wide, other]
both?
"
    ));
    assert!(built.cpp().contains(" Tag pick("), "it can't reach its end");
    assert_says(&built.run_as_the_machine(&[]), 0, &[]);
    built.assert_no_warnings();
}

#[test]
fn a_long_path_is_followed_in_stages() {
    let program = "list = {item = 0}
for i in range(150) { list = {item = i, next = list} }
listPATH.item = 1000
listPATH.item?
listPATH.next?
listPATHPATH()
";
    let built = Built::of(&program.replace("PATH", &".next".repeat(149)));
    assert!(built.cpp().contains("_part_256"), "it is cut");
    assert_says(&built.run_as_the_machine(&[]), 1, &[]);
    built.assert_no_warnings();
}

#[test]
fn a_record_names_only_its_own_fields_where_many_meet() {
    let kinds: String = (0..70).map(|i| format!("{{k{i} = {i}}}, fn[c{i} = [{i}]]() {{ return c{i} }},\n")).collect();
    let built = Built::of(&format!(
        "all = [{kinds}]\nfirst = at(all, 0)\nfirst.k1 = 5\nlast = at(all, 139)\nlast = last()\nfirst?\nlast?\nall?"
    ));
    assert!(!built.cpp().contains(&"{}, ".repeat(8)));
    assert_says(&built.run_as_the_machine(&[]), 0, &[]);
    built.assert_no_warnings();
}

#[test]
fn a_long_literal_gives_no_warning_in_a_build_for_debugging() {
    Built::of("text = \"a\" + \"literal of over 15 bytes\"\ntext?").assert_no_warnings_unoptimised();
}
