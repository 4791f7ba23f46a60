//! What one build ran, by the lines and functions of the sources as they were before any edit.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use similar::{Algorithm, capture_diff_slices};
use sysm_base::{Source, Span};
use sysm_cpp_profile::{Line, LineCosts, Recording};
use sysm_workspace::trial::Texts;

use super::candidates::Candidates;

pub(super) struct Counts {
    pub instructions: u64,
    pub allocations: u64,
    pub lines: LineCosts,
}

/// The functions of the sources, each known by its first line. A lambda is part of the function around it.
pub(super) struct Functions {
    /// Their last lines.
    ends: BTreeMap<Line, u32>,
}

pub(super) fn lines_of(source: &Source, span: Span) -> RangeInclusive<u32> {
    source.line(span.start)..=source.line(span.end.saturating_sub(1).max(span.start))
}

impl Functions {
    pub fn of(candidates: &Candidates<'_>) -> Self {
        let mut functions = Functions { ends: BTreeMap::new() };
        for (index, (_, file)) in candidates.files.iter().enumerate() {
            let edited = Vec::from_iter(file.found.copies().filter(|site| site.is_edited()));
            for body in &file.found.inventory().bodies {
                // What a copy or a destruction runs belongs to the line that asks for it.
                let is_special = body.is_copy_operation || body.name.starts_with('~');
                if !is_special || edited.iter().any(|site| body.span.covers(site.span)) {
                    let (first, last) = lines_of(file.found.source(), body.span).into_inner();
                    let end =
                        functions.ends.entry(functions.around((index, first)).unwrap_or((index, first))).or_default();
                    *end = last.max(*end);
                }
            }
        }
        functions
    }

    pub fn around(&self, line: Line) -> Option<Line> {
        let (&first, &last) = self.ends.range(..=line).next_back()?;
        (first.0 == line.0 && line.1 <= last).then_some(first)
    }

    /// `values` summed for each function.
    pub fn sum(&self, values: &BTreeMap<Line, f64>) -> BTreeMap<Line, f64> {
        let mut sums = BTreeMap::new();
        for (function, value) in values.iter().filter_map(|(&line, value)| Some((self.around(line)?, value))) {
            *sums.entry(function).or_default() += value;
        }
        sums
    }
}

impl Counts {
    /// `texts` are the files that the build had with edits.
    pub fn of(recording: &Recording, candidates: &Candidates<'_>, functions: &Functions, texts: &Texts) -> Self {
        let files = &candidates.files;
        let paths = Vec::from_iter(files.iter().map(|(entry, _)| &*entry.canonical));
        let origins =
            Vec::from_iter(files.iter().map(|(entry, file)| Some(origins(&file.bytes, texts.get(&entry.canonical)?))));
        let lines = LineCosts::of(recording, &paths, |(file, line)| {
            let line = origins[file].as_ref().map_or(Some(line), |origins| origins.get(line as usize).copied())?;
            functions.around((file, line)).map(|_| (file, line))
        });
        Counts { instructions: recording.instructions, allocations: recording.allocations, lines }
    }

    /// How many fewer instructions each line ran in `later`.
    pub fn falls(&self, later: &Counts) -> BTreeMap<Line, f64> {
        let all = BTreeSet::from_iter(self.lines.instructions.keys().chain(later.lines.instructions.keys()));
        all.into_iter().map(|&line| (line, self.on(line) - later.on(line))).collect()
    }

    pub fn on(&self, line: Line) -> f64 {
        self.lines.instructions.get(&line).copied().unwrap_or_default()
    }
}

/// For each line of `new`, by its number: the line of `old` that it came from.
fn origins(old: &[u8], new: &[u8]) -> Vec<u32> {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.split(|&byte| byte == b'\n')));
    let mut origins = vec![0];
    for change in capture_diff_slices(Algorithm::Myers, &old, &new) {
        // Counted from the end, since an `#include` may be added just before a line that changes.
        let (old, new) = (change.old_range(), change.new_range());
        origins.extend((0..new.len()).rev().map(|left| old.end.saturating_sub(left).max(old.start + 1) as u32));
    }
    origins
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_line_is_traced_through_added_changed_and_removed_ones() {
        let origins = super::origins(b"a\nb\nc\nd\ne\nf", b"a\nnew\nB\nC\nd\nf");
        assert_eq!(origins[1..], [1, 2, 2, 3, 4, 6]);
    }
}
