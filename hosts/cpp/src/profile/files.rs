//! What each mode of `infer` finds in the files of a profile.

use sysm_base::host::batch::Entry;
use sysm_base::progress::Progress;
use sysm_base::{AnyError, FileError};
use sysm_cpp_profile::{Mode, ProfiledFile};
use sysm_cpp_project::{Error, Task};
use sysm_workspace::read::read_source;

use crate::analyser::CppAnalyser;
use crate::names::is_cpp;

pub struct ProfiledFiles {
    pub files: Vec<ProfiledFile>,
    /// Among these are the files that can't be analysed.
    pub failures: Vec<FileError>,
    pub notes: Vec<String>,
}

pub fn analyse(
    analyser: &CppAnalyser,
    mut entries: Vec<Entry>,
    progress: &dyn Progress,
) -> Result<ProfiledFiles, Error> {
    let mut prepared = analyser.prepare(&mut entries);
    let mut in_mode = |mode: Mode| {
        let options = prepared.options();
        options.task = if mode == Mode::Signatures { Task::Profile } else { Task::Infer };
        (options.refs, options.signatures) = (mode != Mode::Moves, mode == Mode::Signatures);
        prepared.read(progress)
    };
    let (moves, refs, mut signatures) = (in_mode(Mode::Moves)?, in_mode(Mode::Refs)?, in_mode(Mode::Signatures)?);
    let notes = signatures.notes(Task::Profile, &entries);
    let (mut files, mut failures) = (Vec::new(), signatures.drop_unbuilt(&mut entries));
    let open = |entry: &Entry| -> Result<_, AnyError> {
        let bytes = read_source(&entry.path)?;
        Ok(ProfiledFile {
            path: entry.canonical.clone(),
            name: entry.path.display().to_string(),
            moves: moves.file(entry, &bytes)?,
            refs: refs.file(entry, &bytes)?,
            signatures: signatures.file(entry, &bytes)?,
        })
    };
    for mut entry in entries.into_iter().filter(|entry| is_cpp(&entry.path) || entry.problem.is_some()) {
        match entry.problem.take().map_or_else(|| open(&entry), Err) {
            Ok(file) => files.push(file),
            Err(error) => failures.push(FileError { path: entry.path, error }),
        }
    }
    Ok(ProfiledFiles { files, failures, notes })
}
