//! The tables that a run writes.

use std::collections::BTreeMap;
use std::fs::{File, TryLockError};
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use crate::error::{Error, Fault};
use crate::layout::SEPARATORS;
use crate::options;

const OUTPUT: &str = "-";
const BUFFER_SIZE: usize = 64 << 10;

/// Threads may share one. Rows wait in a buffer, so a run must end with [`Writer::flush`].
#[derive(Default)]
pub struct Writer {
    open: Mutex<Open>,
    is_shared: AtomicBool,
}

#[derive(Default)]
struct Open {
    tables: Vec<Table>,
    /// Several paths may lead to one table.
    by_path: BTreeMap<String, usize>,
}

struct Table {
    path: String,
    /// Appends, so that the rows of several processes don't overwrite each other.
    file: File,
    identity: (u64, u64),
    /// A pipe or a device can't be emptied, and a file is emptied only once.
    may_be_emptied: bool,
    /// Only whole ones.
    rows: String,
}

impl Writer {
    /// Says that other processes are part of this run, and that each keeps its writer until all have finished.
    pub fn share_with_processes(&self) {
        self.is_shared.store(true, Ordering::Relaxed);
    }

    /// Creates or empties a file, unless this run already has.
    pub fn create(&self, path: &str) -> Result<(), Error> {
        if path == OUTPUT {
            return Ok(());
        }
        self.with_table(path, |table| table.empty(self.is_shared.load(Ordering::Relaxed)))
    }

    /// Adds a row to a file. If the path is `-`, gives back the row as a line for the caller to print.
    pub fn write_row(&self, path: &str, separator: &str, cells: &[impl AsRef<str>]) -> Result<Option<String>, Error> {
        let separator = options::separator(separator).map_err(|cause| Fault::new(cause).in_file(path, 0))?;
        let row = spell(separator, cells);
        if path == OUTPUT {
            return Ok(Some(row));
        }
        self.with_table(path, |table| table.add(&row)).map(|()| None)
    }

    /// Writes out every table that it can, and gives the first failure.
    pub fn flush(&self) -> Result<(), Error> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let flush = |table: &mut Table| table.flush().map_err(|error| failure(&table.path, error));
        Vec::from_iter(open.tables.iter_mut().map(flush)).into_iter().collect()
    }

    fn with_table(&self, path: &str, action: impl FnOnce(&mut Table) -> io::Result<()>) -> Result<(), Error> {
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        open.table(path).and_then(action).map_err(|error| failure(path, error))
    }
}

impl Open {
    fn table(&mut self, path: &str) -> io::Result<&mut Table> {
        if let Some(&index) = self.by_path.get(path) {
            return Ok(&mut self.tables[index]);
        }
        let file = File::options().append(true).create(true).open(path)?;
        let metadata = file.metadata()?;
        let (identity, may_be_emptied) = ((metadata.dev(), metadata.ino()), metadata.is_file());
        let index = self.tables.iter().position(|table| table.identity == identity).unwrap_or_else(|| {
            self.tables.push(Table { path: path.into(), file, identity, may_be_emptied, rows: String::new() });
            self.tables.len() - 1
        });
        self.by_path.insert(path.into(), index);
        Ok(&mut self.tables[index])
    }
}

impl Table {
    /// Each process that has created a shared file keeps a lock on it, which tells later ones not to empty it.
    fn empty(&mut self, is_shared: bool) -> io::Result<()> {
        if !std::mem::take(&mut self.may_be_emptied) {
            return Ok(());
        }
        if !(is_shared && matches!(self.file.try_lock(), Err(TryLockError::WouldBlock))) {
            self.rows.clear();
            self.file.set_len(0)?;
        }
        if is_shared { self.file.lock_shared() } else { Ok(()) }
    }

    fn add(&mut self, row: &str) -> io::Result<()> {
        self.rows.extend([row, "\n"]);
        if self.rows.len() < BUFFER_SIZE { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> io::Result<()> {
        let outcome = self.file.write_all(self.rows.as_bytes());
        self.rows.clear();
        outcome
    }
}

fn failure(path: &str, error: io::Error) -> Error {
    let cause = if error.kind() == io::ErrorKind::NotFound { "there is no such folder" } else { &error.to_string() };
    Fault::new(format!("can't write the file: {cause}")).in_file(path, 0)
}

fn spell(separator: u8, cells: &[impl AsRef<str>]) -> String {
    // The reader refuses such a table if another separator fits it too.
    let rivals: &[u8] = if separator == b',' || cells.len() == 1 { &SEPARATORS } else { &[] };
    let is_special = |byte| byte == separator || b"\"\r\n".contains(&byte) || rivals.contains(&byte);
    let mut row = String::with_capacity(cells.iter().map(|cell| cell.as_ref().len() + 1).sum());
    for (position, cell) in cells.iter().map(AsRef::as_ref).enumerate() {
        if position > 0 {
            row.push(separator.into());
        }
        let would_be_trimmed = cell.starts_with([' ', '\t', '\u{FEFF}']) || cell.ends_with([' ', '\t']);
        if would_be_trimmed || cell.bytes().any(is_special) || (cell.is_empty() && cells.len() == 1) {
            row.extend(["\"", &cell.replace('"', "\"\""), "\""]);
        } else {
            row.push_str(cell);
        }
    }
    row
}
