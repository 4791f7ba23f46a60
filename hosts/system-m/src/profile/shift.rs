//! From places in an edited text back to the text as written.

use sysm_base::{Edit, Span};

/// Where each edit ends: in the edited text, and in the written one.
pub(super) struct Shift(Vec<(u32, u32)>);

impl Shift {
    pub fn of(edits: &[Edit]) -> Shift {
        let mut edits: Vec<&Edit> = edits.iter().collect();
        edits.sort_by_key(|edit| edit.span);
        let ends = edits.into_iter().scan((0, 0), |(edited, written), edit| {
            *edited += edit.span.start - *written + edit.text.len() as u32;
            *written = edit.span.end;
            Some((*edited, *written))
        });
        Shift(ends.collect())
    }

    pub fn undo(&self, span: Span) -> Span {
        Span::new(self.offset(span.start), self.offset(span.end))
    }

    fn offset(&self, offset: u32) -> u32 {
        let passed = self.0.partition_point(|&(edited, _)| edited <= offset);
        let (edited, written) = self.0[..passed].last().copied().unwrap_or_default();
        written + (offset - edited)
    }
}
