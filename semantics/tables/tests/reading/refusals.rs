//! What is malformed or ambiguous gets its place and its cause.

use sysm_tables::{Reader, Setting};

use crate::reading::{PACES, assert_refused, drain, lines, settings, table};

#[test]
fn a_cell_of_another_kind() {
    for (kind, cell, part) in [
        ("int", "", "is empty"),
        ("real", "\"\"", "is empty"),
        ("date", " ", "is empty"),
        ("int", "1.0", "as real"),
        ("int", "1e3", "as real"),
        ("int", "9223372036854775808", "64 bits"),
        ("int", "-9223372036854775809", "64 bits"),
        ("int", "\"1,234\"", "thousands"),
        ("int", "1 234", "thousands"),
        ("int", "-", "\"-\""),
        ("real", "\"1,5\"", "decimal comma"),
        ("real", "1.234.567", "thousands"),
        ("real", ".", "isn't a real"),
        ("real", "NaN", "finite"),
        ("real", "-inf", "finite"),
        ("real", "1e999", "too large"),
        ("real", "$5", "no unit"),
        ("date", "01/02/2024", "yyyy-mm-dd"),
        ("date", "2024-1-2", "yyyy-mm-dd"),
        ("date", "20240102", "yyyy-mm-dd"),
        ("date", "2024-01-02 10:00", "yyyy-mm-dd"),
        ("date", "1900-02-29", "no such day"),
        ("date", "2024-13-01", "no such day"),
    ] {
        let read = table(&PACES, format!("a,b\n\nx,{cell}\n"), &settings(&format!("b:{kind}"), ",", true));
        assert_refused(read, ":3:2", &["column 2 (`b`)", part]);
    }
}

#[test]
fn a_malformed_row() {
    for (rest, place, part) in [
        (&b"1,x\n2\n"[..], ":3:2", "column 2 (`b`) is missing"),
        (b"1,5,x\n", ":2:3", "decimal or thousands"),
        (b"1,x,\n", ":2:3", "has 3 cells, but the header has 2"),
        (b"1;x\n", ":2:2", "separated by \";\""),
        (b"1,5\" disk\n2,3\" disk\n", ":2:2", "stray quote"),
        (b"1,\"a\"b\n", ":2:2", "after its closing quote"),
        (b"1,\"a\" \"b\"\n", ":2:2", "after its closing quote"),
        (b"1,\"a\n2,\"b\"\n", ":2:2", "isn't closed"),
        (b"1,\"a\r\nb\"\r\n2,\"c\r\n3,d\r\n", ":4:2", "never closed"),
        (b"1,\"a\nZo\xEB\"\n", ":3:2", "0xEB, which isn't UTF-8"),
        (b"1,a\0b\n", ":2:2", "NUL"),
    ] {
        assert_refused(table(&PACES, [b"a,b\n", rest].concat(), &settings("a:int b:text", ",", true)), place, &[part]);
    }
}

#[test]
fn the_first_fault_is_the_one_reported() {
    let faults = [("1,x", ":2"), ("x,1", ":1"), ("1", ":2"), ("1,1\"", ":2"), ("\0,1", ":1")];
    for ((first, column), (second, _)) in faults.iter().flat_map(|first| faults.map(|second| (first, second))) {
        let file = format!("a,b\n{0}{first}\n{second}\n{0}{second}\n", "1,2\r\n".repeat(200));
        assert_refused(table(&PACES, file, &settings("b:int a:int", ",", true)), &format!(":202{column}"), &[]);
    }
}

#[test]
fn a_header_that_does_not_fit() {
    for (file, columns, place, part) in [
        ("", "a:int", ":1:1", "empty"),
        ("a;b\n1;2\n", "a:int b:int", ":1:1", "separator = \";\""),
        ("a\tb\nx\ty\n", "a:text", ":1:1", "separator = \"\\t\""),
        ("a;b\nx;y\n", "a_b:text", ":1:1", "separator = \";\""),
        ("\"a\";\"b\"\n", "a:text", ":1:1", "separator = \";\""),
        ("a;\"b\"\n", "a:text", ":1:1", "separator = \";\""),
        ("\nSales, 2024\n\na,b\n1,2\n", "a:int", ":2:1", "title, with the header 2 lines below"),
        ("a,b,\nx,1,5\n", "b:real", ":2:3", "no decimal or thousands commas"),
        ("sep=;\na;b\n", "a:int", ":1:1", "`sep=` line"),
        ("sep=,\na,b\n", "a:int", ":1:1", "`sep=` line"),
        ("1,2\n", "a:int", ":1:1", "no column `a`, only \"1\", \"2\""),
        ("a b,x,A-B\n", "a_b:int", ":1:3", "both match `a_b`"),
        ("x,a\n", "a:int A:int", ":1:2", "matches `A` and another"),
    ] {
        assert_refused(table(&PACES[..1], file, &settings(columns, ",", true)), place, &[part]);
    }
}

#[test]
fn a_first_row_that_does_not_fit() {
    for (file, columns, place, part) in [
        ("x;y\nz;w\n", "a:text", ":1:1", "separator = \";\""),
        ("1|2\n", "a:int", ":1:1", "separator = \"|\""),
        ("x;y\n", "a:text b:text", ":1:2", "separator = \";\""),
        ("Ng, Al;Rome\nLi, Bo;Oslo\n", "a:text b:text", ":1:1", "separator = \";\""),
        ("A,B\nx,y\n", "a:text b:text", ":1:1", "header = true"),
        ("k,B\nx,y\n", "_ b:text", ":1:1", "header = true"),
        ("key,value\nx,1\n", "a:text b:int", ":1:2", "header = true"),
        ("Sales\nx,1\n", "a:text b:int", ":1:2", "title"),
        ("sep=,\nx,y\n", "a:text b:text", ":1:1", "`sep=` line"),
        ("x,1\ny,2,5\n", "a:text b:real", ":2:3", "the first row has 2"),
    ] {
        assert_refused(table(&PACES[..1], file, &settings(columns, ",", false)), place, &[part]);
    }
}

#[test]
fn bytes_that_are_no_text() {
    for (file, place, part) in [
        (&b"\xFF\xFEa\0\n\0"[..], ":1:1", "UTF-16"),
        (b"\0a\0\n", ":1:1", "UTF-16"),
        (b"PK\x03\x04", ":1:1", "workbook"),
        (b"a\r\n\xC3", ":2:1", "0xC3"),
    ] {
        assert_refused(lines(&PACES, file), place, &[part]);
        assert_refused(table(&PACES, file, &settings("a:text", ",", true)), place, &[part]);
    }
    assert_refused(lines(&PACES, "a\néé\0"), ":2:3", &["NUL"]);
}

#[test]
fn a_path_that_is_no_file() {
    assert_refused(drain(Reader::lines(".")), ".", &["folder"]);
    assert_refused(drain(Reader::lines("no\nfile")), "no\\nfile", &["no such file"]);
    let error = drain(Reader::lines(&format!("a/{}z", "é/".repeat(1000)))).unwrap_err();
    assert!(error.len() < 400 && error.starts_with("a/é") && error.contains("é/z: "), "{error}");
}

#[test]
fn options_that_make_no_sense() {
    let refuses = |settings: &[(&str, Setting)], part| assert_refused(table(&PACES[..1], "a\n", settings), "", &[part]);
    refuses(&[], "must name a column");
    refuses(&[("columns", Setting::Texts(vec![]))], "must name a column");
    refuses(&[("columns", Setting::Text("a:int"))], "list of strings");
    refuses(&[("header", Setting::Text("true"))], "true or false");
    refuses(&[("separator", Setting::Other)], "must be a string");
    refuses(&[("sep", Setting::Text(";"))], "no option `sep`");
    for separator in ["", ";;", "\"", "\n", "§", "t", "."] {
        refuses(&settings("a:int", separator, true), "can't be the separator");
    }
    for (columns, part) in [
        ("_", "must name a column"),
        ("a", "needs a type"),
        ("a:float", "unknown type"),
        ("a-b:int", "needs a name"),
        (":int", "needs a name"),
        ("_:int", "skips"),
        ("a:int a:text", "`a` twice"),
    ] {
        refuses(&settings(columns, ",", true), part);
    }
}
