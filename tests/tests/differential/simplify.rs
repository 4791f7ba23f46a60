//! `simplify` against the machine.

use std::cell::Cell;

use sysm_base::Code;
use sysm_system_m::simplify;
use sysm_tests::generate::Options;

use crate::support::{COPIES, Case, RANDOM_BIDS, assert_equivalent, for_each_focus, for_programs};

fn keeps_its_promises(options: Options) {
    let [tried, rewritten, cheaper, refused] = [(); 4].map(|()| Cell::new(0));
    for_programs(150, options, |case| {
        if !case.is_safe() || !case.is_short() {
            return;
        }
        let result = simplify(&case.program);
        let simple = Case::new(&*result.text, &case.inputs);
        assert!(simple.is_safe(), "{simple:?}");
        let [before, relaxed, after] = [case, &case.inferred(), &simple].map(|each| each.on_machine(false));
        assert_equivalent(&before, &after);
        assert!(after.cells_copied <= before.cells_copied.min(relaxed.cells_copied), "{simple:?}");
        assert_eq!(simplify(&simple.program).text, result.text);
        let has = |code| usize::from(result.findings.iter().any(|finding| finding.code == code));
        tried.update(|count| count + 1);
        rewritten.update(|count| count + has(Code::NeedlessTemporary));
        refused.update(|count| count + has(Code::Unproved));
        cheaper.update(|count| count + usize::from(after.cells_copied < relaxed.cells_copied));
    });
    let counts @ [tried, rewritten, cheaper, refused] = [tried, rewritten, cheaper, refused].map(Cell::into_inner);
    println!("tried, rewritten, cheaper, refused: {counts:?}");
    assert!(rewritten * 3 > tried && cheaper * 20 > tried && refused * 20 < tried, "{counts:?}");
}

#[test]
fn simplifying_keeps_the_trace_and_copies_no_more() {
    keeps_its_promises(COPIES);
}

#[test]
fn so_it_does_in_long_blocks_with_moves() {
    keeps_its_promises(Options { straight_line: true, ..RANDOM_BIDS });
}

#[test]
fn simplifying_keeps_the_trace_on_each_focus() {
    for_each_focus(15, |case| {
        let simple = Case::new(&*simplify(&case.program).text, &case.inputs);
        assert_equivalent(&simple.on_machine(false), &case.on_machine(false));
    });
}
