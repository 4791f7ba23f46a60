//! Turning a block into the rows of a table, a column at a time.

use fearless_simd::{Level, dispatch};

use crate::batch::{Batch, text_cell};
use crate::cells::{content, number, tail_and_size, unescape};
use crate::digits::{UNUSUAL, convert};
use crate::error::Fault;
use crate::index::Index;
use crate::layout::Layout;
use crate::options::Kind;
use crate::source::Block;

/// So many cells are gathered from their rows, and then converted together.
const GROUP: usize = 256;

/// Memory that one thread uses again for each block.
#[derive(Default)]
pub(crate) struct Parser {
    index: Index,
    /// The first cell of each row.
    firsts: Vec<u32>,
}

impl Parser {
    pub fn parse(&mut self, layout: &Layout, batch: &mut Batch) -> Result<(), Fault> {
        self.read_numbers(layout, &batch.block, &mut batch.cells)?;
        batch.rows = self.firsts.len();
        // Texts come last, since they are rewritten in place and a message quotes the file.
        for ((position, column), out) in layout.columns.iter().zip(batch.cells.chunks_mut(batch.rows.max(1))) {
            if column.kind == Kind::Text {
                self.read_texts(&mut batch.block.padded, *position, out);
            }
        }
        batch.kinds.clear();
        batch.kinds.extend(layout.columns.iter().map(|(_, column)| column.kind));
        (batch.lines, batch.is_ascii) = (self.index.lines, self.index.is_ascii);
        Ok(())
    }

    /// Finds the rows, and fills the columns that aren't texts. Gives the block's first fault, if it has any.
    pub fn read_numbers(&mut self, layout: &Layout, block: &Block, cells: &mut Vec<u64>) -> Result<(), Fault> {
        self.index.build(block, layout.separator);
        self.firsts.clear();
        let misfit = self.index.rows(block).find(|row| {
            let fits = layout.fits(block, &self.index, row);
            if fits {
                self.firsts.push(row.start as u32);
            }
            !fits
        });
        cells.resize(self.firsts.len() * layout.columns.len(), 0);
        let columns = layout.columns.iter().zip(cells.chunks_mut(self.firsts.len().max(1)));
        let bad_cells = columns.filter_map(|(&(position, ref column), out)| {
            // The loop is compiled for each kind, and for each processor.
            let row = dispatch!(Level::new(), _ => match column.kind {
                Kind::Integer => self.read_column(Kind::Integer, &block.padded, position, out),
                Kind::Real => self.read_column(Kind::Real, &block.padded, position, out),
                Kind::Date => self.read_column(Kind::Date, &block.padded, position, out),
                Kind::Text => None,
            });
            Some((row?, position, column.kind))
        });
        match (bad_cells.min_by_key(|&(row, position, _)| (row, position)), misfit, self.index.flaw) {
            (Some((first, position, kind)), ..) => Err(layout.blame_cell(block, &self.index, first, position, kind)),
            (_, Some(row), _) => Err(layout.blame_width(block, &self.index, row)),
            (.., Some(flaw)) => Err(layout.blame_flaw(block, &self.index, flaw)),
            _ => Ok(()),
        }
    }

    /// Gives the first cell of the first row that has no value of this kind.
    #[inline(always)]
    fn read_column(&self, kind: Kind, padded: &[u8], position: usize, out: &mut [u64]) -> Option<usize> {
        let starts = &self.index.starts()[position..];
        let (mut tails, mut sizes) = ([[0; 16]; GROUP], [0; GROUP]);
        for (firsts, out) in self.firsts.chunks(GROUP).zip(out.chunks_mut(GROUP)) {
            for ((&first, tail), size) in firsts.iter().zip(&mut tails).zip(&mut sizes) {
                let cell = tail_and_size(padded, span(starts, first));
                (*tail, *size) = (*cell.0, cell.1);
            }
            let mut has_unusual = false;
            for ((slot, tail), &size) in out.iter_mut().zip(&tails).zip(&sizes) {
                *slot = convert(kind, tail, size);
                has_unusual |= *slot == UNUSUAL;
            }
            if has_unusual {
                for (&first, slot) in firsts.iter().zip(out).filter(|(_, slot)| **slot == UNUSUAL) {
                    let Some(bits) = number(kind, padded, span(starts, first)) else { return Some(first as usize) };
                    *slot = bits;
                }
            }
        }
        None
    }

    fn read_texts(&self, padded: &mut [u8], position: usize, out: &mut [u64]) {
        let (starts, has_escapes) = (&self.index.starts()[position..], self.index.has_escapes);
        for (&first, slot) in self.firsts.iter().zip(out) {
            let mut text = content(padded, span(starts, first));
            if has_escapes {
                text.end = text.start + unescape(&mut padded[text.clone()]);
            }
            *slot = text_cell(text.start, text.end);
        }
    }
}

#[inline(always)]
fn span(starts: &[u32], cell: u32) -> std::ops::Range<usize> {
    let end = starts[cell as usize + 1] as usize - 1;
    starts[cell as usize] as usize..end
}
