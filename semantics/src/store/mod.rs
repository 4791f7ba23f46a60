//! The identity pool and memory: making cells, and counting what they cost.

mod cell;
mod compare;
mod dict;
mod entries;
mod ledger;
mod list;
mod part;
mod path;
mod print;
mod string;
mod text;
mod tree;
mod word;

pub(crate) use cell::{Cell, Seen, Shallow};
pub(crate) use compare::Difference;
pub(crate) use ledger::{Ledger, Unrecorded};
pub(crate) use part::Part;
pub(crate) use print::{Bounded, abridged};
pub(crate) use text::Text;
pub(crate) use word::{Identity, Word};

use crate::code::Symbol;
use crate::trap::{Attempt, Trap};

pub(crate) struct Store<L> {
    /// The program's string literals come first, and cost nothing.
    pool: Vec<Cell>,
    free: Vec<Identity>,
    /// The work list of a copy or a release, kept for its buffer.
    pending: Vec<Identity>,
    /// Pooled cells, and the scalars that they and variables hold.
    cells: u64,
    pub peak_cells: u64,
    bytes_left: u64,
    pub ledger: L,
}

impl<L: Ledger> Store<L> {
    pub fn new(literals: &[&str], memory: u64, ledger: L) -> Self {
        let pool = literals.iter().map(|&text| Cell { shallow: Shallow::String(text.into()), ..Cell::empty() });
        Store {
            pool: pool.collect(),
            free: Vec::new(),
            pending: Vec::new(),
            cells: 0,
            peak_cells: 0,
            bytes_left: memory,
            ledger,
        }
    }

    pub fn into_ledger(mut self) -> L {
        self.ledger.close(&self.pool);
        self.ledger
    }

    #[inline(always)]
    pub fn cell(&self, identity: Identity) -> &Cell {
        &self.pool[identity]
    }

    #[inline(always)]
    pub fn seen(&self, word: Word) -> Seen<'_> {
        match word.identity().map(|identity| &self.pool[identity].shallow) {
            None => Seen::Scalar(word),
            Some(&Shallow::Scalar(scalar)) => Seen::Scalar(scalar),
            Some(Shallow::String(text)) => Seen::String(text),
            Some(Shallow::List(elements)) => Seen::List(elements),
            Some(Shallow::Dict(entries)) => Seen::Dict(entries),
        }
    }

    /// Counts `bytes` against the limit. This comes before they are allocated.
    #[inline(always)]
    pub fn charge(&mut self, bytes: u64) -> Attempt {
        let Some(left) = self.bytes_left.checked_sub(bytes) else { return Trap::Memory.raise() };
        self.bytes_left = left;
        Ok(())
    }

    #[inline(always)]
    pub fn gain(&mut self, cells: u64) {
        self.ledger.allocated(cells, self.cells);
        self.cells += cells;
        self.peak_cells = self.peak_cells.max(self.cells);
    }

    #[inline(always)]
    pub fn lose(&mut self, cells: u64) {
        self.cells -= cells;
    }

    /// Counts the change when a variable, dependent or element goes from `old` to `new`.
    #[inline(always)]
    pub fn recount(&mut self, old: Word, new: Word) {
        match (old.is_scalar(), new.is_scalar()) {
            (false, true) => self.gain(1),
            (true, false) => self.lose(1),
            _ => {}
        }
    }

    /// An empty cell, already charged for.
    #[inline(always)]
    fn vacant(&mut self) -> Identity {
        let identity = self.free.pop().unwrap_or_else(|| {
            self.pool.push(Cell::empty());
            self.pool.len() - 1
        });
        self.ledger.born(identity);
        identity
    }

    /// A cell for `shallow`, whose own bytes are already charged for.
    #[inline(always)]
    fn allocate(&mut self, shallow: Shallow) -> Attempt<Identity> {
        self.charge(Cell::BYTES)?;
        let identity = self.vacant();
        self.gain(1);
        self.pool[identity].shallow = shallow;
        Ok(identity)
    }

    /// Gives `base`, which has no dependents, some intact ones with distinct names.
    #[inline(always)]
    pub fn with_dependents(&mut self, base: Word, names: &[Symbol], words: &mut [Word]) -> Attempt<Word> {
        self.charge(names.len() as u64 * Cell::DEPENDENT_BYTES)?;
        let identity = match base {
            Word::Cell(identity) => identity,
            scalar => self.allocate(Shallow::Scalar(scalar))?,
        };
        let cell = &mut self.pool[identity];
        let mut scalars = 0;
        cell.fill(names.iter().zip(words).map(|(&name, word)| {
            scalars += u64::from(word.is_scalar());
            (name, std::mem::replace(word, Word::UNASSIGNED))
        }));
        self.gain(scalars);
        Ok(Word::Cell(identity))
    }
}
