//! What a fault says.

use sysm_semantics::Limits;

use crate::support::run_within;

#[test]
fn a_fault_says_what_to_do() {
    for (text, blamed, message, help) in [
        (
            "x = 2 * 0.5",
            "2 * 0.5",
            "`*` needs two integers or two reals, not an integer and a real",
            "`real(…)` or `int(…)`",
        ),
        ("x = sqrt(2)", "sqrt(2)", "`sqrt` needs a real, not an integer", "`real(…)`"),
        (r#"d = dict(); d["a b"].n = 1"#, r#"d["a b"].n"#, r#"the dict has no key "a b""#, "`get(d, key, default)`"),
        ("for x in dict() {}", "x in dict()", "`for` needs a list, not a dict", "`entries(d)`"),
        (r#"x = map("ab", 1)"#, "map", "in `map`: `for` needs a list, not a string", r#"`split(s, "")`"#),
        (r#"s = "a"; s[0] = "b""#, "s[0]", "a string can't be changed by index", "`slice`"),
        ("xs = [1]; a = ref xs; a[0] = 2", "a[0]", "`a[0]` is changed, but `a` is a read-only alias", "a copy"),
        (
            "x = map([1, 2], fn[c = []](x) { return move c })",
            "map",
            "the function given to `map` is called again after `c` was moved on line 1",
            "copy `c`",
        ),
    ] {
        let diagnostic = run_within(text, Limits::default()).1.fault.unwrap().diagnostic;
        assert_eq!((&text[diagnostic.span.range()], &*diagnostic.message), (blamed, message));
        assert!(diagnostic.help.unwrap().contains(help), "{text}");
    }
}

#[test]
fn a_long_key_is_cut_short() {
    let message = run_within("x = dict()[range(100000)]", Limits::default()).1.fault.unwrap().diagnostic.message;
    assert!(message.starts_with("the dict has no key [0, 1, ") && message.ends_with("...") && message.len() < 200);
}
