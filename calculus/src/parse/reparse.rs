//! Parses only the top-level statements that an edit touched.
//!
//! Where a statement ends depends on the token after it, so one untouched statement on each side is parsed too. If the
//! second still begins where it did, all the text after it parses as before.

use sysm_base::flow::Graph;
use sysm_base::{Source, Span};

use super::shift::Shift;
use super::{Parsed, parse_within};
use crate::syntax::Stmt;

/// How a program differs from the one before it, where that leaves the graphs of its other functions as they were.
#[derive(Clone, Copy, Debug)]
pub struct Revision {
    /// The old lines that were parsed again. A comment may speak for any function on its line.
    lines: Span,
    shift: Shift,
}

impl Revision {
    /// Makes a graph of the old program one of the new. `false` if its body has to be lowered again.
    pub fn carry_over(self, graph: &mut Graph) -> bool {
        let is_later = graph.span().start > self.lines.end;
        if is_later {
            graph.for_each_span(|span| self.shift.span(span));
        }
        is_later || graph.span().end < self.lines.start
    }
}

/// What `new` parses to, given that `old` parsed to `parsed`. `None` if either has a syntax error, since how much an
/// error spoils depends on text that is far from it.
pub(crate) fn reparse(mut parsed: Parsed, old: &str, new: &Source) -> Option<(Parsed, Option<Revision>)> {
    if !parsed.errors.is_empty() {
        return None;
    }
    let changed = changed_bytes(old.as_bytes(), new.text().as_bytes());
    let shift = Shift(new.text().len() as i32 - old.len() as i32);
    let statements = &mut parsed.statements;
    let before = statements.partition_point(|statement| statement.span.end < changed.start).checked_sub(1);
    let after = statements.partition_point(|statement| statement.span.start <= changed.end);
    let next = statements.get(after).map(|statement| statement.span);
    let window =
        Span::new(before.map_or(0, |index| statements[index].span.start), next.map_or(old.len() as u32, |it| it.end));

    let fresh = parse_within(new, Span::new(window.start, shift.offset(window.end))).ok()?;
    let last_start = fresh.statements.last().map(|statement| statement.span.start);
    if !fresh.errors.is_empty() || next.is_some_and(|next| last_start != Some(shift.offset(next.start))) {
        return None;
    }
    let replaced = before.unwrap_or(0)..statements.len().min(after + 1);
    // A graph depends on the names of the other functions, and where there are aliases, on their parameters too.
    let keeps_graphs = function_names(&statements[replaced.clone()], old)
        .eq(function_names(&fresh.statements, new.text()))
        && parsed.alias_keywords.is_empty()
        && fresh.alias_keywords.is_empty();
    statements[replaced.end..].iter_mut().for_each(|statement| shift.statement(statement));
    statements.splice(replaced, fresh.statements);
    splice_spans(&mut parsed.comments, window, fresh.comments, shift);
    splice_spans(&mut parsed.alias_keywords, window, fresh.alias_keywords, shift);

    let [first, last] = [window.start, shift.offset(window.end)].map(|offset| new.line_span(new.line(offset)));
    // The first line starts after a byte-order mark.
    let lines = Span::new(first.start.min(window.start), Shift(-shift.0).offset(last.end));
    Some((parsed, keeps_graphs.then_some(Revision { lines, shift })))
}

fn function_names<'t>(statements: &'t [Stmt], text: &'t str) -> impl Iterator<Item = &'t str> {
    statements.iter().filter_map(Stmt::function_name).map(|name| &text[name.range()])
}

/// The bytes of `old` between what it has in common with `new` at the start and at the end.
fn changed_bytes(old: &[u8], new: &[u8]) -> Span {
    let start = old.iter().zip(new).take_while(|(one, other)| one == other).count();
    let kept = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(one, other)| one == other).count();
    Span::new(start as u32, (old.len() - kept) as u32)
}

/// Replaces those of the sorted `spans` that lie in `window`, and shifts the later ones.
fn splice_spans(spans: &mut Vec<Span>, window: Span, fresh: Vec<Span>, shift: Shift) {
    let [first, end] = [window.start, window.end].map(|offset| spans.partition_point(|span| span.start < offset));
    spans[end..].iter_mut().for_each(|span| shift.span(span));
    spans.splice(first..end, fresh);
}
