//! Hashes that identify a finding even after its line has moved.

use sysm_base::{Diagnostic, Source, Span};
use xxhash_rust::xxh3::xxh3_64;

/// Only this many bytes on each side of a finding count, however long its line is.
const CONTEXT_BYTES: u32 = 400;

/// Baselines hold these hashes, so how they are made must not change.
fn hash(text: &[u8]) -> String {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    format!("{:016x}", xxh3_64(&Vec::from_iter(text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()))))
}

fn bytes(source: &Source, start: u32, end: u32) -> &[u8] {
    &source.text().as_bytes()[start as usize..end.max(start) as usize]
}

/// The text that the finding is about, without blanks.
pub fn name(source: &Source, finding: &Diagnostic) -> String {
    source
        .slice(finding.span)
        .chars()
        .filter(|character| !character.is_whitespace())
        .take(CONTEXT_BYTES as usize)
        .collect()
}

/// A hash of its line and of those that it points to, such as the move's.
pub fn line_hash(source: &Source, finding: &Diagnostic) -> String {
    let places = [finding.span].into_iter().chain(finding.related.iter().map(|label| label.span));
    hash(&Vec::from_iter(places.map(|span| code_around(source, span.start))).concat())
}

/// For each line of ordinary length, the [`line_hash`] of a finding on it that points to no other.
pub fn line_hashes(source: &Source) -> impl Iterator<Item = String> {
    (1..=source.line_count()).map(|line| hash(code_around(source, source.line_span(line).start)))
}

/// The line that has the offset `at`, without a trailing comment.
fn code_around(source: &Source, at: u32) -> &[u8] {
    let line = source.line_span(source.line(at));
    let start = line.start.max(at.saturating_sub(CONTEXT_BYTES)).min(at);
    let rest = bytes(source, at, line.end.min(at.saturating_add(CONTEXT_BYTES)));
    let code = rest.windows(2).position(|pair| pair == b"//").unwrap_or(rest.len());
    let text = bytes(source, start, at + code as u32);
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

/// Hashes of the nearest lines that have a letter, two above it and one below.
pub fn neighbours(source: &Source, finding: &Diagnostic) -> [String; 3] {
    const FARTHEST: usize = 20;
    let own = source.line(finding.span.start);
    let text = |Span { start, end }| bytes(source, start, end.min(start.saturating_add(CONTEXT_BYTES)));
    let with_letter =
        |line: u32| Some(text(source.line_span(line))).filter(|text| text.iter().any(u8::is_ascii_alphabetic));
    let mut above = (1..own).rev().take(FARTHEST).filter_map(with_letter);
    let below = (own + 1..=source.line_count()).take(FARTHEST).find_map(with_letter);
    [above.next(), above.next(), below].map(|text| hash(text.unwrap_or_default())[..8].into())
}

/// One hash of its kind, its name and its line.
pub fn of(source: &Source, finding: &Diagnostic) -> String {
    hash([finding.code.name(), &name(source, finding), &line_hash(source, finding)].join("\0").as_bytes())
}
