//! Some rows that have been read.

use crate::options::Kind;
use crate::source::Block;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell<'a> {
    Integer(i64),
    Real(f64),
    Text(&'a str),
}

#[derive(Default)]
pub struct Batch {
    /// Holds the texts.
    pub(crate) block: Block,
    pub(crate) kinds: Vec<Kind>,
    pub(crate) rows: usize,
    /// Column after column: an integer, the bits of a real, or what `text_cell` gives.
    pub(crate) cells: Vec<u64>,
    pub(crate) is_ascii: bool,
    /// How many line endings the block has.
    pub(crate) lines: u64,
}

impl Batch {
    pub fn rows(&self) -> usize {
        self.rows
    }

    pub fn cell(&self, column: usize, row: usize) -> Cell<'_> {
        let bits = self.cells[column * self.rows..][..self.rows][row];
        match self.kinds[column] {
            Kind::Integer | Kind::Date => Cell::Integer(bits as i64),
            Kind::Real => Cell::Real(f64::from_bits(bits)),
            Kind::Text => {
                let bytes = &self.block.padded[bits as u32 as usize..][..(bits >> 32) as usize];
                Cell::Text(str::from_utf8(bytes).expect("the block was checked"))
            }
        }
    }
}

#[inline(always)]
pub(crate) fn text_cell(start: usize, end: usize) -> u64 {
    start as u64 | ((end - start) as u64) << 32
}
