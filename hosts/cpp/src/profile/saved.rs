//! Using a profile that was saved.

use std::path::{Path, PathBuf};

use sysm_base::host::batch::Entry;
use sysm_base::{Cost, FileError, Metric, source_of};
use sysm_cpp_profile::{Mode, OtherText, SavedProfile};
use sysm_workspace::read::{read_source, read_text};
use sysm_workspace::select::Place;

use crate::names::is_cpp;

#[derive(Debug, thiserror::Error)]
enum Mismatch {
    #[error("it is a profile of another text of {}; make it again", .0.display())]
    OtherText(PathBuf),
    #[error("it is a profile of none of the given files")]
    OtherFiles,
}

pub(crate) fn read_profile(path: &Path) -> Result<SavedProfile, FileError> {
    SavedProfile::parse(&read_text(path)?).map_err(|error| FileError::new(path, error))
}

/// What each edit of `mode` in `entries` saves, by the profile at `path`, and what that ranks by.
pub fn savings(path: &Path, entries: &[Entry], mode: Mode) -> Result<(Vec<(Place, Cost)>, Metric), FileError> {
    let profile = read_profile(path)?;
    let mut savings: Option<Vec<_>> = None;
    for entry in entries.iter().filter(|entry| is_cpp(&entry.path)) {
        // The run itself reports a file that can't be read.
        let Ok(bytes) = read_source(&entry.path) else { continue };
        let Some(own) = profile.savings(&entry.canonical, &source_of(&bytes), mode) else { continue };
        let own = own.map_err(|OtherText| FileError::new(path, Mismatch::OtherText(entry.path.clone())))?;
        let placed = own.into_iter().map(|((line, column), cost)| ((entry.canonical.clone(), line, column), cost));
        savings.get_or_insert_default().extend(placed);
    }
    Ok((savings.ok_or_else(|| FileError::new(path, Mismatch::OtherFiles))?, profile.metric))
}
