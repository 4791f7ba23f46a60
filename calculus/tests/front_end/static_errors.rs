//! The rules of scope and placement.

use sysm_base::Code;

use crate::{lowered, parse};

/// Each text has one static error, about the part between `«` and `»`, whose message has the given words.
#[track_caller]
fn assert_refused(words: &str, marked_texts: &[&str]) {
    for marked in marked_texts {
        let text = marked.replace(['«', '»'], "");
        let errors = parse(&text).lower().errors;
        let [error] = &errors[..] else { panic!("{marked}: {errors:#?}") };
        let span = error.span.range();
        assert_eq!(format!("{}«{}»{}", &text[..span.start], &text[span.clone()], &text[span.end..]), *marked);
        assert_eq!(error.code, Code::Static, "{marked}");
        assert!(error.message.contains(words), "{marked}: {}", error.message);
    }
}

#[test]
fn a_name_that_is_only_read_takes_no_bid() {
    let operands = ["y = 1 + move «x»", "y = !copy «x.a»", "y = (move(«x»)) == 1"];
    assert_refused("only read", &operands);
    assert_refused(
        "only read",
        &["x[move «i»] = 1", "y = x[copy «i»]", "x += move «y»", "x[0] *= ref «y»", "x[move «i»]?"],
    );
    assert_refused("takes none", &["y = «move x[0]»", "f(«ref x.a[0].b»)", "y = «copy(x).a»"]);
    assert_refused("only read", &["y = (copy «x»).a", "y = get(move «d», 1, 2)", "y = text(move «x»)"]);
    assert_refused(
        "only read",
        &["if move «x» {}", "while copy «x» {}", "y = len(move «x»)", "y = put(x, copy «i», 1)"],
    );
}

#[test]
fn nothing_is_declared_twice() {
    let closures = ["f = fn[a, «a»]() {}", "f = fn[a](«a») {}", "f = fn s[«s»]() {}", "f = fn s(«s») {}"];
    assert_refused("declared twice", &closures);
    assert_refused("declared twice", &["fn f(a, «a») {}", "supply a\nsupply «a»"]);
    assert_refused("already a field", &["r = {a = 1, b = 2, «a» = 3}"]);
    assert_refused("already a top-level function", &["fn f() {}\nfn «f»() {}"]);
}

#[test]
fn jumps_need_somewhere_to_go() {
    assert_refused("outside any loop", &["«break»", "if c { «continue» }", "while c { f = fn() { «break» } }"]);
    assert_refused("outside any function", &["«return» 1", "while c { «return» }"]);
}

#[test]
fn the_self_name_is_neither_assigned_nor_moved() {
    let writes = [
        "f = fn s() { «s» = 1 }",
        "f = fn s() { «s».a = 1 }",
        "f = fn s() { «s» = null }",
        "f = fn s() { «s».a[0] = 1 }",
        "f = fn s() { for «s» in [] {} }",
    ];
    assert_refused("self name", &writes);
    assert_refused("can't be moved", &["f = fn s() { return move «s» }", "f = fn s() { g = fn[move «s»]() {} }"]);
}

#[test]
fn a_top_level_function_is_a_constant() {
    assert_refused("takes no bid", &["fn f() {}\ng = move «f»", "fn f() {}\ng = [copy «f»]"]);
    assert_refused("top-level function", &["fn f() {}\n«f»[0] = 1"]);
    assert_refused("has no fields", &["fn f() {}\n«f».a?", "fn f() {}\n«f».a = 1", "fn f() {}\ndemand «f».a"]);
}

#[test]
fn a_built_in_is_only_called_and_with_its_arguments() {
    assert_refused("can only be called", &["f = «len»", "«range»?", "«len».a(1)", "«at».a = 1", "demand «put»"]);
    assert_refused("takes 1 argument, not 2", &["n = «len»(a, b)"]);
    assert_refused("takes 3 arguments, not 0", &["«put»()", "«fold»()"]);
    assert_refused("takes 0 arguments, not 1", &["d = «dict»(1)"]);
    assert_refused("arguments, not 3", &["r = «range»(1, 2, 3)", "m = «max»(1, 2, 3)"]);
    assert_refused("can only be called", &["«len»[0] = 1", "x = «range»[0]", "x = map(xs, «len»)"]);
}

#[test]
fn data_must_own_its_parts() {
    let misplaced = [
        "y = [ref «x»]",
        "y = {a = ref «x»}",
        "y = 1; y.a = ref «x»",
        "y = append(ref «x», 1)",
        "y = [1]; y[0] = ref «x»",
        "y = get(d, 1, ref «x»)",
        "fn f(a) { return ref «a» }",
        "f = fn[ref «x»]() {}",
        "f = fn[c = 1](a) { c = ref «a» }",
        "f = fn[c = 1](a) { for c in ref «a» {} }",
    ];
    assert_refused("can't be aliased here", &misplaced);
}

#[test]
fn what_only_looks_wrong_is_accepted() {
    for text in [
        "len = [1]; x = move len; len.a = 1",
        "fn len(a, b) {}\nx = len(1, 2)",
        "fn f() {}\nfn g(f) { return move f.a }",
        "fn f() { f = 1; f.a = 2 }",
        "f = fn s[c = 1]() { t = copy s; u = move s.c; c = 2 }",
        "r = {if = 1, move = 2}; r.if = move r.move",
        "x = append(move a, (move b)); for y in move x { break }",
        "x = -9223372036854775808",
        "map = [1]; text = move map; dict.a = 1; keys?; demand int",
        "fn map(a) {}\nfn pow() {}\nx = map(pow())",
        "fn f(get, max) { return get(max(), max) }",
        "x = map(ref xs, f); x[0] = move y; x[0].if += 1",
    ] {
        assert_eq!(parse(text).lower().errors, [], "{text}");
    }
}

#[test]
fn a_static_error_spoils_only_its_body() {
    let program = parse("fn f() { break }\nfn good() {}\ng = fn(a, a) { h = fn() {} }\nfn f() {}");
    assert_eq!(program.lower().errors.len(), 3);
    assert!(lowered(&program).starts_with(&["top level", "fn good", "closure"].map(String::from)));
}
