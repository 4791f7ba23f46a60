//! The edits that several rounds have made to one file, as edits to the text that it began with.

use sysm_base::{Edit, Span};

/// Edits that don't touch each other, in order. Each is with the original offset of the site that began it.
#[derive(Debug, Default)]
pub(super) struct History(Vec<(Edit, u32)>);

impl History {
    /// Each edit, and where its text now lies.
    fn placed(&self) -> impl Iterator<Item = (&Edit, Span)> {
        let mut ends = (0, 0);
        self.0.iter().map(move |(edit, _)| {
            let start = ends.1 + (edit.span.start - ends.0);
            ends = (edit.span.end, start + edit.text.len() as u32);
            (edit, Span::new(start, ends.1))
        })
    }

    /// Where the byte that is now at `offset` was, or the edit that made it.
    pub fn original(&self, offset: u32) -> u32 {
        match self.placed().take_while(|(_, now)| now.start <= offset).last() {
            Some((edit, now)) if offset < now.end => edit.span.start,
            Some((edit, now)) => edit.span.end + (offset - now.end),
            None => offset,
        }
    }

    /// Adds edits to today's text, each with the original offset of its site.
    pub fn add(&mut self, mut edits: Vec<(Edit, u32)>) {
        edits.sort_by_key(|(edit, _)| edit.span);
        edits.into_iter().rev().for_each(|(edit, site)| self.merge(edit, site));
    }

    fn merge(&mut self, Edit { span, text, .. }: Edit, site: u32) {
        let placed = Vec::from_iter(self.placed());
        let first = placed.partition_point(|(_, now)| now.end < span.start);
        let touched = &placed[first..placed.partition_point(|(_, now)| now.start <= span.end)];
        let (start, before) = match touched.first().filter(|(_, now)| now.start <= span.start) {
            Some((edit, now)) => (edit.span.start, &edit.text[..(span.start - now.start) as usize]),
            None => (self.original(span.start), ""),
        };
        let (end, after) = match touched.last().filter(|(_, now)| now.end >= span.end) {
            Some((edit, now)) => (edit.span.end, &edit.text[(span.end - now.start) as usize..]),
            None => (self.original(span.end), ""),
        };
        let (merged, range) =
            (Edit::new(Span::new(start, end), [before, &text, after].concat()), first..first + touched.len());
        let site = if range.is_empty() { site } else { self.0[first].1 };
        self.0.splice(range, [(merged, site)]);
    }

    /// The edits of the site at this original offset.
    pub fn of_site(&self, site: u32) -> Vec<Edit> {
        self.0.iter().filter(|&&(_, own)| own == site).map(|(edit, _)| edit.clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use sysm_base::apply_edits;

    use super::*;

    #[test]
    fn any_rounds_of_edits_add_up_to_the_same_text() {
        let mut state = 1_u32;
        let mut below = |bound: u32| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (state >> 16) % bound
        };
        for _ in 0..2000 {
            let (original, mut history) = (b"0123456789abcdef", History::default());
            let mut text = original.to_vec();
            for round in ["X", "YY", "ZZZ"] {
                let (mut edits, mut at) = (Vec::new(), below(5));
                while at <= text.len() as u32 {
                    let end = (at + below(3)).min(text.len() as u32);
                    edits.push(Edit::new(Span::new(at, end), if below(3) == 0 { "" } else { round }));
                    at = end + below(6);
                }
                text = apply_edits(&text, &edits);
                history.add(edits.into_iter().map(|edit| (edit, 0)).collect());
                assert_eq!(apply_edits(original, &history.of_site(0)), text);
            }
        }
    }
}
