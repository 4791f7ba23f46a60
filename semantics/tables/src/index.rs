//! Finding the cells and rows of a block, 64 bytes at a time. In a mask, bit `i` is about byte `i` of those.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, mask8x64, u8x64};

use crate::cells::content;
use crate::encoding::first_bad_byte;
use crate::source::{Block, LONGEST_ROW};

/// What makes the rest of a block meaningless.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Flaw {
    BadByte,
    StrayQuote,
    TextAfterQuote,
    TooLong,
    UnclosedQuote,
}

/// Its lists only grow, so that they can be written a vector at a time.
#[derive(Default)]
pub(crate) struct Index {
    /// Where each cell starts, which is one byte after the last one ends. The LF of a CRLF ends an empty cell.
    starts: Vec<u32>,
    start_count: usize,
    /// For each row, the cell that follows its last.
    row_ends: Vec<u32>,
    row_count: usize,
    separator: u8,
    /// The first, with its offset. The rows are those before it.
    pub flaw: Option<(usize, Flaw)>,
    pub lines: u64,
    pub is_ascii: bool,
    /// Whether there is a doubled quote or a CR within quotes.
    pub has_escapes: bool,
}

impl Index {
    pub fn build(&mut self, block: &Block, separator: u8) {
        self.separator = separator;
        let is_plain = dispatch!(Level::new(), simd => match block.may_have_quotes {
            true => self.scan::<_, true>(simd, block),
            false => self.scan::<_, false>(simd, block),
        });
        self.is_ascii = is_plain;
        let bad_byte = if is_plain { None } else { first_bad_byte(block).map(|at| (at, Flaw::BadByte)) };
        let too_long = block.is_cut_short.then_some((LONGEST_ROW - 1, Flaw::TooLong));
        self.flaw = [self.flaw, bad_byte, too_long].into_iter().flatten().min();
        if let Some((at, _)) = self.flaw {
            self.row_count =
                self.row_ends[..self.row_count].partition_point(|&end| self.starts[end as usize] as usize <= at);
        }
    }

    pub fn starts(&self) -> &[u32] {
        &self.starts[..self.start_count]
    }

    /// The bytes of some cells, and of the separators between them.
    #[inline(always)]
    pub fn span(&self, cells: Range<usize>) -> Range<usize> {
        self.starts[cells.start] as usize..self.starts[cells.end] as usize - 1
    }

    /// The cells of each row that isn't empty.
    #[inline(always)]
    pub fn rows<'a>(&'a self, block: &'a Block) -> impl Iterator<Item = Range<usize>> + 'a {
        let mut next = 0;
        let (starts, padded, separator) = (self.starts(), &block.padded[..], self.separator);
        self.row_ends[..self.row_count].iter().filter_map(move |&end| {
            let first = starts[next] as usize + usize::from(padded[starts[next] as usize] == b'"');
            if padded[first] > b'"' && padded[first] != separator {
                return Some(std::mem::replace(&mut next, end as usize)..next);
            }
            let cells = self.skip_line_feed(block, next).min(end as usize - 1)..end as usize;
            next = cells.end;
            // A lone `""` is how an empty text is told from an empty line.
            let is_empty = |cell| match self.span(cell..cell + 1) {
                span if cells.len() == 1 => padded[span].iter().all(|byte| b" \t".contains(byte)),
                span => content(padded, span).is_empty(),
            };
            (!cells.clone().all(is_empty)).then_some(cells)
        })
    }

    /// The cells of the row that has the flaw, which is at `at`, up to the one that has it.
    pub fn flawed_row(&self, block: &Block, at: usize) -> Range<usize> {
        let first = self.row_ends[..self.row_count].last().map_or(0, |&end| end as usize);
        self.skip_line_feed(block, first)..self.starts().partition_point(|&start| start as usize <= at)
    }

    #[inline(always)]
    fn skip_line_feed(&self, block: &Block, cell: usize) -> usize {
        cell + usize::from(block.padded[self.starts[cell] as usize] == b'\n')
    }

    /// Says whether every byte is ASCII and none is zero.
    #[inline(always)]
    fn scan<S: Simd, const HAS_QUOTES: bool>(&mut self, simd: S, block: &Block) -> bool {
        /// How many chunks are read between checks that the lists have room.
        const RUN: usize = 64;
        let chunks = block.padded[..block.size.next_multiple_of(64)].as_chunks::<64>().0;
        let (separator, mut quotes, mut carried_return) = (self.separator, Quotes::new(), 0);
        let (mut start_count, mut row_count, mut lines, mut offset) = (1, 0, 0, 0);
        let mut highest = u8x64::splat(simd, 0);
        self.flaw = None;
        'scan: for run in chunks.chunks(RUN) {
            let starts = with_room(&mut self.starts, start_count + RUN * 64 + 64);
            let row_ends = with_room(&mut self.row_ends, row_count + RUN * 64 + 64);
            for chunk in run {
                let bytes = u8x64::from_slice(simd, chunk);
                highest = highest.max(bytes - 1);
                let (returns, feeds) = (find(bytes, b'\r'), find(bytes, b'\n'));
                let mut line_ends = returns | feeds & !after(returns, &mut carried_return);
                let mut cell_ends = returns | feeds | find(bytes, separator);
                lines += u64::from(line_ends.count_ones());
                let mut flaw = None;
                if HAS_QUOTES {
                    flaw = quotes.scan(bytes, &mut cell_ends, returns);
                    line_ends &= cell_ends;
                }
                write_offsets(simd, cell_ends, offset + 1, &mut starts[start_count..]);
                // Writing one row's end whether or not there is one spares a branch that can't be predicted.
                loop {
                    let before = cell_ends & line_ends.wrapping_sub(1) & !line_ends;
                    row_ends[row_count] = start_count as u32 + before.count_ones();
                    row_count += usize::from(line_ends != 0);
                    line_ends &= line_ends.wrapping_sub(1);
                    if line_ends == 0 {
                        break;
                    }
                }
                start_count += cell_ends.count_ones() as usize;
                if let Some((bit, flaw)) = flaw {
                    self.flaw = Some(((offset + bit) as usize, flaw));
                    break 'scan;
                }
                offset += 64;
            }
        }
        if quotes.inside != 0 && self.flaw.is_none() {
            self.flaw = Some((block.size - 1, Flaw::UnclosedQuote));
        }
        (self.start_count, self.row_count, self.lines) = (start_count, row_count, lines);
        self.has_escapes = quotes.escapes != 0;
        highest.reduce_max() < 0x7F
    }
}

/// What one chunk's quotes leave for the next.
struct Quotes {
    /// All ones within quotes.
    inside: u64,
    carried_close: u64,
    /// 1 if only blanks have followed the end of a cell.
    carried_opening: u64,
    /// 1 if only blanks have followed a closing quote.
    carried_closing: u64,
    escapes: u64,
}

impl Quotes {
    fn new() -> Quotes {
        Quotes { inside: 0, carried_close: 0, carried_opening: 1, carried_closing: 0, escapes: 0 }
    }

    /// Takes what is quoted out of `cell_ends`, and gives the first byte that is out of place.
    #[inline(always)]
    fn scan<S: Simd>(&mut self, bytes: u8x64<S>, cell_ends: &mut u64, returns: u64) -> Option<(u32, Flaw)> {
        let quotes = find(bytes, b'"');
        let inside = [1, 2, 4, 8, 16, 32].iter().fold(quotes, |parity, shift| parity ^ parity << shift) ^ self.inside;
        self.inside = (inside as i64 >> 63) as u64;
        *cell_ends &= !inside;
        let (opens, closes) = (quotes & inside, quotes & !inside);
        let blanks = (find(bytes, b' ') | find(bytes, b'\t')) & !*cell_ends;
        let doubled = opens & after(closes, &mut self.carried_close);
        self.escapes |= doubled | returns & inside;
        let strays = opens & !doubled & !after_blanks(*cell_ends, blanks, &mut self.carried_opening);
        let trailing = after_blanks(closes, blanks, &mut self.carried_closing) & !doubled & !*cell_ends;
        if strays | trailing == 0 {
            return None;
        }
        let bit = (strays | trailing).trailing_zeros();
        Some((bit, if trailing >> bit & 1 == 1 { Flaw::TextAfterQuote } else { Flaw::StrayQuote }))
    }
}

#[inline(always)]
fn find<S: Simd>(bytes: u8x64<S>, byte: u8) -> u64 {
    bytes.simd_eq(byte).to_bitmask()
}

/// The byte after each of `marks`.
#[inline(always)]
fn after(marks: u64, carry: &mut u64) -> u64 {
    marks << 1 | std::mem::replace(carry, marks >> 63)
}

/// The first byte after each of `marks` that is no blank. A sum's carry runs through the blanks.
#[inline(always)]
fn after_blanks(marks: u64, blanks: u64, carry: &mut u64) -> u64 {
    let (sum, overflows) = blanks.overflowing_add(after(marks, carry));
    *carry |= u64::from(overflows);
    sum & !blanks
}

fn with_room(list: &mut Vec<u32>, size: usize) -> &mut [u32] {
    list.resize(list.len().max(size), 0);
    list
}

/// Writes `base + i` for each bit `i`, and may write rubbish after those.
#[inline(always)]
fn write_offsets<S: Simd>(simd: S, mut bits: u64, base: u32, out: &mut [u32]) {
    let (count, out) = (bits.count_ones() as usize, &mut out[..64]);
    if compresses_bytes(simd) {
        let positions = u8x64::from_slice(simd, &std::array::from_fn::<u8, 64, _>(|at| at as u8));
        let (low, high) = positions.compress(mask8x64::from_bitmask(simd, bits)).widen();
        (low.widen().0 + base).store_slice(&mut out[..16]);
        if count > 16 {
            (low.widen().1 + base).store_slice(&mut out[16..32]);
            (high.widen().0 + base).store_slice(&mut out[32..48]);
            (high.widen().1 + base).store_slice(&mut out[48..]);
        }
        return;
    }
    for group in [0..14, 14..24, 24..36, 36..64] {
        for slot in &mut out[group.clone()] {
            *slot = base + bits.trailing_zeros();
            bits &= bits.wrapping_sub(1);
        }
        if count <= group.end {
            break;
        }
    }
}

/// Whether one instruction does it.
#[inline(always)]
fn compresses_bytes<S: Simd>(_simd: S) -> bool {
    #[cfg(target_arch = "x86_64")]
    return _simd.level().as_avx512().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    false
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_are_the_same_on_every_processor() {
        let mut rng = fastrand::Rng::with_seed(1);
        for level in [Level::new(), Level::baseline()] {
            for count in 0..=64 {
                let mut expected = rng.choose_multiple(100..164, count);
                expected.sort();
                let (bits, mut out) = (expected.iter().map(|offset| 1 << (offset - 100)).sum(), [0; 64]);
                dispatch!(level, simd => write_offsets(simd, bits, 100, &mut out));
                assert_eq!(out[..count], expected);
            }
        }
    }
}
