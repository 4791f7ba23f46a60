//! Source text: spans, lines and edits.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

/// A range of bytes in a source file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    pub fn new(start: u32, end: u32) -> Self {
        Span { start, end }
    }

    /// The empty span just before `offset`.
    pub fn at(offset: u32) -> Self {
        Span::new(offset, offset)
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Self {
        Span::new(self.start, last.end)
    }

    /// The span as an index into text.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether all of `inner` lies within this span.
    pub fn covers(self, inner: Span) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }
}

/// A replacement of some bytes.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Edit {
    /// What is replaced; empty for an insertion.
    pub span: Span,
    pub text: Cow<'static, str>,
}

impl Edit {
    pub fn new(span: Span, text: impl Into<Cow<'static, str>>) -> Self {
        Edit { span, text: text.into() }
    }
}

/// Applies edits that don't overlap, in any order. Every other byte stays.
pub fn apply_edits<'e>(original: &[u8], edits: impl IntoIterator<Item = &'e Edit>) -> Vec<u8> {
    let mut edits: Vec<&Edit> = edits.into_iter().collect();
    edits.sort_by_key(|edit| edit.span);
    let mut result = Vec::with_capacity(original.len() + edits.len() * 5);
    let mut done = 0;
    for edit in edits {
        result.extend_from_slice(&original[done..edit.span.start as usize]);
        result.extend_from_slice(edit.text.as_bytes());
        done = edit.span.end as usize;
    }
    result.extend_from_slice(&original[done..]);
    result
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    /// A byte-order mark takes none.
    pub column: u32,
}

/// The size of the largest file that is read.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

pub const BYTE_ORDER_MARK: &str = "\u{feff}";

#[derive(Debug, thiserror::Error)]
#[error("line {line} is not UTF-8; save the file as UTF-8")]
pub struct NotUtf8 {
    line: usize,
}

pub fn decode(bytes: Vec<u8>) -> Result<String, NotUtf8> {
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        NotUtf8 { line: valid.iter().filter(|&&byte| byte == b'\n').count() + 1 }
    })
}

/// Characters are counted ahead in strides, so that a column in a huge line is still quick.
const STRIDE: usize = 256;

/// The text of a file. Lines end in LF, CRLF or CR.
#[derive(Clone, Debug, Default)]
pub struct Source {
    text: String,
    line_starts: OnceLock<Vec<u32>>,
    characters_before_stride: OnceLock<Vec<u32>>,
}

impl Source {
    /// Wraps text of less than 4 GB.
    pub fn new(text: impl Into<String>) -> Self {
        Source { text: text.into(), ..Source::default() }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn slice(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    pub fn edited<'e>(&self, edits: impl IntoIterator<Item = &'e Edit>) -> String {
        String::from_utf8(apply_edits(self.text.as_bytes(), edits)).expect("edits fall between characters")
    }

    /// The line ending that the first line has; LF where there is none.
    pub fn line_ending(&self) -> &str {
        match self.line_starts().get(1) {
            Some(&next) => self.slice(Span::new(self.line_span(1).end, next)),
            None => "\n",
        }
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let first = if self.text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
            let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes)
                .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
            std::iter::once(first).chain(breaks.map(|at| at + 1)).map(|at| at as u32).collect()
        })
    }

    /// How many lines there are, counting an empty one after a final line end.
    pub fn line_count(&self) -> u32 {
        self.line_starts().len() as u32
    }

    /// The line, from 1, that holds `offset`.
    pub fn line(&self, offset: u32) -> u32 {
        self.line_starts().partition_point(|&start| start <= offset).max(1) as u32
    }

    /// Line `line`, from 1, without its ending.
    pub fn line_span(&self, line: u32) -> Span {
        let starts = self.line_starts();
        let start = starts[line as usize - 1];
        let next = starts.get(line as usize).map_or(self.text.len(), |&next| next as usize);
        let content = self.text[start as usize..next].trim_end_matches(['\n', '\r']);
        Span::new(start, start + content.len() as u32)
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.line(offset);
        let start = self.line_starts()[line as usize - 1].min(offset);
        let before = match &self.text.as_bytes()[start as usize..offset as usize] {
            bytes if bytes.len() < STRIDE => count_characters(bytes),
            _ => self.characters_before(offset) - self.characters_before(start),
        };
        Position { line, column: before + 1 }
    }

    fn characters_before(&self, offset: u32) -> u32 {
        let bytes = self.text.as_bytes();
        let strides = self.characters_before_stride.get_or_init(|| {
            let totals = bytes.chunks(STRIDE).scan(0, |total, stride| {
                *total += count_characters(stride);
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        let stride = offset as usize / STRIDE;
        strides[stride] + count_characters(&bytes[stride * STRIDE..offset as usize])
    }
}

/// The text of `bytes`, with a `?` for each that isn't UTF-8, so that offsets stay as they are.
pub fn source_of(bytes: &[u8]) -> Source {
    let lossy = |_| bytes.utf8_chunks().flat_map(|chunk| [chunk.valid(), &"???"[..chunk.invalid().len()]]).collect();
    Source::new(str::from_utf8(bytes).map_or_else(lossy, String::from))
}

fn count_characters(bytes: &[u8]) -> u32 {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count() as u32
}

/// A hash of a file's bytes, the same in every run.
pub fn fingerprint(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

/// The name at `span` on one line, without the space and comments that may stand between its parts.
pub fn spell(source: &Source, span: Span) -> std::borrow::Cow<'_, str> {
    let text = source.slice(span);
    if !text.contains(|c: char| c.is_whitespace() || c == '/') {
        return text.into();
    }
    let code = text.split(['\n', '\r']).flat_map(|line| line.split("//").next());
    code.flat_map(str::split_whitespace).collect::<String>().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_ignore_how_the_file_was_saved() {
        for text in ["a\né x", "a\r\né x", "a\ré x", "\u{feff}a\né x"] {
            let source = Source::new(text);
            assert_eq!(source.position(text.find('x').unwrap() as u32), Position { line: 2, column: 3 });
            assert_eq!(source.position(text.find('a').unwrap() as u32), Position { line: 1, column: 1 });
            assert_eq!(source.slice(source.line_span(1)), "a");
        }
    }

    #[test]
    fn columns_count_characters_across_strides() {
        let source = Source::new("é".repeat(1000));
        assert_eq!(source.position(2000).column, 1001);
    }
}
