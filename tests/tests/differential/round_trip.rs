//! Printing and parsing.

use sysm_tests::print::print;

use crate::support::{ALIASES_AND_MOVES, Case, RANDOM_BIDS, for_programs};

fn for_any_bids(property: impl Fn(&Case)) {
    for_programs(2000, RANDOM_BIDS, &property);
    for_programs(800, ALIASES_AND_MOVES, &property);
}

#[test]
fn a_printed_tree_parses_back_and_runs_alike() {
    for_any_bids(|case| {
        let printed = Case::new(print(&case.program), &case.inputs);
        assert_eq!(print(&printed.program), printed.text());
        assert_eq!(printed.on_reference(false), case.on_reference(false));
    });
}

#[test]
fn formatting_keeps_the_tree_and_the_pins_and_settles() {
    let pins = |case: &Case| -> Vec<bool> {
        case.graphs().iter().flat_map(|graph| graph.sites()).map(|site| site.pinned.is_some()).collect()
    };
    for_any_bids(|case| {
        let formatted = Case::new(case.program.formatted().expect("the program parses"), &case.inputs);
        assert_eq!(print(&formatted.program), print(&case.program));
        assert_eq!(pins(&formatted), pins(case));
        assert_eq!(formatted.program.formatted().as_deref(), Some(formatted.text()));
    });
}

#[test]
fn operators_group_by_precedence_and_from_the_left() {
    for (text, grouped) in [
        ("a || b && c == d + e * -f", "(a || (b && (c == (d + (e * (-f))))))"),
        ("!a * b - c < d && e || f", "((((((!a) * b) - c) < d) && e) || f)"),
        ("a - b - c / d % e + f", "(((a - b) - ((c / d) % e)) + f)"),
        ("a < b == c * (d + e)", "((a < b) == (c * (d + e)))"),
        ("-!a - -9223372036854775808", "((-(!a)) - -9223372036854775808)"),
    ] {
        assert_eq!(print(&Case::new(format!("x = {text}"), &[]).program), format!("x = {grouped}"));
    }
}
