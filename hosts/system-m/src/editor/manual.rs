//! What the manual says of a built-in function.

use sysm_base::Span;

use super::Document;
use super::occurrence::Symbol;

const MANUAL: &str = include_str!("../../../../docs/library.md");

impl Document {
    /// The built-in function that is named at `offset`, and a paragraph for each row of the manual's tables that has it.
    pub(super) fn manual_entry(&self, offset: u32) -> Option<(Span, Vec<String>)> {
        let span = self.occurrence_at(offset).filter(|occurrence| occurrence.symbol == Symbol::Builtin)?.span;
        let opening = format!(" {}(", self.program.text(span));
        let rows = MANUAL.lines().filter_map(|line| line.strip_prefix('|')?.strip_suffix(" |")?.split_once(" | "));
        let paragraph = |(calls, result): (&str, &str)| {
            format!("`{}`: {}", calls.replace('*', "").replace(" †", "").trim(), without_links(result))
        };
        Some((span, rows.filter(|(calls, _)| calls.contains(&opening)).map(paragraph).collect()))
    }
}

fn without_links(text: &str) -> String {
    let around_link =
        text.split_once("](").and_then(|(start, end)| Some((start.rsplit_once('[')?, end.split_once(')')?)));
    around_link
        .map_or_else(|| text.into(), |((before, label), (_, after))| [before, label, &without_links(after)].concat())
}
