//! Which token each kind of fault blames.

use super::batch::Build;
use super::judge::{Failure, Way, judge};
use super::respell::scattered;
use crate::support::Case;

const START: &str = "fn same(v) { return v } n = 1; r = {f = 1}; xs = [1]; most = 9223372036854775807; ";

/// `@` stands for each of [`OPERANDS`].
const STATEMENTS: &str = "x = !@ | x = !!@ | x = -!@ | x = !-@ | x = !(-@) | if @ { } | if @ { } else { x = 1 } | if !@ { } \
    | while @ { } | while !@ { } | while true && @ { } | if true && @ { } | x = @ && true | x = true && @ | x = !(true && @) \
    | x = true && same(@) | x = @ + 1 + most | x = 1 + most * 2 + @ | x = 1 / 0 < @ | x = xs == @ | x = len(@) \
    | x = range(@) | x = at(@, 0) | x = at(xs, @) | x = append(@, 1) | x = concat(xs, @) | x = put(xs, @, r.g) \
    | xs = put(xs, @, 1) | xs = put(put(xs, 0, 1), @, 2) | xs = append(put(xs, @, 1), r.g) | r.g.h = @ | r.g.h = same(@) \
    | for x in @ { } | for x in range(@) { } | n(@) | r.g(@) | same(@, 2)";

const OPERANDS: [&str; 5] = ["n", "(r)", "r.g", "(n + 1)", "(same(r))"];

#[test]
fn a_fault_blames_the_token_that_the_machine_blames() {
    let statements = STATEMENTS.split(" | ").flat_map(|text| OPERANDS.map(|operand| text.replace('@', operand)));
    let cases =
        Vec::from_iter(statements.map(|text| (scattered(&Case::new(START.to_owned() + &text, &[]), || true), text)));
    let trials = Vec::from_iter(cases.iter().map(|(case, _)| (case, Way::new(false, false, Build::Sanitized))));
    let failure = |((_, text), verdict): (&(_, String), Result<_, _>)| {
        verdict.err().map(|failure: Failure| format!("{text}\n{}", failure.details))
    };
    let failures = Vec::from_iter(cases.iter().zip(judge(&trials)).filter_map(failure));
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
