//! The flags that pick edits by a saved profile.

use std::num::NonZero;
use std::path::PathBuf;

use sysm_base::host::batch::Entry;
use sysm_base::{FileError, Metric};
use sysm_cpp_profile::Mode;
use sysm_workspace::select::Costs;

use crate::hosts::flags::EditArgs;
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

#[derive(Debug, thiserror::Error)]
#[error("it counts instructions, so --min-allocations can't pick by it; use --top")]
struct NoAllocations;

impl CostArgs {
    pub(crate) fn open(
        &self,
        entries: &[Entry],
        edits: &EditArgs,
        settings: &Settings,
    ) -> Result<Option<Costs>, FileError> {
        let Some(file) = &self.profile else { return Ok(None) };
        let mode = Mode::of(edits.refs(settings), edits.signatures(settings));
        let (savings, metric) = sysm_cpp::profile::savings(file, entries, mode)?;
        if metric == Metric::Instructions && self.min_allocations.is_some() {
            return Err(FileError::new(file, NoAllocations));
        }
        Ok(Some(Costs::new(savings, metric, self.top, self.min_allocations)))
    }
}
