//! Edits to several files, made all or not at all.
//!
//! The old and the new texts first go into a journal, in the deepest folder that has all the files. It is removed once
//! each file is wholly one or the other, so a run that finds one knows that another was killed. A journal may also have
//! come with a checkout, or its edits may have been reverted since, so only `sysm recover` acts on one.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use sysm_base::host::Hosts;
use sysm_base::{FileError, counted};

use crate::choose::common_folder;
use crate::git;
use crate::interrupt::Uninterrupted;
use crate::read::{ReadError, describe_io, is_stdin};
use crate::replace::{self, WriteError};

pub const NAME: &str = ".sysm-journal";

/// Each `language` is that of the files.
#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    #[error("no {language} was rewritten, since the edits of --signatures are made all together or not at all")]
    Incomplete { language: &'static str },
    #[error("no {language} was rewritten, since the files have no folder in common")]
    Scattered { language: &'static str },
    #[error("no {language} was rewritten, since {} can't be written: {}", path.display(), describe_io(error))]
    Unwritable { language: &'static str, path: PathBuf, error: io::Error },
    #[error("no {language} was rewritten: {error}")]
    Undone { language: &'static str, error: FileError },
    #[error("{0}; mend that, then run `sysm recover`")]
    NotUndone(FileError),
    #[error("{}: {}", .0.display(), describe_io(.1))]
    NotRemoved(PathBuf, io::Error),
    #[error("nothing was written: {0}")]
    Pending(Interrupted),
    #[error("{}: {}; if no run of sysm was stopped here, remove it", .0.display(), .1)]
    Untrusted(PathBuf, Distrust),
    #[error(transparent)]
    File(#[from] FileError),
}

/// Why a journal isn't followed.
#[derive(Debug, thiserror::Error)]
pub enum Distrust {
    #[error(transparent)]
    Unreadable(#[from] ReadError),
    #[error("it is not a regular file")]
    Irregular,
    #[error("it belongs to another user")]
    OtherUser,
    #[error("git tracks it, so it may have come with the checkout")]
    Tracked,
    #[error("it can't be read as a journal")]
    Malformed,
    #[error("it isn't a journal that this sysm can follow")]
    Foreign,
}

/// The journal of a run that was killed.
#[derive(Debug, thiserror::Error)]
#[error(
    "{} records an interrupted edit; `sysm recover {}` {}",
    folder.join(NAME).display(),
    folder.display(),
    if is_trial(folder) { "takes it back" } else { "finishes it, and with --undo takes it back" }
)]
pub struct Interrupted {
    folder: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Rewrite {
    pub old: Vec<u8>,
    pub new: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    version: u32,
    /// The edits were only being tried, so they are never finished.
    #[serde(default)]
    is_trial: bool,
    /// By their paths from the journal's folder.
    pub changes: BTreeMap<PathBuf, Rewrite>,
}

/// The changes of a run, by canonical path.
#[derive(Default)]
pub struct Journal(Mutex<BTreeMap<PathBuf, Rewrite>>);

impl Journal {
    pub fn add(&self, path: &Path, old: &[u8], new: Vec<u8>) -> Result<(), WriteError> {
        if old != new {
            let (target, _) = replace::writable(path).map_err(WriteError::NotRewritten)?;
            self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(target, Rewrite { old: old.into(), new });
        }
        Ok(())
    }

    /// Makes the changes. `is_complete` says that every file was analysed.
    pub fn commit(self, language: &'static str, is_complete: bool) -> Result<(), JournalError> {
        let changes = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        if changes.is_empty() {
            return Ok(());
        }
        if !is_complete {
            return Err(JournalError::Incomplete { language });
        }
        let folder = common_folder(changes.keys().map(PathBuf::as_path)).map(PathBuf::from);
        let folder = &folder.ok_or(JournalError::Scattered { language })?;
        let record = Record::new(folder, changes, false);
        let whole = Uninterrupted::begin();
        let _lock = write(folder, &record, false).map_err(|error| JournalError::Unwritable {
            language,
            path: folder.join(NAME),
            error,
        })?;
        let outcome = record.finish(folder, &whole);
        if outcome.is_err() {
            record.undo(folder, &whole).map_err(JournalError::NotUndone)?;
        }
        remove(folder)?;
        outcome.map_err(|error| JournalError::Undone { language, error })
    }
}

impl Record {
    /// `changes` are by canonical path.
    pub fn new(folder: &Path, changes: BTreeMap<PathBuf, Rewrite>, is_trial: bool) -> Self {
        let relative = |(path, change): (PathBuf, Rewrite)| (path.strip_prefix(folder).unwrap_or(&path).into(), change);
        Record { version: 1, is_trial, changes: changes.into_iter().map(relative).collect() }
    }

    /// Stops at the first file that has neither text, or that can't be written.
    pub fn finish(&self, folder: &Path, whole: &Uninterrupted) -> Result<(), FileError> {
        self.changes.iter().try_for_each(|(path, Rewrite { old, new })| {
            let path = folder.join(path);
            if has_text(&path, new) { Ok(()) } else { rewrite(&path, old, new, whole) }
        })
    }

    /// A file that somebody else has changed meanwhile is left alone.
    pub fn undo(&self, folder: &Path, whole: &Uninterrupted) -> Result<(), FileError> {
        self.changes.iter().try_for_each(|(path, Rewrite { old, new })| {
            let path = folder.join(path);
            if has_text(&path, new) { rewrite(&path, new, old, whole) } else { Ok(()) }
        })
    }
}

pub(crate) fn has_text(path: &Path, text: &[u8]) -> bool {
    path.is_file() && fs::read(path).is_ok_and(|own| own == text)
}

pub(crate) fn rewrite(path: &Path, from: &[u8], to: &[u8], whole: &Uninterrupted) -> Result<(), FileError> {
    replace::atomically(path, from, to, whole).map_err(|error| FileError::new(path, error))
}

pub(crate) fn remove(folder: &Path) -> Result<(), JournalError> {
    let journal = folder.join(NAME);
    fs::remove_file(&journal).map_err(|error| JournalError::NotRemoved(journal, error))
}

/// The journal is written atomically, and is locked for as long as the result lives.
pub(crate) fn write(folder: &Path, record: &Record, replaces: bool) -> io::Result<File> {
    let mut temporary = replace::temporary_in(folder)?;
    temporary.write_all(&serde_json::to_vec(record)?)?;
    temporary.as_file().sync_all()?;
    temporary.as_file().lock()?;
    let path = folder.join(NAME);
    Ok(if replaces { temporary.persist(path) } else { temporary.persist_noclobber(path) }?)
}

fn is_trial(folder: &Path) -> bool {
    let path = folder.join(NAME);
    let bytes = path.is_file().then(|| fs::read(path).ok()).flatten();
    bytes.is_some_and(|bytes| serde_json::from_slice(&bytes).is_ok_and(|record: Record| record.is_trial))
}

fn is_own(file: &fs::Metadata) -> bool {
    file.uid() == rustix::process::geteuid().as_raw()
}

/// Whether the canonical `folder` has the journal of a run that is no longer at work.
fn is_interrupted(folder: &Path) -> bool {
    const STICKY: u32 = 0o1000;
    let path = folder.join(NAME);
    let Ok(journal) = path.symlink_metadata() else { return false };
    // Anybody can put a file in a folder such as /tmp, and nobody else can remove it.
    if !is_own(&journal) && folder.metadata().is_ok_and(|folder| folder.mode() & STICKY != 0) {
        return false;
    }
    // A run that is still at work holds the lock, and removes the journal itself.
    if let Some(file) = journal.is_file().then(|| File::open(&path).ok()).flatten()
        && file.try_lock_shared().is_err()
    {
        // A trial lasts as long as its builds, and those may run sysm.
        if is_trial(folder) {
            return false;
        }
        let _waited = file.lock_shared();
    }
    path.symlink_metadata().is_ok()
}

/// The interrupted edits whose folders are, or are above, one of these `paths`.
pub fn interrupted_above<'p>(paths: impl Iterator<Item = &'p Path>) -> Vec<Interrupted> {
    let start = |path: &'p Path| match path.symlink_metadata() {
        Ok(file) if file.is_file() => Path::new(".").join(path).with_file_name(""),
        _ => path.into(),
    };
    let starts = BTreeSet::from_iter(paths.filter(|path| !is_stdin(path)).map(start));
    let starts = Vec::from_iter(starts.iter().filter_map(|path| path.canonicalize().ok()));
    let folders = BTreeSet::from_iter(starts.iter().flat_map(|path| path.ancestors()));
    folders
        .into_iter()
        .filter(|folder| is_interrupted(folder))
        .map(|folder| Interrupted { folder: folder.into() })
        .collect()
}

/// The interrupted edits above and below `paths`, even in a folder that is hidden or ignored.
pub fn interrupted_around(paths: &[PathBuf]) -> Vec<Interrupted> {
    let walk = |path| {
        let mut walker = ignore::WalkBuilder::new(path);
        walker.standard_filters(false).filter_entry(|entry| entry.file_name() != ".git").build().flatten()
    };
    let below = paths.iter().flat_map(walk).filter(|entry| entry.file_name() == NAME);
    let below = Vec::from_iter(below.map(|entry| Path::new(".").join(entry.path()).with_file_name("")));
    interrupted_above(paths.iter().chain(&below).map(PathBuf::as_path))
}

/// Fails if there is an interrupted edit above one of `files`, which more edits would make impossible to finish.
pub fn refuse_if_interrupted<'p>(files: impl Iterator<Item = &'p Path>) -> Result<(), JournalError> {
    interrupted_above(files).into_iter().next().map_or(Ok(()), |edit| Err(JournalError::Pending(edit)))
}

/// The journal in `folder`, which is locked for as long as the file lives.
fn read(folder: &Path, hosts: &Hosts) -> Result<(Record, File), Distrust> {
    let (path, mut bytes) = (folder.join(NAME), Vec::new());
    let metadata = path.symlink_metadata().map_err(ReadError::Io)?;
    if !metadata.is_file() {
        return Err(Distrust::Irregular);
    }
    if !is_own(&metadata) {
        return Err(Distrust::OtherUser);
    }
    if git::tracks(folder, NAME) {
        return Err(Distrust::Tracked);
    }
    let mut file = File::open(&path).map_err(ReadError::Io)?;
    file.lock().and_then(|()| file.read_to_end(&mut bytes)).and_then(|_| path.metadata()).map_err(ReadError::Io)?;
    let record: Record = serde_json::from_slice(&bytes).map_err(|_| Distrust::Malformed)?;
    let is_source_within = |file: &PathBuf| {
        let target = folder.join(file).canonicalize().unwrap_or_else(|_| folder.join(file));
        file.components().all(|part| matches!(part, Component::Normal(_)))
            && target.starts_with(folder)
            && hosts.is_in_project(&target)
    };
    if record.version != 1 || !record.changes.keys().all(is_source_within) {
        return Err(Distrust::Foreign);
    }
    Ok((record, file))
}

/// Finishes or undoes an interrupted edit, and says which it did. After an error, the journal is still there.
pub fn recover(Interrupted { folder }: &Interrupted, undoes: bool, hosts: &Hosts) -> Result<String, JournalError> {
    let (record, _lock) = read(folder, hosts).map_err(|why| JournalError::Untrusted(folder.join(NAME), why))?;
    let files = record.changes.iter().map(|(path, change)| (folder.join(path), change));
    let changed = files.clone().filter(|(path, change)| !has_text(path, &change.old) && !has_text(path, &change.new));
    let changed = Vec::from_iter(changed.map(|(path, _)| path.display().to_string()));
    // The edits depend on each other, so those to the other files can't stand without these.
    let (undoes, whole) = (undoes || record.is_trial || !changed.is_empty(), Uninterrupted::begin());
    if undoes { record.undo(folder, &whole) } else { record.finish(folder, &whole) }?;
    let folders = BTreeSet::from_iter(files.map(|(path, _)| path.with_file_name("")));
    folders.iter().for_each(|folder| replace::remove_temporaries(folder));
    remove(folder)?;
    let (verb, files) = (if undoes { "Undid" } else { "Finished" }, counted(record.changes.len(), "file"));
    let mut summary = format!("{verb} the edits to {files} in {}", folder.display());
    if !changed.is_empty() {
        summary += &format!(", but left alone what has been changed since: {}", changed.join(", "));
    }
    Ok(summary + ".")
}
