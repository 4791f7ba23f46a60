//! Reading and writing files. Each row that is read counts against the memory limit as it arrives.

use sysm_tables::{Cell, Error, Reader, Setting};

use super::super::Machine;
use crate::store::{Ledger, Seen, Word};
use crate::trap::{Attempt, Trap};

impl<L: Ledger> Machine<'_, L> {
    pub(super) fn read_lines(&mut self, path: Word) -> Attempt<Word> {
        self.flush_tables()?;
        let reader = Reader::lines(self.path(path, "`read_lines` needs a string for its path")?).or_else(refuse)?;
        self.read_rows(reader, |_, cells| Ok(cells[0]))
    }

    pub(super) fn read_table(&mut self, path: Word, options: Word) -> Attempt<Word> {
        let path = self.path(path, "`read_table` needs a string for its path")?;
        let Seen::Scalar(Word::Unit) = self.store.seen(options) else {
            return self.wrong_kind("`read_table` needs a record of options", options);
        };
        let fields = options.identity().into_iter().flat_map(|record| &self.store.cell(record).dependents);
        let mut settings = Vec::from_iter(fields.map(|&(name, word)| (self.field_name(name), self.setting(word))));
        settings.sort_unstable_by_key(|&(name, _)| name);
        self.flush_tables()?;
        let reader = Reader::table(path, &settings).or_else(refuse)?;
        let names = Vec::from_iter(reader.columns().iter().map(|column| self.symbol(&column.name)));
        self.read_rows(reader, |this, cells| this.store.with_dependents(Word::Unit, &names, cells))
    }

    pub(super) fn create_table(&self, path: Word) -> Attempt {
        self.tables.create(self.path(path, "`create_table` needs a string for its path")?).or_else(refuse)
    }

    /// Gives the row's line if that is for the output.
    pub(super) fn write_row(&self, path: Word, separator: Word, cells: Word) -> Attempt<Option<String>> {
        let path = self.path(path, "`write_row` needs a string for its path")?;
        let separator = self.as_string(separator, "`write_row` needs a string for its separator")?;
        let (_, cells) = self.as_list(cells, "`write_row` needs a list of cells")?;
        let cells = cells.iter().map(|&cell| self.as_string(cell, "`write_row` needs a string for each cell"));
        self.tables.write_row(path, separator, &cells.collect::<Attempt<Vec<_>>>()?).or_else(refuse)
    }

    pub(in crate::machine) fn flush_tables(&self) -> Attempt {
        self.tables.flush().or_else(refuse)
    }

    fn path(&self, path: Word, need: &str) -> Attempt<&str> {
        let path = self.as_string(path, need)?;
        if self.options.forbids_files { Trap::FileForbidden.raise() } else { Ok(path) }
    }

    fn setting(&self, word: Word) -> Setting<'_> {
        match self.store.seen(word) {
            Seen::String(text) => Setting::Text(text),
            Seen::Scalar(truth @ (Word::True | Word::False)) => Setting::Boolean(truth == Word::True),
            Seen::List(elements) => {
                let texts = elements.iter().map(|&element| self.as_string(element, "").ok());
                texts.collect::<Option<_>>().map_or(Setting::Other, Setting::Texts)
            }
            _ => Setting::Other,
        }
    }

    /// The list of what `row` makes of the cells of each row.
    fn read_rows(
        &mut self,
        mut reader: Reader,
        row: impl Fn(&mut Self, &mut [Word]) -> Attempt<Word>,
    ) -> Attempt<Word> {
        let (list, mut cells) = (self.store.empty_list()?, vec![Word::Unit; reader.columns().len()]);
        while let Some(batch) = reader.next_batch().or_else(refuse)? {
            for index in 0..batch.rows() {
                for (column, word) in cells.iter_mut().enumerate() {
                    *word = match batch.cell(column, index) {
                        Cell::Integer(integer) => Word::Integer(integer),
                        Cell::Real(real) => Word::real(real).expect("a table's reals are finite"),
                        Cell::Text(text) => self.store.new_string(text)?,
                    };
                }
                let row = row(self, &mut cells)?;
                self.store.append(list, row)?;
            }
        }
        Ok(Word::Cell(list))
    }
}

fn refuse<T>(error: Error) -> Attempt<T> {
    Trap::Error(error.to_string()).raise()
}
