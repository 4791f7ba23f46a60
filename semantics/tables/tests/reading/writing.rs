//! Tables that are written, and read back.

use std::{fs, thread};

use sysm_tables::{Cell, Reader, Setting, Writer};

fn scratch() -> (tempfile::TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.csv").to_str().unwrap().to_owned();
    (folder, path)
}

#[test]
fn rows_are_read_back_as_they_were_written() {
    let (mut random, (_folder, path)) = (fastrand::Rng::with_seed(1), scratch());
    let pieces = ["x", "é", " ", "\t", ",", ";", "|", "\"", "\n", "\u{FEFF}"];
    for _ in 0..1000 {
        let (separator, width) = ([",", "|", "\t", " "][random.usize(..4)], random.usize(1..4));
        let mut cell = || String::from_iter((0..random.usize(..4)).map(|_| pieces[random.usize(..pieces.len())]));
        let mut rows = Vec::from_iter((0..2).map(|_| Vec::from_iter((0..width).map(|_| cell()))));
        // The reader skips a row of several empty cells, however it is spelled.
        rows.retain(|row| width == 1 || !row.concat().is_empty());
        let writer = Writer::default();
        writer.create(&path).unwrap();
        rows.iter().for_each(|row| assert_eq!(writer.write_row(&path, separator, row), Ok(None)));
        writer.flush().unwrap();

        let columns = Setting::Texts(["a:text", "b:text", "c:text"][..width].into());
        let options =
            [("columns", columns), ("header", Setting::Boolean(false)), ("separator", Setting::Text(separator))];
        let (mut reader, mut found) = (Reader::table(&path, &options).unwrap(), Vec::new());
        while let Some(batch) = reader.next_batch().unwrap() {
            (0..batch.rows() * width).for_each(|at| found.push(format!("{:?}", batch.cell(at % width, at / width))));
        }
        let written = Vec::from_iter(rows.iter().flatten().map(|text| format!("{:?}", Cell::Text(text))));
        assert_eq!(found, written, "{separator:?}");
    }
}

#[test]
fn a_row_for_the_output_is_given_back_with_few_quotes() {
    let row = Writer::default().write_row("-", "|", &["a, b", "", "c|d", " e"]);
    assert_eq!(row.unwrap().unwrap(), "a, b||\"c|d\"|\" e\"");
}

#[test]
fn a_file_is_emptied_once_and_gets_whole_rows_from_threads_and_other_writers() {
    let (folder, path) = scratch();
    let other_spelling = format!("{}/./t.csv", folder.path().display());
    fs::write(&path, "old\n").unwrap();
    let writers = [Writer::default(), Writer::default()];
    writers.iter().for_each(Writer::share_with_processes);
    let write = |writer: &Writer, path: &str| {
        writer.create(path).unwrap();
        (0..10_000).for_each(|_| drop(writer.write_row(path, ",", &["left", "right"]).unwrap()));
        writer.flush().unwrap();
    };
    write(&writers[0], &path);
    thread::scope(|scope| {
        for (writer, path) in [(&writers[0], &path), (&writers[0], &other_spelling), (&writers[1], &path)] {
            scope.spawn(|| write(writer, path));
        }
    });
    assert!(fs::read_to_string(&path).unwrap() == "left,right\n".repeat(40_000));
}

#[test]
fn a_failure_to_write_names_the_file() {
    let (writer, (_folder, path)) = (Writer::default(), scratch());
    let error = writer.create(&format!("{path}/t")).unwrap_err();
    assert_eq!(error.to_string(), format!("{path}/t: can't write the file: there is no such folder"));
    assert!(writer.write_row(&path, "ab", &["x"]).unwrap_err().to_string().contains("can't be the separator"));
    for path in ["/dev/full", &path] {
        writer.create(path).and_then(|()| writer.write_row(path, ",", &["x"])).unwrap();
    }
    assert!(writer.flush().unwrap_err().to_string().starts_with("/dev/full: can't write the file"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "x\n");
}
