//! Long rows and large files.

use sysm_tables::Reader;

use crate::reading::{PACES, assert_refused, drain, lines, rows, settings, table};

const LIMIT: usize = 8 << 20;

#[test]
fn a_row_may_be_as_long_as_the_limit() {
    let long = "é".repeat(LIMIT / 2);
    for ending in ["", "\r", "\r\n", "\n"] {
        let read = |extra| lines(&PACES[..1], format!("a\n{long}{extra}{ending}"));
        assert!(read("") == rows(&[["a"], [&long]]), "{ending:?}");
        assert_refused(read("x"), ":2:1", &["limit of 8 MiB"]);
    }
    let read = |row: String| table(&PACES[..1], format!("a\nb\n{row}\nc"), &settings("a:text", ",", true));
    assert!(read(long.clone()) == rows(&[["b"], [&long], ["c"]]));
    assert_refused(read(format!("x{long}")), ":3:1", &["limit of 8 MiB"]);
    assert_refused(read(format!("\"{}", "x\n".repeat(LIMIT))), ":3:1", &["isn't closed", "limit of 8 MiB"]);
    assert_refused(read(format!("x\"{}", "x\n".repeat(LIMIT))), ":3:1", &["stray quote"]);
}

#[test]
fn an_endless_file_is_refused() {
    assert_refused(drain(Reader::lines("/dev/zero")), "/dev/zero:1:1", &["NUL"]);
}

#[test]
fn a_large_file_keeps_its_order() {
    let numbers = Vec::from_iter((0..400_000).map(|number| number.to_string()));
    let read = table(&PACES[..1], numbers.join("\n"), &settings("a:int", ",", false));
    assert!(read.unwrap().concat() == numbers);
}
