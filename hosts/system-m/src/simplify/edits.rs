//! Deleting statements tidily.

use sysm_base::{Edit, Source, Span};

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
