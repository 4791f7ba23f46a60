//! Where one token ends and the next begins.

use sysm_calculus::syntax::StmtKind;
use sysm_calculus::token::{Tokens, observed_name};

use crate::parse;

#[track_caller]
fn assert_splits(text: &str, expected: &str) {
    let tokens = Vec::from_iter(Tokens::of(text).spans.iter().map(|span| &text[span.range()]));
    assert_eq!(tokens.join(" "), expected);
    assert_eq!(parse(text).parse_errors(), [], "{text}");
}

#[test]
fn a_real_has_a_fraction_or_an_exponent() {
    assert_splits("x=[1.5,2e3,2E-3,0.5e+10,007.0]", "x = [ 1.5 , 2e3 , 2E-3 , 0.5e+10 , 007.0 ]");
    assert_splits("x=1e5 y=1e5-1.0", "x = 1e5 y = 1e5 - 1.0");
    assert_splits("x=1.e5", "x = 1 . e5");
}

#[test]
fn an_exponent_that_begins_a_statement_is_a_name() {
    assert_splits("x = 1e5 = 2", "x = 1 e5 = 2");
    assert_splits("x = 1e5?", "x = 1 e5 ?");
    assert_splits("x = 1E5.f = 2", "x = 1 E5 . f = 2");
    assert_splits("x = 1e5x(2)", "x = 1 e5x ( 2 )");
    assert_splits("x = 1e5 // why\n= 2", "x = 1 e5 = 2");
    assert_splits("x = 1e999 = 2", "x = 1 e999 = 2");
    assert_splits("x = -9223372036854775808e1 = 2", "x = -9223372036854775808 e1 = 2");
    assert_splits("x = 1e5 == 2.0", "x = 1e5 == 2.0");
}

#[test]
fn a_sign_before_an_equals_sign_joins_it() {
    assert_splits("x-=-1 x=-1 x/=2 x%=2 x*=2 x+=2", "x -= - 1 x = - 1 x /= 2 x %= 2 x *= 2 x += 2");
    assert_splits("x[0]-=-9223372036854775808", "x [ 0 ] -= -9223372036854775808");
}

#[test]
fn the_trace_names_a_part_without_spaces_or_bids() {
    for (text, name) in [
        ("a . b ?", "a.b"),
        ("xs [ i + 1 ] . f // why\n ?", "xs[i+1].f"),
        (r#"d[ "a b" ]?"#, r#"d["a b"]"#),
        ("xs[f(move a, copy b, ref c)]?", "xs[f(a,b,c)]"),
        ("d[{move = 1, ref = a.copy}]?", "d[{move=1,ref=a.copy}]"),
    ] {
        let program = parse(text);
        let StmtKind::Observe(observed) = &program.statements()[0].kind else { panic!("{text}") };
        assert_eq!(observed_name(program.source(), observed.span), name);
    }
}
