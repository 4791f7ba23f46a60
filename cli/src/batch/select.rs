//! The options that say which findings a run is about.

use std::path::{Path, PathBuf};

use sysm_base::host::Hosts;
use sysm_base::{AnyError, Code};
use sysm_workspace::select::{Baseline, Recorder, Selection, Since};

use crate::batch::tally::Tally;
use crate::error::Error;
use crate::outcome::Outcome;
use crate::paths::Paths;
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

impl SelectArgs {
    /// `anchor` is a path in the repository.
    pub(crate) fn open(
        &self,
        settings: &Settings,
        anchor: &Path,
        hosts: &'static Hosts,
    ) -> Result<Selection, AnyError> {
        let baseline = if self.no_baseline || self.write_baseline.is_some() {
            None
        } else {
            self.baseline.clone().or(settings.path(&settings.baseline))
        };
        Ok(Selection {
            since: self.since.as_ref().map(|revision| Since::new(revision, anchor)).transpose()?,
            baseline: baseline.map(|path| Baseline::read(&path)).transpose()?,
            recorder: self.write_baseline.as_ref().map(|path| Recorder::new(path, hosts)).transpose()?,
            costs: None,
        })
    }
}

/// Ends a run that was for a baseline. `is_sought` says what it looked for.
pub(crate) fn write_baseline(
    recorder: Recorder,
    tally: &Tally,
    paths: &Paths,
    is_sought: impl Fn(Code) -> bool,
) -> Result<Outcome, AnyError> {
    if tally.outcome == Outcome::Failed {
        return Err(Error::PartialBaseline.into());
    }
    tally.summarise(&recorder.write(paths.all(), is_sought)?);
    Ok(tally.outcome)
}
