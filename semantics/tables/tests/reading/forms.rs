//! Files as people save them.

use std::io::{self, Write};
use std::os::fd::AsRawFd;

use sysm_tables::{Column, Kind, Reader, Setting};

use crate::reading::{PACES, assert_refused, drain, lines, rows, settings, table};

#[test]
fn a_saved_file_gives_the_rows_of_a_clean_one() {
    let columns = [("columns", Setting::Texts(vec!["id:int", "name:text", "order_date:date"]))];
    for file in [
        "id,name,order_date\n1,Zoë B,2024-02-29\n-2,,1999-12-31\n",
        "id,name,order_date\n1,Zoë B,2024-02-29\n-2,,1999-12-31",
        "\u{FEFF}id,name,order_date\r\n1,Zoë B,2024-02-29\r\n-2,,1999-12-31\r\n",
        "id,name,order_date\r1,Zoë B,2024-02-29\r-2,,1999-12-31\r",
        "id,name,order_date\r\r\n1,Zoë B,2024-02-29\r\r\n-2,,1999-12-31\r\r\n",
        "\u{FEFF}\"id\",\"name\",\"order_date\"\n\"1\",\"Zoë B\",\"2024-02-29\"\n\"-2\",\"\",\" 1999-12-31 \"",
        "\n,,\nid,name,order_date\n \n1,Zoë B,2024-02-29\n , ,\t\n,,,,\n-2,,1999-12-31\n\n\n ",
        " id ,\tname, order_date\n +01 , \"Zoë B\"\t,2024-02-29 \n-2, , 1999-12-31\n",
        "Order Date,note,NAME,Id,\n2024-02-29,\"a,\n\"\"b\",Zoë B,1,\n1999-12-31,,,-2,\n",
        "_id,ID,Name:,OrderDate\nx,1,Zoë B,2024-02-29\ny,-2,,1999-12-31\n",
    ] {
        assert_eq!(
            table(&PACES, file, &columns),
            rows(&[["1", "Zoë B", "20240229"], ["-2", "", "19991231"]]),
            "{file}"
        );
    }
}

#[test]
fn quotes_keep_what_is_within_them() {
    let file = "a\n\" x, \"\n\"\"\"y\"\"\"\n\"1\n\n2\"\r\n\"1\r\n\r2\"\n\"\"\n";
    let expected = rows(&[[" x, "], ["\"y\""], ["1\n\n2"], ["1\n\n2"], [""]]);
    assert_eq!(table(&PACES, file, &settings("a:text", ",", true)), expected);
}

#[test]
fn without_a_header_columns_go_by_position() {
    let read = |file, separator| table(&PACES, file, &settings("a:int _ b:text", separator, false));
    assert_eq!(read("1|x|p, q|y|\n2|x|r, s|y|\n", "|"), rows(&[["1", "p, q"], ["2", "r, s"]]));
    assert_eq!(read("1\t\t p \n", "\t"), rows(&[["1", "p"]]));
    assert_eq!(read("1 x \"p q\"\n", " "), rows(&[["1", "p q"]]));
    assert_eq!(read("1,x,p;q;r\n", ","), rows(&[["1", "p;q;r"]]));
    assert_eq!(read("\n\n", ","), Ok(vec![]));
    assert_eq!(table(&PACES, "x,A\n", &settings("a:text", ",", false)), rows(&[["x"]]));
}

#[test]
fn a_row_of_empty_quotes_is_empty_unless_it_is_a_lone_text() {
    let rows = |file| table(&PACES, file, &settings("a:text", ",", true)).unwrap().len();
    assert_eq!(["a,b\n\"\", \"\"\r\nx,y\n", "a,b\n\" \",\"\"\n", "a\n\"\"\n \n", "a,\nx,\n"].map(rows), [1; 4]);
}

#[test]
fn a_header_alone_is_an_empty_table() {
    assert_eq!(table(&PACES, "a,b", &settings("b:int", ",", true)), Ok(vec![]));
}

#[test]
fn the_columns_are_the_named_ones() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let reader = Reader::table(file.path().to_str().unwrap(), &settings("b:date _ a:real", ",", false)).unwrap();
    let expected = [Column { name: "b".into(), kind: Kind::Date }, Column { name: "a".into(), kind: Kind::Real }];
    assert_eq!(reader.columns(), expected);
}

#[test]
fn lines_lose_only_their_endings() {
    let expected = rows(&[[" \"a, "], [""], ["é"], [""], ["b"]]);
    assert_eq!(lines(&PACES, "\u{FEFF} \"a, \r\n\r\né\r\rb"), expected);
    assert_eq!(lines(&PACES, " \"a, \n\né\n\nb\n"), expected);
    assert_eq!(lines(&PACES, ""), Ok(vec![]));
    assert_eq!(lines(&PACES, "\n"), rows(&[[""]]));
}

#[test]
fn a_pipe_is_read_once() {
    let (output, mut input) = io::pipe().unwrap();
    input.write_all(b"a\nb").unwrap();
    drop(input);
    let path = format!("/dev/fd/{}", output.as_raw_fd());
    assert_eq!(drain(Reader::lines(&path)), rows(&[["a"], ["b"]]));
    assert_refused(drain(Reader::lines(&path)), &path, &["only once"]);
}
