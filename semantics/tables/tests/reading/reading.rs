//! Reading some bytes as a file.

use sysm_tables::{Cell, Error, Pace, Reader, Setting};

/// Each cell as Rust prints it, or the error without the path.
pub type Rows = Result<Vec<Vec<String>>, String>;

pub const PACES: [Pace; 5] = [
    Pace { block_size: 128 << 10, threads: None },
    Pace { block_size: 1, threads: Some(1) },
    Pace { block_size: 7, threads: Some(2) },
    Pace { block_size: 150, threads: Some(1) },
    Pace { block_size: 300, threads: Some(4) },
];

/// `columns` are separated by spaces.
pub fn settings<'a>(columns: &'a str, separator: &'a str, header: bool) -> [(&'static str, Setting<'a>); 3] {
    let columns = Setting::Texts(columns.split(' ').collect());
    [("columns", columns), ("separator", Setting::Text(separator)), ("header", Setting::Boolean(header))]
}

pub fn table(paces: &[Pace], bytes: impl AsRef<[u8]>, settings: &[(&str, Setting)]) -> Rows {
    read(paces, bytes.as_ref(), |pace, path| Reader::table_at(pace, path, settings))
}

pub fn lines(paces: &[Pace], bytes: impl AsRef<[u8]>) -> Rows {
    read(paces, bytes.as_ref(), Reader::lines_at)
}

fn read(paces: &[Pace], bytes: &[u8], open: impl Fn(Pace, &str) -> Result<Reader, Error>) -> Rows {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let path = file.path().to_str().unwrap();
    let read = |&pace| drain(open(pace, path)).map_err(|error| error.strip_prefix(path).unwrap().into());
    let first = read(&paces[0]);
    for pace in &paces[1..] {
        assert_eq!(read(pace), first, "{pace:?} on {}", bytes[..bytes.len().min(2000)].escape_ascii());
    }
    first
}

pub fn drain(reader: Result<Reader, Error>) -> Rows {
    let mut reader = reader.map_err(|error| error.to_string())?;
    let (mut rows, width) = (Vec::new(), reader.columns().len());
    while let Some(batch) = reader.next_batch().map_err(|error| error.to_string())? {
        rows.extend((0..batch.rows()).map(|row| (0..width).map(|column| show(batch.cell(column, row))).collect()));
    }
    Ok(rows)
}

fn show(cell: Cell) -> String {
    match cell {
        Cell::Integer(integer) => integer.to_string(),
        Cell::Real(real) => format!("{real:?}"),
        Cell::Text(text) => text.into(),
    }
}

pub fn rows<const WIDTH: usize>(cells: &[[&str; WIDTH]]) -> Rows {
    Ok(cells.iter().map(|row| row.map(String::from).into()).collect())
}

/// The error starts at `place`, and has each of the `parts`.
#[track_caller]
pub fn assert_refused(rows: Rows, place: &str, parts: &[&str]) {
    let Err(error) = rows else { panic!("there is no error with {parts:?}") };
    assert!(error.starts_with(&format!("{place}: ")) && parts.iter().all(|part| error.contains(part)), "{error}");
    assert!(error.len() < 1000 && !error.contains(char::is_control), "{error}");
}
