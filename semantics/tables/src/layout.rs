//! Which cell of a row each column is, and what is said about a row that doesn't fit.

use std::ops::Range;

use crate::cells::content;
use crate::encoding::describe_bad_byte;
use crate::error::{Fault, excerpt};
use crate::index::{Flaw, Index};
use crate::options::{Column, Kind};
use crate::source::{Block, LONGEST_ROW};

/// What people separate cells with.
pub(crate) const SEPARATORS: [u8; 4] = *b",;\t|";

pub(crate) struct Layout {
    pub separator: u8,
    pub has_header: bool,
    /// How many cells every row has.
    pub width: usize,
    /// How many of the last headings are empty. So must those cells be, or a stray separator would go unseen.
    pub unheaded: usize,
    /// Each with its position in a row.
    pub columns: Vec<(usize, Column)>,
}

impl Layout {
    #[inline(always)]
    pub fn fits(&self, block: &Block, index: &Index, cells: &Range<usize>) -> bool {
        let is_empty = |cell| content(&block.padded, index.span(cell..cell + 1)).is_empty();
        cells.len() == self.width && (cells.end - self.unheaded..cells.end).all(is_empty)
    }

    /// `cells` is a row that doesn't fit.
    pub fn blame_width(&self, block: &Block, index: &Index, cells: Range<usize>) -> Fault {
        let (span, position) = (index.span(cells.clone()), cells.len().min(self.width - self.unheaded));
        let model = if self.has_header { "the header" } else { "the first row" };
        let width = if cells.len() == self.width { self.width - self.unheaded } else { self.width };
        let counts = format!("the row has {}, but {model} has {width}", count_cells(cells.len()));
        let cause = if let Some(other) = self.other_separator(&block.padded[span.clone()]).filter(|_| cells.len() == 1)
        {
            format!("{counts}; it seems to be separated by {}", excerpt([other]))
        } else if cells.len() < self.width {
            format!("{counts}, so {} is missing", self.name(position))
        } else if self.separator == b',' {
            format!("{counts}; quote a text that has a comma, and write numbers with no decimal or thousands commas")
        } else {
            format!("{counts}; quote a text that has the separator")
        };
        let cause = format!("{cause}: {}", excerpt(&block.padded[span.clone()]));
        Fault::after(&block.padded[..span.start], position + 1, cause)
    }

    /// The cell at `position` of the row that starts with cell `first` is no value of its `kind`.
    pub fn blame_cell(&self, block: &Block, index: &Index, first: usize, position: usize, kind: Kind) -> Fault {
        let span = index.span(first + position..first + position + 1);
        let text = block.padded[content(&block.padded, span.clone())].trim_ascii();
        let name = self.name(position);
        let wanted = match kind {
            Kind::Integer => "an integer",
            Kind::Real => "a real",
            _ => "a date",
        };
        let cause = match text {
            [] => format!("{name} is empty, and must be {wanted}; fill it in, or read the column as text"),
            _ => format!("{name} has {}, which isn't {wanted}; {}", excerpt(text), self.hint(kind, text)),
        };
        Fault::after(&block.padded[..span.start], position + 1, cause)
    }

    pub fn blame_flaw(&self, block: &Block, index: &Index, (at, flaw): (usize, Flaw)) -> Fault {
        let cells = index.flawed_row(block, at);
        let start = index.starts()[cells.end - 1] as usize;
        let line = block.bytes()[start..].split(|byte| b"\r\n".contains(byte)).next().unwrap_or_default();
        let (shown, limit) = (excerpt(line), LONGEST_ROW >> 20);
        let neighbour = if flaw == Flaw::StrayQuote {
            block.padded[start..at].trim_ascii_end().last()
        } else {
            block.padded.get(at)
        };
        let other = neighbour.and_then(|&byte| self.other_separator(&[byte]));
        let cause = match (flaw, other) {
            (Flaw::BadByte, _) => describe_bad_byte(block.padded[at]),
            (Flaw::StrayQuote | Flaw::TextAfterQuote, Some(other)) => {
                format!("has a quote out of place, at {shown}; {}", suggest(other))
            }
            (Flaw::StrayQuote, _) => {
                format!("has a stray quote, at {shown}; put the whole cell in quotes, and double each quote within it")
            }
            (Flaw::TextAfterQuote, _) => format!(
                "has text after its closing quote, or a quote that isn't closed, at {shown}; double each quote within a cell"
            ),
            (Flaw::UnclosedQuote, _) => format!("has a quote that is never closed, at {shown}"),
            (Flaw::TooLong, _) if line.trim_ascii_start().starts_with(b"\"") => {
                format!("has a quote that isn't closed within the limit of {limit} MiB for a row, at {shown}")
            }
            (Flaw::TooLong, _) => format!("makes the row longer than the limit of {limit} MiB"),
        };
        let before = &block.padded[..if flaw == Flaw::BadByte { at } else { start }];
        Fault::after(before, cells.len(), format!("{} {cause}", self.name(cells.len() - 1)))
    }

    /// The commonest of the other separators in `text`.
    pub fn other_separator(&self, text: &[u8]) -> Option<u8> {
        let others = SEPARATORS.into_iter().filter(|&other| other != self.separator && text.contains(&other));
        others.max_by_key(|&other| memchr::memchr_iter(other, text).count())
    }

    fn name(&self, position: usize) -> String {
        let column = self.columns.iter().find(|(at, _)| *at == position);
        format!("column {}{}", position + 1, column.map(|(_, it)| format!(" (`{}`)", it.name)).unwrap_or_default())
    }

    fn hint(&self, kind: Kind, text: &[u8]) -> String {
        let unsigned = text.strip_prefix(b"-").or(text.strip_prefix(b"+")).unwrap_or(text);
        let is_made_of = |marks: &[u8]| unsigned.iter().all(|byte| byte.is_ascii_digit() || marks.contains(byte));
        let has_digit = text.iter().any(u8::is_ascii_digit);
        let is_real = has_digit && fast_float2::parse::<f64, _>(text).is_ok();
        let other = self.other_separator(text);
        let hint = match (kind, other) {
            (Kind::Date, _) if matches!(text, [_, _, _, _, b'-', _, _, b'-', _, _]) && is_made_of(b"-") => {
                "a date is yyyy-mm-dd, and the calendar has no such day"
            }
            (Kind::Integer, _) if is_real && is_made_of(b"") => "it doesn't fit in 64 bits",
            (Kind::Integer, _) if is_real => "read the column as real, or write whole numbers with digits alone",
            (Kind::Real, _) if is_real => "it is too large for 64 bits",
            (Kind::Integer | Kind::Real, _) if has_digit && is_made_of(",.'_ \u{A0}\u{202F}’".as_bytes()) => {
                "write a decimal point, not a decimal comma, and no thousands separators"
            }
            (_, Some(other)) if self.width == 1 => return suggest(other),
            (Kind::Date, _) => "write it as yyyy-mm-dd, or read the column as text",
            _ => "write a finite number with no unit, or read the column as text",
        };
        hint.into()
    }
}

pub(crate) fn suggest(separator: u8) -> String {
    format!("the separator seems to be {0}, so set separator = {0}", excerpt([separator]))
}

pub(crate) fn count_cells(count: usize) -> String {
    format!("{count} cell{}", if count == 1 { "" } else { "s" })
}
