//! Deleting statements tidily, and mapping spans back through rounds of edits.

use sysm_base::{Diagnostic, Edit, Source, Span};

const BLANKS: [char; 2] = [' ', '\t'];

/// Deletes `statements`, which are in source order, with their `;` and any line that they leave empty.
pub(super) fn deletions(source: &Source, statements: impl Iterator<Item = Span>) -> Vec<Edit> {
    let text = source.text();
    let mut runs: Vec<Span> = Vec::new();
    for statement in statements {
        let rest = &text[statement.end as usize..];
        let rest = rest.trim_start().strip_prefix(';').unwrap_or(rest).trim_start_matches(BLANKS);
        let end = (text.len() - rest.len()) as u32;
        match runs.last_mut() {
            Some(run) if run.end == statement.start => run.end = end,
            _ => runs.push(Span::new(statement.start, end)),
        }
    }
    runs.into_iter().map(|run| Edit::new(with_leftovers(source, run), "")).collect()
}

fn with_leftovers(source: &Source, run: Span) -> Span {
    let last_line = source.line(run.end);
    if run.end < source.line_span(last_line).end {
        return run;
    }
    let line_start = source.line_span(source.line(run.start)).start;
    let before = source.slice(Span::new(line_start, run.start)).trim_end_matches(BLANKS);
    if before.is_empty() && last_line < source.line_count() {
        return Span::new(line_start, source.line_span(last_line + 1).start);
    }
    Span::new(line_start + before.strip_suffix(';').unwrap_or(before).len() as u32, run.end)
}

/// For each round, what its edits replaced and where their text then stood.
#[derive(Default)]
pub(super) struct History(Vec<Vec<(Span, Span)>>);

impl History {
    pub fn push(&mut self, mut edits: Vec<Edit>) {
        edits.sort_unstable();
        let spans = edits.into_iter().scan((0, 0), |(old_end, new_end), edit| {
            let start = *new_end + (edit.span.start - *old_end);
            (*old_end, *new_end) = (edit.span.end, start + edit.text.len() as u32);
            Some((edit.span, Span::new(start, *new_end)))
        });
        self.0.push(spans.collect());
    }

    /// A finding on the latest text, as one on the original; `None` if it is about text that a rewrite made.
    pub fn traced(&self, mut finding: Diagnostic) -> Option<Diagnostic> {
        for round in self.0.iter().rev() {
            let span = finding.span;
            let passed = round.partition_point(|(_, new)| new.end <= span.start);
            if round.get(passed).is_some_and(|(_, new)| new.start < span.end) {
                return None;
            }
            if let Some((old, new)) = round[..passed].last() {
                finding.span = Span::new(span.start - new.end + old.end, span.end - new.end + old.end);
            }
            // It would be right only together with the rewrites.
            finding.fix.clear();
        }
        Some(finding)
    }
}
