//! What a command says of a run besides its findings.

use sysm_base::counted;
use sysm_base::host::batch::Entry;
use sysm_cpp_project::{Project, Surveyed};

/// No more units than this are named as unread.
const MOST_NAMED: usize = 10;

pub(crate) fn of_survey(Surveyed { skipped, unread, cache_error, .. }: &Surveyed) -> Vec<String> {
    let mut notes = Vec::new();
    for (path, reason) in unread.iter().take(MOST_NAMED) {
        notes.push(format!("The functions of {} are unknown, since {reason}", path.display()));
    }
    if unread.len() > MOST_NAMED {
        notes.push(format!("So are those of {}.", counted(unread.len() - MOST_NAMED, "more file")));
    }
    if let Some(first) = skipped.first().and_then(|path| path.file_name()) {
        let (files, first) = (counted(skipped.len(), "C++ file"), first.display());
        notes.push(format!("Skipped {files} that the build doesn't compile, such as {first}; name one to try it."));
    }
    if let Some(trouble) = cache_error {
        notes.push(format!("The cache can't be written, so the next run is no faster: {trouble}"));
    }
    notes
}

pub(crate) fn on_newer_standard(project: &Project, entries: &[Entry]) -> Option<String> {
    let is_newer = |entry: &&Entry| project.has_newer_standard(&entry.canonical);
    let newer = Vec::from_iter(entries.iter().filter(is_newer));
    let (files, first) = (counted(newer.len(), "file"), newer.first()?.path.display());
    Some(format!(
        "No edits are made in {files}, such as {first}: sysm doesn't know the library of a standard later than C++23."
    ))
}
