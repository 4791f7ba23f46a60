//! What each edit saves by a saved profile, and which edits save enough to be made.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use sysm_base::{Code, Cost, Diagnostic, Metric, Severity, Source};

/// The canonical path, the line and the column of a finding.
pub type Place = (PathBuf, u32, u32);

pub struct Costs {
    savings: BTreeMap<Place, Cost>,
    metric: Metric,
    /// Whether the edits that aren't among those are left out.
    pub(super) drops_others: bool,
}

fn is_edit(finding: &Diagnostic) -> bool {
    matches!(finding.code, Code::LastCopy | Code::NeedlessCopy)
}

impl Costs {
    /// Keeps the `top` edits that save at least `min_allocations`. Of those that save as much, the first count.
    pub fn new(
        mut savings: Vec<(Place, Cost)>,
        metric: Metric,
        top: Option<NonZero<usize>>,
        min_allocations: Option<NonZero<u64>>,
    ) -> Self {
        savings.retain(|(_, cost)| cost.count() > 0 && cost.allocations >= min_allocations.map_or(0, NonZero::get));
        savings.sort_by_key(|&(_, cost)| Reverse(metric.of(cost)));
        savings.truncate(top.map_or(usize::MAX, NonZero::get));
        Costs {
            savings: savings.into_iter().collect(),
            metric,
            drops_others: top.is_some() || min_allocations.is_some(),
        }
    }

    /// Looks up what a finding of this file saves.
    fn savings_in(&self, path: &Path, source: &Source) -> impl Fn(&Diagnostic) -> Option<Cost> {
        let path = path.canonicalize().ok();
        move |finding| {
            if !is_edit(finding) {
                return None;
            }
            let at = source.position(finding.span.start);
            self.savings.get(&(path.clone()?, at.line, at.column)).copied()
        }
    }

    /// Drops the edits that save too little, and adds its saving to the message of each other one.
    pub(super) fn apply(&self, path: &Path, source: &Source, findings: &mut Vec<Diagnostic>) {
        let saving_of = self.savings_in(path, source);
        findings.retain_mut(|finding| {
            let saving = saving_of(finding);
            if let Some(saving) = saving {
                finding.message += &format!("; saves {}", saving.in_words());
                if self.metric == Metric::Bytes {
                    finding.message += &format!(", {} bytes", saving.bytes);
                }
            }
            saving.is_some() || !self.drops_others || !is_edit(finding)
        });
    }

    /// A sort key for each finding, highest first. Errors and warnings come before all edits.
    pub fn ranks(&self, path: &Path, source: &Source, findings: &[Diagnostic]) -> Vec<u64> {
        let saving_of = self.savings_in(path, source);
        let rank = |finding: &Diagnostic| match finding.code.severity() {
            Severity::Error | Severity::Warning => u64::MAX,
            _ => self.metric.of(saving_of(finding).unwrap_or_default()),
        };
        findings.iter().map(rank).collect()
    }
}
