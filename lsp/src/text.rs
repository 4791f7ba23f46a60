//! A document's text, and the client's way of pointing into it.

use lsp_types::{Position, Range, TextEdit};
use serde::Deserialize;
use sysm_base::{Edit, Span, apply_edits};

/// The unit in which a client counts columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    pub const ALL: [Encoding; 3] = [Encoding::Utf8, Encoding::Utf16, Encoding::Utf32];

    pub fn name(self) -> &'static str {
        match self {
            Encoding::Utf8 => "utf-8",
            Encoding::Utf16 => "utf-16",
            Encoding::Utf32 => "utf-32",
        }
    }

    fn width(self, character: char) -> usize {
        match self {
            Encoding::Utf8 => character.len_utf8(),
            Encoding::Utf16 => character.len_utf16(),
            Encoding::Utf32 => 1,
        }
    }
}

/// The generated type would take a change with a malformed range for one of the whole text.
#[derive(Deserialize)]
pub(crate) struct ContentChange {
    range: Option<Range>,
    text: String,
}

/// Unlike `sysm_base::Source`, this counts a byte-order mark as the client does: as a character.
pub(crate) struct Text {
    content: String,
    encoding: Encoding,
    line_starts: Vec<u32>,
    /// The end of each character beyond ASCII, in bytes and in units, so that a huge line is no slower.
    wide_ends: Vec<(u32, u32)>,
}

impl Text {
    pub fn new(content: String, encoding: Encoding) -> Self {
        let bytes = content.as_bytes();
        let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
        let line_starts = std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect();
        let mut wide_ends = Vec::new();
        if encoding != Encoding::Utf8 && !content.is_ascii() {
            let mut units = 0;
            for (at, character) in content.char_indices() {
                units += encoding.width(character) as u32;
                if !character.is_ascii() {
                    wide_ends.push(((at + character.len_utf8()) as u32, units));
                }
            }
        }
        Text { content, encoding, line_starts, wide_ends }
    }

    pub fn as_str(&self) -> &str {
        &self.content
    }

    pub fn whole(&self) -> Span {
        Span::new(0, self.content.len() as u32)
    }

    /// The line with this number, from 0, and its ending.
    pub fn line(&self, line: u32) -> &str {
        let start = |line: u32| self.line_starts.get(line as usize).map_or(self.content.len(), |&start| start as usize);
        &self.content[start(line)..start(line + 1)]
    }

    /// The text after `changes`, each of which points into the result of the one before.
    pub fn changed(&self, changes: Vec<ContentChange>) -> Text {
        let mut rebuilt: Option<Text> = None;
        // Editors send many changes from the bottom up. Those don't disturb each other, and are made together.
        let mut descending: Vec<Edit> = Vec::new();
        for ContentChange { range, text } in changes {
            let Some(range) = range else {
                descending.clear();
                rebuilt = Some(Text::new(text, self.encoding));
                continue;
            };
            let base = rebuilt.as_ref().unwrap_or(self);
            if descending.last().is_some_and(|last| base.span(range).end >= last.span.start) {
                rebuilt = Some(base.spliced(&std::mem::take(&mut descending)));
            }
            descending.push(Edit::new(rebuilt.as_ref().unwrap_or(self).span(range), text));
        }
        rebuilt.as_ref().unwrap_or(self).spliced(&descending)
    }

    fn spliced(&self, descending: &[Edit]) -> Text {
        let content = String::from_utf8(apply_edits(self.content.as_bytes(), descending));
        Text::new(content.expect("positions fall between characters"), self.encoding)
    }

    fn units_before(&self, offset: u32) -> u32 {
        let passed = self.wide_ends.partition_point(|&(end, _)| end <= offset);
        self.wide_ends[..passed].last().map_or(offset, |&(end, units)| units + (offset - end))
    }

    /// A position past the end of its line or of the text, or within a character, moves back.
    pub fn offset(&self, position: Position) -> u32 {
        let line = position.line as usize;
        let Some(&start) = self.line_starts.get(line) else { return self.whole().end };
        let next = self.line_starts.get(line + 1).copied().unwrap_or(self.whole().end);
        let end = start as usize + self.content[start as usize..next as usize].trim_end_matches(['\r', '\n']).len();
        let wanted = self.units_before(start).saturating_add(position.character);
        let passed = self.wide_ends.partition_point(|&(_, units)| units <= wanted);
        let (bytes, units) = self.wide_ends[..passed].last().copied().unwrap_or_default();
        self.content.floor_char_boundary(end.min(bytes as usize + (wanted - units) as usize)) as u32
    }

    pub fn position(&self, offset: u32) -> Position {
        let line = self.line_starts.partition_point(|&start| start <= offset) - 1;
        Position { line: line as u32, character: self.units_before(offset) - self.units_before(self.line_starts[line]) }
    }

    pub fn span(&self, range: Range) -> Span {
        let (one, other) = (self.offset(range.start), self.offset(range.end));
        Span::new(one.min(other), one.max(other))
    }

    pub fn range(&self, span: Span) -> Range {
        Range { start: self.position(span.start), end: self.position(span.end) }
    }

    pub fn edits(&self, edits: Vec<Edit>) -> Vec<TextEdit> {
        edits.into_iter().map(|edit| TextEdit { range: self.range(edit.span), new_text: edit.text.into() }).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_that_is_nowhere_moves_back() {
        for (encoding, within_emoji) in [(Encoding::Utf8, 5), (Encoding::Utf16, 2), (Encoding::Utf32, 1)] {
            let text = Text::new("é😀\r\nb".into(), encoding);
            assert_eq!(text.offset(Position { line: 0, character: within_emoji }), 2);
            assert_eq!(text.offset(Position { line: 0, character: u32::MAX }), 6);
            assert_eq!(text.offset(Position { line: u32::MAX, character: 0 }), 9);
        }
    }
}
