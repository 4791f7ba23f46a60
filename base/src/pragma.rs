//! Directives in comments: `// sysm: keep` and `// sysm: allow`.

use crate::{Source, Span};

/// The lines of a file on which sites are pinned or errors are silenced.
#[derive(Clone, Debug, Default)]
pub struct Pragmas {
    kept: Vec<Span>,
    allowed: Vec<Span>,
}

impl Pragmas {
    /// Reads the pragmas among `comments`, which are in source order.
    pub fn new(source: &Source, comments: impl IntoIterator<Item = Span>) -> Self {
        let mut pragmas = Pragmas::default();
        for comment in comments {
            for part in source.slice(comment).split("//").flat_map(|part| part.split("/*")) {
                let Some(rest) = part.trim_start_matches('/').trim_start().strip_prefix("sysm:") else { continue };
                let lines = match rest.trim_start().split(|c: char| !c.is_alphanumeric()).next() {
                    Some("keep") => &mut pragmas.kept,
                    Some("allow") => &mut pragmas.allowed,
                    _ => continue,
                };
                lines.push(source.line_span(source.line(comment.start)));
            }
        }
        pragmas
    }

    /// Adds the lines that another language's comments mark in the same ways.
    pub fn extend(&mut self, kept: impl IntoIterator<Item = Span>, allowed: impl IntoIterator<Item = Span>) {
        self.kept.extend(kept);
        self.allowed.extend(allowed);
        for lines in [&mut self.kept, &mut self.allowed] {
            lines.sort_unstable();
            lines.dedup_by(|later, earlier| {
                let overlaps = later.start <= earlier.end;
                if overlaps {
                    earlier.end = earlier.end.max(later.end);
                }
                overlaps
            });
        }
    }

    /// Whether `offset` is on a line marked `// sysm: keep`.
    pub fn keeps(&self, offset: u32) -> bool {
        any_holds(&self.kept, offset)
    }

    /// Whether `offset` is on a line marked `// sysm: allow`.
    pub fn allows(&self, offset: u32) -> bool {
        any_holds(&self.allowed, offset)
    }
}

fn any_holds(lines: &[Span], offset: u32) -> bool {
    let after = lines.partition_point(|line| line.start <= offset);
    after > 0 && offset <= lines[after - 1].end
}
