//! The formatter's layout.

use crate::{parse, pins};

#[track_caller]
fn assert_formats(text: &str, expected: &str) {
    assert_eq!(parse(text).formatted().unwrap(), expected);
    assert_eq!(parse(expected).formatted().unwrap(), expected, "a second pass changes it");
    assert_eq!(pins(&parse(text)), pins(&parse(expected)));
}

#[test]
fn spaces_are_set() {
    assert_formats("x=- 1+a . b*( 2- -y )", "x = -1 + a.b * (2 - -y)\n");
    assert_formats("r={ a=[ 1,2 ],if=move ( x ) };r ?;", "r = {a = [1, 2], if = move(x)}; r?\n");
    assert_formats("f=fn me [ c=1,move d ] ( a ){return!a}", "f = fn me[c = 1, move d](a) { return !a }\n");
    assert_formats("if(a){}else{g ( )}", "if (a) {} else { g() }\n");
    assert_formats("supply a,b demand a . c", "supply a, b; demand a.c\n");
    assert_formats(" \n\n", "");
}

#[test]
fn an_index_follows_its_owner_without_a_space() {
    assert_formats("xs [ i+1 ] . f [0]-=- 1.50 *2E3", "xs[i + 1].f[0] -= -1.50 * 2E3\n");
    assert_formats(r#"x="ab" [0]+f(1) [0]-[1] [0] -(y) [0]"#, "x = \"ab\"[0] + f(1)[0] - [1][0] - (y)[0]\n");
    assert_formats("x={a=1} . a;d [ [1] ] ?;n%=2", "x = {a = 1}.a; d[[1]]?; n %= 2\n");
    assert_formats("for x in[1] [0]{}fn f(){return[1]}", "for x in [1][0] {}; fn f() { return [1] }\n");
    assert_formats("x = a // owner\n[0]", "x = a // owner\n    [0]\n");
    assert_formats("x = 1e5 = 2", "x = 1; e5 = 2\n");
}

#[test]
fn a_block_that_spans_lines_is_indented() {
    assert_formats(
        "fn f(a)\n{ if a {\nx=1 }\nelse\n{\n\n\nx=2\n\n\n\ny=3\n\n}}",
        "fn f(a) {\n    if a {\n        x = 1\n    } else {\n        x = 2\n\n        y = 3\n    }\n}\n",
    );
}

#[test]
fn the_authors_breaks_in_an_expression_stay() {
    assert_formats("x = [\n1,\n{a = 1,\nb = 2},\n]", "x = [\n    1,\n    {a = 1,\n        b = 2},\n]\n");
    assert_formats("if a &&\nb {\nx = 1 +\n2\n}", "if a &&\n    b {\n    x = 1 +\n        2\n}\n");
    assert_formats("g(fn(a) {\nreturn a\n})", "g(fn(a) {\n    return a\n})\n");
}

#[test]
fn a_bare_return_keeps_its_semicolon() {
    assert_formats("fn f() {\nreturn;\nx = 1;\n}", "fn f() {\n    return;\n    x = 1\n}\n");
    assert_formats("fn f() { return ; ; x = 1 }", "fn f() { return; x = 1 }\n");
}

#[test]
fn comments_stay_wherever_they_are() {
    assert_formats("// only  ", "// only\n");
    assert_formats("x = 1    // lined up\ny = 2// tight", "x = 1    // lined up\ny = 2 // tight\n");
    assert_formats("if a { // why\n// first\nx?\n// last\n}", "if a { // why\n    // first\n    x?\n    // last\n}\n");
    assert_formats("if a {} // no\nelse {}", "if a {} // no\nelse {}\n");
    assert_formats("x = a // owner\n.b", "x = a // owner\n    .b\n");
    assert_formats("x = a // left\n- b", "x = a // left\n    - b\n");
    assert_formats("f( // none\n)", "f( // none\n)\n");
    assert_formats("x = \"// text\"", "x = \"// text\"\n");
}

#[test]
fn a_keep_pragma_stays_on_the_same_sites() {
    assert_formats("if c { a = x // sysm: keep\nb = y }", "if c { a = x // sysm: keep\n    b = y\n}\n");
    assert_formats("for a in x\n{ b = y // sysm: keep\n}", "for a in x\n{ b = y // sysm: keep\n}\n");
    assert_formats("if c { a = x }\nelse { b = y } // sysm: keep", "if c { a = x }\nelse { b = y } // sysm: keep\n");
    assert_formats("a = x\n; // sysm: keep\nb = y", "a = x\n// sysm: keep\nb = y\n");
    assert_eq!(pins(&parse("a = x; b = y // sysm: keep\nc = z // sysm: keeper")), [true, true, false]);
}

#[test]
fn line_endings_and_the_byte_order_mark_stay() {
    assert_formats("\u{feff}if a {\r\nx? // c\r\n}", "\u{feff}if a {\r\n    x? // c\r\n}\r\n");
    assert_formats("a=1\rb=2", "a = 1\rb = 2\r");
    assert_formats("a=1\r\nb=2\nc=3", "a = 1\r\nb = 2\r\nc = 3\r\n");
}

#[test]
fn a_syntax_error_prevents_formatting_but_a_static_one_does_not() {
    assert_eq!(parse("x = = 1").formatted(), None);
    assert_formats("break;fn f(){}fn f(){}", "break; fn f() {}; fn f() {}\n");
}
