//! Programs that pass `check` only because their errors are allowed.

use crate::built::{Built, assert_says};

const PROGRAM: &str = "supply n
fn grow(ref xs) {
    return append(move xs, 1) // sysm: allow
}
r = {a = [1], b = {c = 2}}
if n == 1 { gone = move r.b.c }
if n == 2 { r.a = null }
r? // sysm: allow
view = ref r.a // sysm: allow
if n == 3 { r.a = [] }
view? // sysm: allow
if n == 4 { grow(r.a) } // sysm: allow
if n != 5 { late = 1 }
late? // sysm: allow
once = fn[kept = [n]]() { return move kept } // sysm: allow
first = once()
first?
if n == 6 { once() }
";

#[test]
fn a_hole_ends_the_run_only_if_it_is_met() {
    let built = Built::of(PROGRAM);
    built.assert_no_warnings();
    assert_says(&built.run_as_the_machine(&["--input", "n=0"]), 0, &[]);
    for (n, line, message) in [
        (1, 8, "`r` is used after a move on line 6"),
        (2, 8, "`r` is used after a `null` on line 7"),
        (3, 11, "`view` is used after a change to its owner on line 10"),
        (4, 3, "`xs` is moved from, but its variable is a read-only alias"),
        (5, 14, "`late` is used before its variable has a value"),
        (6, 18, "`once` is used after a move on line 15"),
    ] {
        let ran = built.run_as_the_machine(&["--input", &format!("n={n}")]);
        assert_says(&ran, 1, &[message, &format!("at a.sysm:{line}\n")]);
    }
}

#[test]
fn the_canonical_variant_has_only_the_holes_that_no_bid_makes() {
    let built = Built::with("a.sysm", PROGRAM, "--canonical");
    let statuses = [0, 1, 2, 3, 4, 5, 6].map(|n| built.run(&["--input", &format!("n={n}")]).code);
    assert_eq!(statuses, [0, 0, 1, 0, 0, 1, 0]);
}
