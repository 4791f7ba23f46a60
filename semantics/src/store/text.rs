//! Strings, in which a character is found by its index in constant time.

use std::cmp::Ordering;
use std::ops::Deref;

use compact_str::{CompactString, ReserveError};

/// How many characters lie between two marks.
const STRIDE: usize = 16;

#[derive(Clone, Debug)]
pub(crate) enum Text {
    /// A short one needs no allocation.
    Ascii(CompactString),
    Marked(Box<Marked>),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Marked {
    text: CompactString,
    characters: usize,
    /// The offset of every [`STRIDE`]th character.
    marks: Vec<usize>,
}

impl Marked {
    fn of(text: CompactString) -> Box<Marked> {
        let mut marked = Box::new(Marked { text, ..Marked::default() });
        marked.mark_from(0);
        marked
    }

    fn mark_from(&mut self, start: usize) {
        for (offset, _) in self.text[start..].char_indices() {
            if self.characters.is_multiple_of(STRIDE) {
                self.marks.push(start + offset);
            }
            self.characters += 1;
        }
    }

    fn offset(&self, index: usize) -> Option<usize> {
        let mark = *self.marks.get(index / STRIDE)?;
        Some(mark + self.text[mark..].char_indices().nth(index % STRIDE)?.0)
    }
}

impl From<&str> for Text {
    #[inline]
    fn from(text: &str) -> Text {
        if text.is_ascii() { Text::Ascii(text.into()) } else { Text::Marked(Marked::of(text.into())) }
    }
}

impl Deref for Text {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match self {
            Text::Ascii(text) => text,
            Text::Marked(marked) => &marked.text,
        }
    }
}

impl Text {
    #[inline]
    pub fn characters(&self) -> usize {
        match self {
            Text::Ascii(text) => text.len(),
            Text::Marked(marked) => marked.characters,
        }
    }

    /// The characters from `start` up to `end`, which are within bounds.
    #[inline]
    pub fn between(&self, start: usize, end: usize) -> &str {
        match self {
            Text::Ascii(text) => &text[start..end],
            Text::Marked(marked) => {
                let offset = |index| marked.offset(index).unwrap_or(marked.text.len());
                &marked.text[offset(start)..offset(end)]
            }
        }
    }

    /// By Unicode numbers, which is the order of the bytes.
    #[inline]
    pub fn order(&self, other: &Text) -> Ordering {
        match (self.as_bytes(), other.as_bytes()) {
            ([one], [other]) => one.cmp(other),
            (one, other) => one.cmp(other),
        }
    }

    pub(super) fn push(&mut self, tail: &Text) -> Result<(), ReserveError> {
        if let (Text::Ascii(text), Text::Marked(_)) = (&mut *self, tail) {
            *self = Text::Marked(Marked::of(std::mem::take(text)));
        }
        let text = match self {
            Text::Ascii(text) => text,
            Text::Marked(marked) => &mut marked.text,
        };
        let start = text.len();
        text.try_reserve(tail.len())?;
        text.push_str(tail);
        if let Text::Marked(marked) = self {
            marked.mark_from(start);
        }
        Ok(())
    }
}
