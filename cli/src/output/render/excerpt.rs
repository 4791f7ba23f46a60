//! The short pieces of source that a finding shows. Their size is bounded whatever the line's.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use sysm_base::{Source, Span};

use crate::console::{is_printable_ascii, visible};

/// A line of up to this many characters is shown whole.
const WHOLE_LINE: usize = 160;
/// Of a longer line, this many characters are shown before the first mark, and twice as many from it on.
const LEAD: usize = 40;
const TAB: &str = "    ";
const ELLIPSIS: char = '…';

/// Something to point at.
#[derive(Clone, Copy)]
pub(super) struct Mark<'a> {
    pub(super) span: Span,
    pub(super) message: &'a str,
    pub(super) is_primary: bool,
}

/// One line, or part of one, in printable characters.
pub(super) struct Excerpt<'a> {
    pub(super) line: u32,
    pub(super) text: String,
    /// Each with the characters of `text` that it covers, at least one.
    pub(super) marks: Vec<(Range<usize>, Mark<'a>)>,
}

/// The excerpts that show all of `marks`, in source order. A mark over several lines is shown on its first.
pub(super) fn excerpts<'a>(source: &Source, mut marks: Vec<Mark<'a>>) -> Vec<Excerpt<'a>> {
    marks.sort_by_key(|mark| mark.span);
    let mut excerpts = Vec::new();
    let mut rest = &marks[..];
    while let Some(first) = rest.first() {
        let line = source.line(first.span.start);
        let whole = source.line_span(line);
        let window = window(source, whole, first.span.start.clamp(whole.start, whole.end));
        let fits = |mark: &&Mark| {
            source.line(mark.span.start) == line && (mark.span.end <= window.end || window.end == whole.end)
        };
        let (shown, later) = rest.split_at(1 + rest[1..].iter().take_while(fits).count());
        excerpts.push(excerpt(source, (line, whole), window, shown));
        rest = later;
    }
    excerpts
}

/// The part of `line` to show for a mark at `offset`.
fn window(source: &Source, line: Span, offset: u32) -> Span {
    if line.range().len() <= WHOLE_LINE || source.slice(line).chars().nth(WHOLE_LINE).is_none() {
        return line;
    }
    let bytes = |character: char| character.len_utf8() as u32;
    let before: u32 = source.slice(Span::new(line.start, offset)).chars().rev().take(LEAD).map(bytes).sum();
    let after: u32 = source.slice(Span::new(offset, line.end)).chars().take(2 * LEAD).map(bytes).sum();
    Span::new(offset - before, offset + after)
}

fn excerpt<'a>(source: &Source, (line, whole): (u32, Span), window: Span, marks: &[Mark<'a>]) -> Excerpt<'a> {
    let is_verbatim = window.start == whole.start && is_printable_ascii(source.slice(window));
    let shown_up_to = |offset: u32| {
        let text = source.slice(Span::new(window.start, offset.clamp(window.start, window.end)));
        if is_verbatim {
            return Cow::Borrowed(text);
        }
        let text = text.replace('\t', TAB);
        let mut shown = String::new();
        if window.start > whole.start {
            shown.push(ELLIPSIS);
        }
        shown.extend(text.chars().map(visible));
        Cow::Owned(shown)
    };
    let marks = marks.iter().map(|&mark| {
        let [start, end] = [mark.span.start, mark.span.end].map(|offset| shown_up_to(offset).chars().count());
        (start..end.max(start + 1), mark)
    });
    let mut text = String::with_capacity(window.range().len() + ELLIPSIS.len_utf8());
    text += &shown_up_to(window.end);
    // The space gives a mark at the line's end something to stand under.
    text.push(if window.end < whole.end { ELLIPSIS } else { ' ' });
    let mut marks: Vec<_> = marks.collect();
    // With the rightmost message first, no two arrows cross.
    marks.sort_by_key(|(characters, _)| Reverse(characters.start + characters.end));
    Excerpt { line, text, marks }
}
