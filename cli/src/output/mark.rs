//! What tells a finding from others, wherever its line has moved to.

use sysm_calculus::{Diagnostic, Source, Span};
use xxhash_rust::xxh3::xxh3_64;

/// So many bytes on each side of a finding count, however long its line is.
const REACH: u32 = 400;

/// Baselines hold these hashes, so how they are made must not change.
fn hash(text: &[u8]) -> String {
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    format!("{:016x}", xxh3_64(&Vec::from_iter(text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()))))
}

fn bytes(source: &Source, start: u32, end: u32) -> &[u8] {
    &source.text().as_bytes()[start as usize..end.max(start) as usize]
}

/// The text that the finding is about, without blanks.
pub(crate) fn name(source: &Source, finding: &Diagnostic) -> String {
    source.slice(finding.span).chars().filter(|character| !character.is_whitespace()).take(REACH as usize).collect()
}

/// A hash of its line and of those that it points to, such as the move's.
pub(crate) fn line(source: &Source, finding: &Diagnostic) -> String {
    let places = [finding.span].into_iter().chain(finding.related.iter().map(|label| label.span));
    hash(&Vec::from_iter(places.map(|span| code_around(source, span.start))).concat())
}

/// The line that has the offset `at`, without a closing comment.
fn code_around(source: &Source, at: u32) -> &[u8] {
    let line = source.line_span(source.line(at));
    let start = line.start.max(at.saturating_sub(REACH)).min(at);
    let rest = bytes(source, at, line.end.min(at.saturating_add(REACH)));
    let code = rest.windows(2).position(|pair| pair == b"//").unwrap_or(rest.len());
    let text = bytes(source, start, at + code as u32);
    text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text)
}

/// Hashes of the nearest lines that have a letter, two above it and one below.
pub(crate) fn neighbours(source: &Source, finding: &Diagnostic) -> [String; 3] {
    const FARTHEST: usize = 20;
    let own = source.line(finding.span.start);
    let text = |Span { start, end }| bytes(source, start, end.min(start.saturating_add(REACH)));
    let worded = |line: u32| Some(text(source.line_span(line))).filter(|text| text.iter().any(u8::is_ascii_alphabetic));
    let mut above = (1..own).rev().take(FARTHEST).filter_map(worded);
    let below = (own + 1..=source.line_count()).take(FARTHEST).find_map(worded);
    [above.next(), above.next(), below].map(|text| hash(text.unwrap_or_default())[..8].into())
}

/// One hash of its kind, its name and its line.
pub(crate) fn fingerprint(source: &Source, finding: &Diagnostic) -> String {
    hash([finding.code.name(), &name(source, finding), &line(source, finding)].join("\0").as_bytes())
}
