//! What each edit saves by a saved profile, and which edits save enough to be made.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use sysm_base::{Code, Diagnostic, Severity, Source};
use sysm_cpp_extract::source_of;
use sysm_cpp_profile::{Cost, Mode, OtherText, SavedProfile};

use crate::files::paths::{Languages, Paths};
use crate::files::{input, is_cpp};
use crate::outcome::Reason;
use crate::settings::Settings;

#[derive(clap::Args)]
#[command(next_help_heading = "Measured cost")]
pub(crate) struct CostArgs {
    /// Order the edits by what they save, from the JSON of `sysm profile`
    #[arg(long, value_name = "FILE")]
    profile: Option<PathBuf>,

    /// Only the N edits that save most
    #[arg(long, value_name = "N", requires = "profile")]
    top: Option<NonZero<usize>>,

    /// Only the edits that save at least N allocations
    #[arg(long, value_name = "N", requires = "profile")]
    min_allocations: Option<NonZero<u64>>,
}

pub(crate) struct Costs {
    /// By canonical path, line and column.
    savings: BTreeMap<(PathBuf, u32, u32), Cost>,
    /// Whether the edits that aren't among those are left out.
    pub(crate) drops_others: bool,
}

impl CostArgs {
    pub(crate) fn open(&self, paths: &Paths, settings: &Settings, mode: Mode) -> Result<Option<Costs>, Reason> {
        let Some(file) = &self.profile else { return Ok(None) };
        let about = |reason: Reason| format!("{}: {reason}", file.display());
        let json = std::fs::read_to_string(file).map_err(|error| about(input::unreadable(error)))?;
        let profile = SavedProfile::parse(&json).map_err(about)?;
        let mut savings = Vec::new();
        let mut is_covered = false;
        for entry in paths.entries(Languages::All, settings)?.filter(|entry| is_cpp(&entry.path)) {
            // The run itself reports a file that can't be read.
            let (Ok(path), Ok(bytes)) = (entry.path.canonicalize(), input::read(&entry.path)) else { continue };
            let Some(own) = profile.savings(&path, &source_of(&bytes), mode) else { continue };
            let changed = |OtherText| {
                about(format!("it is a profile of another text of {}; make it again", entry.path.display()))
            };
            for ((line, column), cost) in own.map_err(changed)? {
                savings.push(((path.clone(), line, column), cost));
            }
            is_covered = true;
        }
        if !is_covered {
            return Err(about("it is a profile of none of the given files".into()));
        }
        savings.retain(|(_, cost)| cost.allocations >= self.min_allocations.map_or(1, NonZero::get));
        savings.sort_by_key(|&(_, cost)| Reverse(cost));
        savings.truncate(self.top.map_or(usize::MAX, NonZero::get));
        let drops_others = self.top.is_some() || self.min_allocations.is_some();
        Ok(Some(Costs { savings: savings.into_iter().collect(), drops_others }))
    }
}

fn is_edit(finding: &Diagnostic) -> bool {
    matches!(finding.code, Code::LastCopy | Code::NeedlessCopy)
}

impl Costs {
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
                finding.message += &format!("; saves {}", saving.allocations_in_words());
            }
            saving.is_some() || !self.drops_others || !is_edit(finding)
        });
    }

    /// A sort key for each finding, highest first. Errors and warnings come before all edits.
    pub(crate) fn ranks(&self, path: &Path, source: &Source, findings: &[Diagnostic]) -> Vec<u64> {
        let saving_of = self.savings_in(path, source);
        let rank = |finding: &Diagnostic| match finding.code.severity() {
            Severity::Error | Severity::Warning => u64::MAX,
            _ => saving_of(finding).unwrap_or_default().allocations,
        };
        findings.iter().map(rank).collect()
    }
}
