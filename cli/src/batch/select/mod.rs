//! Which findings a run is about: those on changed lines, those that a baseline doesn't have, and those that cost.

mod baseline;
mod costs;
mod since;

use std::path::{Path, PathBuf};

use baseline::{Baseline, Recorder};
pub(crate) use costs::CostArgs;
use costs::Costs;
use since::Since;
use sysm_base::{Code, Diagnostic, Source};

use crate::batch::tally::Tally;
use crate::console;
use crate::files::paths::Paths;
use crate::outcome::{Outcome, Reason};
use crate::settings::Settings;

#[derive(clap::Args)]
pub(crate) struct SelectArgs {
    /// Only findings on lines that changed since this git revision, uncommitted changes included
    #[arg(long, value_name = "REV")]
    since: Option<String>,

    /// Leave out the findings that this file records
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// Ignore the baseline that sysm.toml names
    #[arg(long, conflicts_with = "baseline")]
    no_baseline: bool,

    /// Record today's findings in this file, instead of reporting them
    #[arg(long, value_name = "FILE", conflicts_with = "since")]
    write_baseline: Option<PathBuf>,
}

pub(crate) struct Selection {
    since: Option<Since>,
    baseline: Option<Baseline>,
    recorder: Option<Recorder>,
    pub(crate) costs: Option<Costs>,
}

impl SelectArgs {
    /// `anchor` is a path in the repository.
    pub(crate) fn open(&self, settings: &Settings, anchor: &Path) -> Result<Selection, Reason> {
        let baseline = if self.no_baseline || self.write_baseline.is_some() {
            None
        } else {
            self.baseline.clone().or(settings.path(&settings.baseline))
        };
        Ok(Selection {
            since: self.since.as_ref().map(|revision| Since::new(revision, anchor)).transpose()?,
            baseline: baseline.map(|path| Baseline::read(&path)).transpose()?,
            recorder: self.write_baseline.as_ref().map(|path| Recorder::new(path)).transpose()?,
            costs: None,
        })
    }
}

impl Selection {
    pub(crate) fn filters_findings(&self) -> bool {
        self.since.is_some() || self.baseline.is_some() || self.costs.as_ref().is_some_and(|costs| costs.drops_others)
    }

    pub(crate) fn records(&self) -> bool {
        self.recorder.is_some()
    }

    /// Keeps only the selected findings, and any that say that the file can't be analysed.
    pub(crate) fn apply(&self, path: &Path, source: &Source, findings: &mut Vec<Diagnostic>) -> Result<(), Reason> {
        if self.recorder.is_none() && (findings.is_empty() || !(self.filters_findings() || self.costs.is_some())) {
            return Ok(());
        }
        let fatal = Vec::from_iter(findings.extract_if(.., |finding| finding.code.prevents_analysis()));
        if let Some(recorder) = &self.recorder {
            recorder.record(path, source, &std::mem::take(findings));
        }
        if let Some(baseline) = &self.baseline {
            baseline.remove_known(path, source, findings);
        }
        if let Some(since) = &self.since
            && !findings.is_empty()
        {
            since.remove_old(path, source, findings)?;
        }
        if let Some(costs) = &self.costs {
            costs.apply(path, source, findings);
        }
        findings.extend(fatal);
        findings.sort_by_key(|finding| finding.span);
        Ok(())
    }

    /// Writes the baseline, if the run was for that, and gives its outcome. `is_sought` says what the run looked for.
    pub(crate) fn finish(self, tally: &Tally, paths: &Paths, is_sought: impl Fn(Code) -> bool) -> Option<Outcome> {
        let recorder = self.recorder?;
        if tally.outcome == Outcome::Failed {
            return Some(console::fail("the baseline wasn't written, since some file couldn't be analysed"));
        }
        Some(match recorder.write(paths, is_sought) {
            Ok(headline) => {
                tally.summarise(&headline);
                tally.outcome
            }
            Err(reason) => console::fail(reason),
        })
    }
}
