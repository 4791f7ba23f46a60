//! An open file.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::batch::Batch;
use crate::crew::Crew;
use crate::error::Error;
use crate::layout::Layout;
use crate::opening;
use crate::options::{Column, Kind, Options, Setting};
use crate::source::Source;

static PEERS: AtomicUsize = AtomicUsize::new(1);

/// Says how many peers may read at once on this machine, so that each reader takes only its share of the cores.
pub fn share_cores(peers: usize) {
    PEERS.store(peers.max(1), Ordering::Relaxed);
}

/// How the work is divided. It changes no row.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    /// How many bytes are read at a time.
    pub block_size: usize,
    /// `None` suits the file and the processor.
    pub threads: Option<usize>,
}

impl Default for Pace {
    /// A block stays in a core's own cache, with its index and its cells.
    fn default() -> Pace {
        Pace { block_size: 128 << 10, threads: None }
    }
}

impl Pace {
    fn threads(self, source: &Source) -> usize {
        const SMALL_FILE: u64 = 2 << 20;
        /// Blocks are read one at a time, so more would only wait.
        const MOST_THREADS: usize = 6;
        self.threads.unwrap_or_else(|| match source.file_size {
            ..SMALL_FILE => 1,
            _ => thread::available_parallelism()
                .map_or(1, |cores| (cores.get() / PEERS.load(Ordering::Relaxed)).clamp(1, MOST_THREADS)),
        })
    }
}

pub struct Reader {
    path: String,
    columns: Vec<Column>,
    crew: Crew,
    batch: Batch,
    /// How many lines come before the next batch.
    lines: u64,
    failure: Option<Error>,
}

impl Reader {
    /// Opens a table. `settings` are the fields of the options of `read_table`.
    pub fn table(path: &str, settings: &[(&str, Setting)]) -> Result<Reader, Error> {
        Reader::table_at(Pace::default(), path, settings)
    }

    /// Opens a file as one column of texts.
    pub fn lines(path: &str) -> Result<Reader, Error> {
        Reader::lines_at(Pace::default(), path)
    }

    pub fn table_at(pace: Pace, path: &str, settings: &[(&str, Setting)]) -> Result<Reader, Error> {
        let options = Options::new(settings).map_err(|fault| fault.in_file(path, 0))?;
        let mut source = Source::open(path, true, pace.block_size).map_err(|fault| fault.in_file(path, 0))?;
        let mut lines = 0;
        let layout = opening::open(&mut source, &options, &mut lines).map_err(|fault| fault.in_file(path, lines))?;
        Ok(Reader { lines, ..Reader::new(pace, path, source, Some(layout), options.named().cloned().collect()) })
    }

    pub fn lines_at(pace: Pace, path: &str) -> Result<Reader, Error> {
        let source = Source::open(path, false, pace.block_size).map_err(|fault| fault.in_file(path, 0))?;
        Ok(Reader::new(pace, path, source, None, vec![Column { name: "line".into(), kind: Kind::Text }]))
    }

    fn new(pace: Pace, path: &str, source: Source, layout: Option<Layout>, columns: Vec<Column>) -> Reader {
        let threads = pace.threads(&source);
        let crew = Crew::new(source, layout, threads);
        Reader { path: path.into(), columns, crew, batch: Batch::default(), lines: 0, failure: None }
    }

    /// The named columns, in the order of the options.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The next rows, of which there is at least one, or `None` at the end. After an error, it gives that again.
    pub fn next_batch(&mut self) -> Result<Option<&Batch>, Error> {
        loop {
            self.failure.clone().map_or(Ok(()), Err)?;
            match self.crew.advance(&mut self.batch) {
                Ok(false) => return Ok(None),
                Ok(true) => {
                    self.lines += self.batch.lines;
                    if self.batch.rows > 0 {
                        return Ok(Some(&self.batch));
                    }
                }
                Err(fault) => self.failure = Some(fault.in_file(&self.path, self.lines)),
            }
        }
    }
}
