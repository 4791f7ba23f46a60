//! Edits to several files, made all or not at all.
//!
//! The old and the new texts first go into a journal, in the deepest folder that has all the files. It is removed once
//! each file is wholly one or the other, so a run that finds one knows that another was stopped.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::console::{self, counted};
use crate::files::replace;
use crate::outcome::{Reason, describe_io};

const NAME: &str = ".sysm-journal";

#[derive(Serialize, Deserialize)]
struct Change {
    old: Vec<u8>,
    new: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
struct Record {
    version: u32,
    /// By their paths from the journal's folder.
    changes: BTreeMap<PathBuf, Change>,
}

/// The changes of a run, by canonical path.
#[derive(Default)]
pub(crate) struct Journal(Mutex<BTreeMap<PathBuf, Change>>);

impl Journal {
    pub(crate) fn add(&self, path: &Path, old: &[u8], new: Vec<u8>) -> Result<(), Reason> {
        if old != new {
            let (target, _) =
                replace::writable(path).map_err(|error| format!("not rewritten: {}", describe_io(&error)))?;
            self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(target, Change { old: old.into(), new });
        }
        Ok(())
    }

    /// Makes the changes. `is_complete` says that every file was analysed.
    pub(crate) fn commit(self, is_complete: bool) -> Result<(), Reason> {
        let changes = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let Some(first) = changes.keys().next().cloned() else { return Ok(()) };
        if !is_complete {
            return Err(
                "no C++ was rewritten, since the edits of --signatures are made all together or not at all".into()
            );
        }
        let folder = first.ancestors().skip(1).find(|folder| changes.keys().all(|path| path.starts_with(folder)));
        let folder = folder.ok_or("no C++ was rewritten, since the files have no folder in common")?;
        let relative = |(path, change): (PathBuf, Change)| (path.strip_prefix(folder).unwrap_or(&path).into(), change);
        let record = Record { version: 1, changes: changes.into_iter().map(relative).collect() };
        let _lock = write(folder, &record).map_err(|error| {
            format!(
                "no C++ was rewritten, since {} can't be written: {}",
                folder.join(NAME).display(),
                describe_io(&error)
            )
        })?;
        apply_or_roll_back(folder, &record)?.map_err(|reason| format!("no C++ was rewritten: {reason}"))
    }
}

/// The journal is written atomically, and is locked for as long as the result lives.
fn write(folder: &Path, record: &Record) -> io::Result<File> {
    let mut temporary = tempfile::Builder::new().prefix(".sysm-").suffix(".tmp").tempfile_in(folder)?;
    temporary.write_all(&serde_json::to_vec(record)?)?;
    temporary.as_file().sync_all()?;
    temporary.as_file().lock()?;
    Ok(temporary.persist_noclobber(folder.join(NAME))?)
}

/// Makes all the changes or undoes them all, and removes the journal. The inner error says why they were undone.
fn apply_or_roll_back(folder: &Path, record: &Record) -> Result<Result<(), Reason>, Reason> {
    let rewrite = |path: &Path, from: &[u8], to: &[u8]| {
        let path = folder.join(path);
        let is_done = fs::read(&path).is_ok_and(|text| text == to);
        let outcome = if is_done { Ok(()) } else { replace::atomically(&path, from, to) };
        outcome.map_err(|reason| format!("{}: {reason}", path.display()))
    };
    let outcome = record.changes.iter().try_for_each(|(path, change)| rewrite(path, &change.old, &change.new));
    if outcome.is_err() {
        for (path, change) in &record.changes {
            // A file that somebody else has changed meanwhile is left alone.
            if fs::read(folder.join(path)).is_ok_and(|text| text == change.new) {
                rewrite(path, &change.new, &change.old)
                    .map_err(|reason| format!("{reason}; the next run will try again"))?;
            }
        }
    }
    let journal = folder.join(NAME);
    fs::remove_file(&journal).map_err(|error| format!("{}: {}", journal.display(), describe_io(&error)))?;
    Ok(outcome)
}

/// Finishes or undoes what a stopped run began in any folder above one of `files`.
pub(crate) fn recover<'p>(files: impl Iterator<Item = &'p Path>) -> Result<(), Reason> {
    let folders = BTreeSet::from_iter(files.filter_map(|file| Some(Path::new(".").join(file.parent()?))));
    let folders = Vec::from_iter(folders.iter().filter_map(|folder| folder.canonicalize().ok()));
    for folder in BTreeSet::from_iter(folders.iter().flat_map(|folder| folder.ancestors())) {
        let (path, mut bytes) = (folder.join(NAME), Vec::new());
        let Ok(mut file) = File::open(&path) else { continue };
        let journal_error =
            |reason: String| format!("{}: {reason}; if no run of sysm was stopped here, remove it", path.display());
        // A run that is still at work holds the lock, and removes the journal itself.
        file.lock().and_then(|()| file.read_to_end(&mut bytes)).map_err(|error| journal_error(describe_io(&error)))?;
        if !path.exists() {
            continue;
        }
        let record: Record =
            serde_json::from_slice(&bytes).map_err(|_| journal_error("it can't be read as a journal".into()))?;
        let is_source_within = |file: &PathBuf| {
            let target = folder.join(file).canonicalize();
            target.map_or(file.is_relative(), |target| target.starts_with(folder) && crate::files::is_cpp(&target))
        };
        if record.version != 1 || !record.changes.keys().all(is_source_within) {
            return Err(journal_error("it isn't a journal that this sysm can follow".into()));
        }
        let files = counted(record.changes.len(), "file");
        console::note(&match apply_or_roll_back(folder, &record)? {
            Ok(()) => format!("Finished the edits to {files} that a stopped run had begun."),
            Err(reason) => format!("Undid the edits to {files} that a stopped run had begun, since {reason}."),
        });
    }
    Ok(())
}
