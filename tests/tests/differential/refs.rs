//! `infer --refs` against plain `infer`.

use std::cell::Cell;

use sysm_tests::generate::Options;

use crate::support::{
    ALIASES, ALIASES_AND_MOVES, COPIES, Case, RANDOM_BIDS, assert_equivalent, for_each_focus, for_programs,
};

/// The result, with the cells that a run copies after plain `infer` and after `--refs`.
fn compared(case: &Case) -> (Case, u64, u64) {
    let borrowed = case.with_refs();
    let (plain, after) = (case.inferred().on_reference(false), borrowed.on_reference(false));
    assert_eq!((&after.trace, after.ending), (&plain.trace, plain.ending), "{borrowed:?}");
    assert_equivalent(&after, &case.on_reference(true));
    assert_eq!(borrowed.on_machine(false), after, "{borrowed:?}");
    assert!(after.cells_copied <= plain.cells_copied, "{} > {}{borrowed:?}", after.cells_copied, plain.cells_copied);
    (borrowed, plain.cells_copied, after.cells_copied)
}

fn is_never_worse_and_often_better(options: Options) {
    let (tried, cheaper) = (Cell::new(0), Cell::new(0));
    for_programs(250, options, |case| {
        if case.is_safe() && case.is_short() {
            let (_, plain, after) = compared(case);
            tried.update(|count| count + 1);
            cheaper.update(|count| count + usize::from(after < plain));
        }
    });
    println!("{} of {} copy fewer cells", cheaper.get(), tried.get());
    assert!(cheaper.get() * 12 > tried.get());
}

#[test]
fn refs_improve_on_programs_of_copies() {
    is_never_worse_and_often_better(COPIES);
}

#[test]
fn refs_improve_on_programs_with_moves() {
    is_never_worse_and_often_better(RANDOM_BIDS);
}

#[test]
fn refs_improve_on_programs_with_aliases() {
    is_never_worse_and_often_better(ALIASES);
    is_never_worse_and_often_better(ALIASES_AND_MOVES);
}

#[test]
fn refs_are_never_worse_on_any_focus() {
    for_each_focus(20, |case| drop(compared(case)));
}

#[track_caller]
fn assert_borrows(text: &str, expected: &[&str], cells_copied: u64) {
    let (borrowed, _, after) = compared(&Case::new(text, &[]));
    assert!(expected.iter().all(|part| borrowed.text().contains(part)), "{borrowed:?}");
    assert_eq!(after, cells_copied, "{borrowed:?}");
}

const LOOKUP: &str = "fn find(table, key) {
    for row in table { if row.key == key { return row.value } }
    return []
}
fn rows() { return [{key = 0, value = [1]}, {key = 1, value = [2]}] }
";

#[test]
fn a_lookup_borrows_its_table_and_copies_one_field() {
    let text = format!("{LOOKUP}t = rows()\nfor i in range(2) {{ v = find(t, i); v? }}\n");
    assert_borrows(&text, &["fn find(ref table", "in ref table", "return row.value", "find(ref t,"], 4);
}

#[test]
fn a_lookup_in_a_temporary_keeps_its_move() {
    assert_borrows(&format!("{LOOKUP}v = find(rows(), 1)\nv?\n"), &["fn find(table", "return move row.value"], 0);
}

#[test]
fn recursion_over_a_tree_borrows_it() {
    let text = "fn size(tree) {
            if tree.leaf { return 1 }
            return size(tree.left) + size(tree.right)
        }
        t = {leaf = false, left = {leaf = true}, right = {leaf = true}}
        n = size(t); n?; t?";
    assert_borrows(text, &["fn size(ref tree)", "size(ref tree.left) + size(ref tree.right)", "size(ref t)"], 0);
}

#[test]
fn a_move_of_the_owner_blocks_an_alias() {
    assert_borrows("x = [1, 2]; y = x; x = append(x, 3); y?; x?", &["y = x;", "append(move x"], 3);
    assert_borrows("x = [1, 2]; y = x; y?; x = append(x, 3); x?", &["y = ref x;", "append(move x"], 0);
}

#[test]
fn an_alias_may_then_take_the_value_of_its_owner() {
    assert_borrows("b = [2, 3]; c = b; c?; c = b; c?", &["c = ref b; c?; c = move b"], 0);
}

#[test]
fn a_parameter_that_is_sometimes_changed_is_forwarded() {
    let text = "fn grow(xs, c) { if c { xs.tag = 1 }; return len(xs) }; x = [1]; n = grow(x, false); n?; x?";
    assert_borrows(text, &["fn grow(fwd xs", "grow(ref x"], 0);
}

#[test]
fn a_temporary_is_not_lent_to_a_parameter_that_may_copy_it() {
    let text = "fn grow(xs, c) { if c { xs.tag = 1 }; return len(xs) }
        fn pass(xs, c) { return grow(xs, c) }
        x = [1]; for i in [] { n = pass(x, false); n? }
        n = pass([1, 2], true); n?; x?";
    assert_borrows(text, &["grow(move xs"], 0);
}

#[test]
fn a_copy_in_a_loop_outweighs_one_after_it() {
    let text = "x = [1]; i = 0; while true { y = x; i = i + 1; if i == 3 { break } }; w = [y]; w?; x?";
    assert_borrows(text, &["y = ref x", "w = [y]"], 2);
}
