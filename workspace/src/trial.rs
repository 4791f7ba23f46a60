//! Edits that are in the files only to be built and measured.
//!
//! Unless they are kept, an error or a signal takes them back. After a kill, the journal does.

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use sysm_base::FileError;

use crate::choose::common_folder;
use crate::interrupt::{self, Uninterrupted};
use crate::journal::{self, JournalError, Record, Rewrite};
use crate::read::describe_io;

/// By canonical path.
pub type Texts = BTreeMap<PathBuf, Vec<u8>>;

#[derive(Debug, thiserror::Error)]
pub enum TrialError {
    #[error("{} was changed meanwhile, and is left as it is{}", path.display(), if *was_edited { "; it may have edits that were being tried" } else { "" })]
    Changed { path: PathBuf, was_edited: bool },
    #[error("{} can't be written: {}", .0.display(), describe_io(.1))]
    NoJournal(PathBuf, io::Error),
    #[error(transparent)]
    Journal(#[from] JournalError),
    #[error(transparent)]
    File(#[from] FileError),
}

pub struct Trial {
    originals: Texts,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    folder: PathBuf,
    /// What the journal says, and its lock.
    journal: Option<(Record, File)>,
}

fn locked(state: &Mutex<State>) -> MutexGuard<'_, State> {
    state.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Trial {
    /// None of the `originals` may change meanwhile. Only the `editable` ones are ever written.
    pub fn begin<'p>(originals: Texts, editable: impl Iterator<Item = &'p Path>) -> Self {
        let folder = common_folder(editable).unwrap_or(Path::new("/")).into();
        let state = Arc::new(Mutex::new(State { folder, journal: None }));
        let shared = state.clone();
        // If that fails, the journal stays.
        Uninterrupted::begin().undo_on_signal(move |whole| drop(locked(&shared).restore(whole)));
        Trial { originals, state }
    }

    /// Fails if a file isn't as this has left it.
    pub fn check(&self) -> Result<(), TrialError> {
        let state = locked(&self.state);
        for (path, original) in &self.originals {
            let change = state.change(path);
            if !journal::has_text(path, change.map_or(original, |change| &change.new)) {
                return Err(TrialError::Changed { path: path.clone(), was_edited: change.is_some() });
            }
        }
        Ok(())
    }

    /// Gives the files these texts, and all others their own. One that has its text already isn't touched.
    pub fn set(&self, texts: &Texts) -> Result<(), TrialError> {
        self.check()?;
        let (whole, mut state) = (Uninterrupted::begin(), locked(&self.state));
        if texts.is_empty() {
            return state.restore(&whole);
        }
        // The journal has two texts for each file, so one that is to get a third goes back first.
        for path in self.originals.keys() {
            if let Some(Rewrite { old, new }) = state.change(path).filter(|change| Some(&change.new) != texts.get(path))
            {
                journal::rewrite(path, new, old, &whole)?;
            }
        }
        let change = |(path, new): (&PathBuf, &Vec<u8>)| {
            (path.clone(), Rewrite { old: self.originals[path].clone(), new: new.clone() })
        };
        let State { folder, journal } = &mut *state;
        let record = Record::new(folder, texts.iter().map(change).collect(), true);
        let lock = journal::write(folder, &record, journal.is_some());
        let lock = lock.map_err(|error| TrialError::NoJournal(folder.join(journal::NAME), error))?;
        Ok(journal.insert((record, lock)).0.finish(folder, &whole)?)
    }

    /// Puts back each file that nobody else has changed.
    pub fn restore(&self) -> Result<(), TrialError> {
        let whole = Uninterrupted::begin();
        locked(&self.state).restore(&whole)
    }

    /// Leaves the files with the texts that they were last given.
    pub fn keep(&self) -> Result<(), TrialError> {
        self.check()?;
        interrupt::keep_edits();
        let (_whole, mut state) = (Uninterrupted::begin(), locked(&self.state));
        Ok(state.journal.take().map_or(Ok(()), |_locked| journal::remove(&state.folder))?)
    }
}

impl Drop for Trial {
    /// For a panic. If it fails, the journal stays.
    fn drop(&mut self) {
        let _ = self.restore();
    }
}

impl State {
    fn change(&self, path: &Path) -> Option<&Rewrite> {
        self.journal.as_ref()?.0.changes.get(path.strip_prefix(&self.folder).ok()?)
    }

    fn restore(&mut self, whole: &Uninterrupted) -> Result<(), TrialError> {
        let Some((record, _locked)) = self.journal.take() else { return Ok(()) };
        record.undo(&self.folder, whole).map_err(JournalError::NotUndone)?;
        Ok(journal::remove(&self.folder)?)
    }
}
