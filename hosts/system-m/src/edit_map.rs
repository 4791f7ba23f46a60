//! From places in an edited text back to the text before.

use sysm_base::{Edit, Span};

/// What each edit replaced and where its text then stood, in order.
pub struct EditMap(Vec<(Span, Span)>);

impl EditMap {
    pub fn of(edits: &[Edit]) -> Self {
        let mut edits: Vec<&Edit> = edits.iter().collect();
        edits.sort_unstable();
        let spans = edits.into_iter().scan((0, 0), |(old_end, new_end), edit| {
            let start = *new_end + (edit.span.start - *old_end);
            (*old_end, *new_end) = (edit.span.end, start + edit.text.len() as u32);
            Some((edit.span, Span::new(start, *new_end)))
        });
        EditMap(spans.collect())
    }

    fn passed(&self, offset: u32) -> usize {
        self.0.partition_point(|(_, new)| new.end <= offset)
    }

    pub fn old_offset(&self, offset: u32) -> u32 {
        self.0[..self.passed(offset)].last().map_or(offset, |(old, new)| offset - new.end + old.end)
    }

    /// `None` if an edit touched the text of `span`.
    pub fn untouched(&self, span: Span) -> Option<Span> {
        let start = self.old_offset(span.start);
        let is_untouched = self.0.get(self.passed(span.start)).is_none_or(|(_, new)| span.end <= new.start);
        is_untouched.then(|| Span::new(start, start + (span.end - span.start)))
    }
}
