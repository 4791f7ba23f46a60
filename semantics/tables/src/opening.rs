//! Learning a table's layout from its first rows.

use std::collections::HashMap;
use std::ops::Range;

use crate::cells::content;
use crate::error::{Fault, count_lines, excerpt};
use crate::index::Index;
use crate::layout::{Layout, SEPARATORS, count_cells, suggest};
use crate::options::{Column, Kind, Options};
use crate::source::{Block, Source};
use crate::table::Parser;

/// So many rows are searched for a header that isn't the first.
const LONGEST_TITLE: usize = 20;

/// Leaves `source` at the first row of data, and adds the lines before that to `lines`.
pub(crate) fn open(source: &mut Source, options: &Options, lines: &mut u64) -> Result<Layout, Fault> {
    let (mut block, mut index) = (Block::default(), Index::default());
    let unknown =
        Layout { separator: options.separator, has_header: options.has_header, width: 0, unheaded: 0, columns: vec![] };
    while source.fill(&mut block, true)? {
        index.build(&block, options.separator);
        let Some(row) = index.rows(&block).next() else {
            index.flaw.map_or(Ok(()), |flaw| Err(unknown.blame_flaw(&block, &index, flaw)))?;
            *lines += index.lines;
            continue;
        };
        let start = Start { options, block: &block, index: &index, row: row.clone() };
        let layout = start.layout(Layout { width: row.len(), ..unknown })?;
        let end = index.span(row).end;
        let used = if options.has_header { end + 1 + usize::from(block.padded[end..].starts_with(b"\r\n")) } else { 0 };
        *lines += count_lines(&block.padded[..used]);
        source.put_back(&block.bytes()[used..]);
        return Ok(layout);
    }
    if options.has_header {
        *lines = 0;
        return Err(Fault::after(b"", 1, "the file is empty, so it has no header"));
    }
    Ok(unknown)
}

/// The first row that isn't empty.
struct Start<'a> {
    options: &'a Options,
    block: &'a Block,
    index: &'a Index,
    row: Range<usize>,
}

impl Start<'_> {
    fn layout(&self, mut layout: Layout) -> Result<Layout, Fault> {
        let text = &self.block.padded[self.index.span(self.row.clone())];
        if let [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', named, ..] = *text.strip_prefix(b"\"").unwrap_or(text)
            && !named.is_ascii_alphanumeric()
        {
            let cause = format!("a `sep=` line is no row; remove it, and set separator = {}", excerpt([named]));
            return Err(self.fault(1, cause));
        }
        if self.options.has_header {
            let positions = find_columns(self.options, self.cells(self.row.clone()));
            let positions = positions.map_err(|mismatch| self.blame_header(&layout, text, mismatch))?;
            layout.unheaded =
                Vec::from_iter(self.cells(self.row.clone())).iter().rev().take_while(|it| it.is_empty()).count();
            layout.columns = positions.into_iter().zip(self.options.named().cloned()).collect();
            return Ok(layout);
        }
        let columns = self.options.columns.iter().cloned().enumerate();
        layout.columns = columns.filter_map(|(position, column)| Some((position, column?))).collect();
        let needed = self.options.columns.len();
        if layout.width < needed {
            let hint = layout.other_separator(text).map_or("if it is a title, remove it".into(), suggest);
            let counts = format!("the row has {}, but `columns` lists {needed}", count_cells(layout.width));
            return Err(self.fault(layout.width + 1, format!("{counts}: {}; {hint}", excerpt(text))));
        }
        // One name in another column's cell is more likely chance.
        let found = find_columns(self.options, self.cells(self.row.clone()));
        if found.is_ok_and(|positions| positions.len() > 1 || positions[0] == layout.columns[0].0) {
            return Err(self.fault(1, "the row has the names of the columns, so it seems a header; set header = true"));
        }
        let numbers = layout.columns.iter().filter(|(_, column)| column.kind != Kind::Text);
        let cells = Vec::from_iter(self.cells(self.row.clone()).take(needed));
        if numbers.clone().all(|(position, _)| !cells[*position].iter().any(u8::is_ascii_digit))
            && let Some((position, column)) = numbers.clone().find(|(position, _)| !cells[*position].is_empty())
        {
            let cause = format!("column {} (`{}`) has {}", position + 1, column.name, excerpt(cells[*position]));
            let hint = "which is no number or date; if this row is a header, set header = true; if a title, remove it";
            return Err(self.fault(position + 1, format!("{cause}, {hint}")));
        }
        match SEPARATORS.into_iter().find(|&other| self.also_fits(&layout, other)) {
            Some(other) => Err(self.fault(1, format!("{}; if it is part of a text, quote that", suggest(other)))),
            None => Ok(layout),
        }
    }

    /// Whether the block is as good a table with another separator. A choice other than the default is trusted more.
    fn also_fits(&self, layout: &Layout, separator: u8) -> bool {
        let is_within_a_cell = self.cells(self.row.clone()).any(|cell| cell.contains(&separator));
        if separator == layout.separator || !is_within_a_cell || (layout.separator != b',' && layout.width > 1) {
            return false;
        }
        let mut index = Index::default();
        index.build(self.block, separator);
        let width = index.rows(self.block).next().map_or(0, |row| row.len());
        let other = Layout { separator, width, unheaded: 0, has_header: false, columns: layout.columns.clone() };
        width >= self.options.columns.len().max(2)
            && Parser::default().read_numbers(&other, self.block, &mut Vec::new()).is_ok()
    }

    fn blame_header(&self, layout: &Layout, text: &[u8], mismatch: Mismatch) -> Fault {
        let shown = |position| excerpt(self.cells(self.row.clone()).nth(position).unwrap_or_default());
        let column = match mismatch {
            Mismatch::Missing(column) => &column.name,
            Mismatch::TwoHeadings(Column { name, .. }, first, second) => {
                let (one, other) = (shown(first), shown(second));
                return self
                    .fault(second + 1, format!("the headings {one} and {other} both match `{name}`; rename one"));
            }
            Mismatch::TwoColumns(Column { name, .. }, position) => {
                let cause = format!("the heading {} matches `{name}` and another of `columns`", shown(position));
                return self.fault(position + 1, cause);
            }
        };
        let is_header = |row: &Range<usize>| find_columns(self.options, self.cells(row.clone())).is_ok();
        let splits =
            |&other: &u8| layout.width == 1 || find_columns(self.options, text.split(|&it| it == other)).is_ok();
        let hint = if let Some(header) = self.index.rows(self.block).take(LONGEST_TITLE).find(is_header) {
            let between = &self.block.padded
                [self.index.span(self.row.start..header.start + 1).start..self.index.span(header).start];
            let lines = count_lines(between);
            format!(
                "it seems a title, with the header {lines} line{} below; remove it",
                if lines == 1 { "" } else { "s" }
            )
        } else if let Some(other) = layout.other_separator(text).filter(splits) {
            suggest(other)
        } else {
            "check the name, or set header = false if the file has no header".into()
        };
        let more = if layout.width > 8 { ", …" } else { "" };
        let headings = Vec::from_iter((0..layout.width.min(8)).map(shown)).join(", ");
        self.fault(1, format!("the header has no column `{column}`, only {headings}{more}; {hint}"))
    }

    fn cells(&self, row: Range<usize>) -> impl Iterator<Item = &[u8]> {
        row.map(|cell| &self.block.padded[content(&self.block.padded, self.index.span(cell..cell + 1))])
    }

    fn fault(&self, column: usize, cause: impl Into<String>) -> Fault {
        Fault::after(&self.block.padded[..self.index.span(self.row.clone()).start], column, cause)
    }
}

enum Mismatch<'a> {
    Missing(&'a Column),
    TwoHeadings(&'a Column, usize, usize),
    TwoColumns(&'a Column, usize),
}

/// The position of each named column among `headings`.
fn find_columns<'a, 'h>(
    options: &'a Options,
    headings: impl Iterator<Item = &'h [u8]>,
) -> Result<Vec<usize>, Mismatch<'a>> {
    let mut matches: HashMap<_, Vec<_>> = options.named().map(|it| (letters(it.name.as_bytes()), vec![])).collect();
    for (position, heading) in headings.enumerate() {
        matches.entry(letters(heading)).and_modify(|found| found.push((position, spelling(heading))));
    }
    let mut positions = Vec::new();
    for column in options.named() {
        let (loose, name) = (&matches[&letters(column.name.as_bytes())], spelling(column.name.as_bytes()));
        let close = Vec::from_iter(loose.iter().filter(|(_, heading)| *heading == name).cloned());
        match if close.is_empty() { &loose[..] } else { &close[..] } {
            [] => return Err(Mismatch::Missing(column)),
            [(position, _)] if positions.contains(position) => return Err(Mismatch::TwoColumns(column, *position)),
            [(position, _)] => positions.push(*position),
            [(first, _), (second, _), ..] => return Err(Mismatch::TwoHeadings(column, *first, *second)),
        }
    }
    Ok(positions)
}

/// Is the same for "Order Date" and `order_date`.
fn spelling(name: &[u8]) -> Vec<u8> {
    name.trim_ascii().iter().map(|byte| if b" -".contains(byte) { b'_' } else { byte.to_ascii_lowercase() }).collect()
}

/// Is the same for "OrderDate" and "Order date:" too, but not for "order;date", which is two headings.
fn letters(name: &[u8]) -> Vec<u8> {
    let counts = |byte: &&u8| byte.is_ascii_alphanumeric() || !byte.is_ascii() || SEPARATORS.contains(byte);
    name.trim_ascii().iter().filter(counts).map(u8::to_ascii_lowercase).collect()
}
