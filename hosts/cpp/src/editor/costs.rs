//! What a saved profile measured for each copy in a file, which may have been edited since.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffOp, capture_diff_slices_deadline};
use sysm_base::{Cost, Source};
use sysm_cpp_profile::{Mode, OtherText, SavedProfile, Savings};
use sysm_cpp_project::CopySite;

/// After this long, the lines that are left count as changed.
const LONGEST_DIFF: Duration = Duration::from_millis(50);

#[derive(Debug)]
pub(super) struct Costs {
    savings: Savings,
    copies: Savings,
    /// For each line that is as it was when it was profiled, its number then.
    lines: BTreeMap<u32, u32>,
}

impl Costs {
    /// The costs for the text `now`, given that `then` was profiled. `None` if the profile lacks the file at `path`.
    pub fn of(
        profile: &SavedProfile,
        mode: Mode,
        path: &Path,
        then: &str,
        now: &str,
    ) -> Option<Result<Self, OtherText>> {
        let source = Source::new(then);
        let (savings, copies) = (profile.savings(path, &source, mode)?, profile.costs(path, &source)?);
        Some(savings.and_then(|savings| Ok(Costs { savings, copies: copies?, lines: unchanged_lines(then, now) })))
    }

    /// What the edit of `copy` saves, or else what it costs. `None` if that wasn't measured.
    pub fn at(&self, source: &Source, copy: &CopySite) -> Option<Cost> {
        let at = source.position(copy.span.start);
        let line = *self.lines.get(&at.line)?;
        let measured = if copy.is_edited() { &self.savings } else { &self.copies };
        // A profile may charge a copy to another column of its statement.
        let is_free = copy.is_edited() || measured.range((line, 0)..(line + 1, 0)).next().is_none();
        measured.get(&(line, at.column)).copied().or(is_free.then(Cost::default))
    }
}

fn unchanged_lines(then: &str, now: &str) -> BTreeMap<u32, u32> {
    let [then, now] = [then, now].map(|text| Vec::from_iter(text.trim_start_matches('\u{feff}').lines()));
    let mut lines = BTreeMap::new();
    for op in capture_diff_slices_deadline(Algorithm::Myers, &then, &now, Some(Instant::now() + LONGEST_DIFF)) {
        if let DiffOp::Equal { old_index, new_index, len } = op {
            lines.extend((1..=len).map(|line| ((new_index + line) as u32, (old_index + line) as u32)));
        }
    }
    lines
}
