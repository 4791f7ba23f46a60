//! One translation unit.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sysm_base::{Edit, apply_edits};
use sysm_cpp_extract::{Command, Extracted, Failure, Input, Request};
use sysm_facts::Accepted;

use super::Worker;
use super::cache::Key;
use super::packed::pack;

/// What a [`Job`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Task {
    /// Uses after a move.
    Check,
    /// Those, and the copies that can be moves.
    Infer,
    /// Those, and the lowered form of each function.
    Explain,
    /// As for `Infer`, and what a profile needs to find each copy in a stack.
    Profile,
}

/// The analysis of one translation unit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Job {
    /// How it is compiled.
    pub command: Command,
    /// What to find.
    pub task: Task,
    /// The headers to report on too, by their canonical paths.
    pub headers: BTreeSet<PathBuf>,
    /// Files to read from memory instead of the disk.
    pub unsaved: Vec<(PathBuf, Vec<u8>)>,
    /// Whether the checker must prove each edit.
    pub verify: bool,
    /// Whether to offer moves that rest on more than the documented assumptions.
    pub unsafe_fixes: bool,
    /// Whether to declare `const&` the copies that are only read.
    pub refs: bool,
    /// Whether to take the units as the whole program, and change declarations that they share. It needs `refs`.
    pub signatures: bool,
    /// The doubts that hold no edit back, where `unsafe_fixes` doesn't accept them all.
    pub accepted: Accepted,
    /// The texts of model files, besides the built-in ones.
    pub models: Vec<String>,
    /// Whether a library's function with no body and no model is taken to be able to do anything.
    pub distrusts_libraries: bool,
    /// Whether to leave out the `#include <utility>` that goes with a move.
    pub omits_include: bool,
    /// An editor asks. It gets one round of edits, and the solved program is kept for drafts.
    #[serde(skip)]
    pub is_for_editor: bool,
    /// Its process stays for more jobs on the same unit.
    pub(super) is_draft: bool,
    /// See [`Request::only_main_file`].
    pub(super) only_main_file: bool,
    /// The [`UnitResult::identity`] of the unit that the edits are tried on.
    #[serde(skip)]
    pub(super) tried_on: Option<Key>,
    /// Edits to try, each list with the file and the fingerprint of the text that it is for.
    pub(super) trial: Vec<(PathBuf, u64, Vec<Edit>)>,
}

/// What came of a [`Job`], for [`super::Project::add`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnitResult {
    /// The canonical path and the fingerprint of the main file, then of the others that aren't system headers.
    pub(super) files: Vec<(PathBuf, u64)>,
    pub(super) inputs: Vec<Input>,
    pub(super) facts: Facts,
    /// A hash of all that it depends on, if the cache has it.
    #[serde(skip)]
    pub(super) identity: Option<Key>,
    /// What ran it, and is to compile its edits.
    #[serde(skip)]
    pub(super) worker: Option<Worker>,
}

/// Where a unit's packed facts are.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Facts {
    Held(#[serde(with = "serde_bytes")] Vec<u8>),
    Stored(Key),
}

impl UnitResult {
    /// If the cache has lost them, `job` is run again.
    pub(super) fn packed_facts(&self, job: &Job) -> Result<Cow<'_, [u8]>, String> {
        if let Some(bytes) = self.facts_at_hand() {
            return Ok(bytes);
        }
        let worker = self.worker.as_ref().ok_or("its facts are in another run's cache")?;
        let again = worker.run_afresh(job).map_err(|failure| failure.reason)?;
        if again.files != self.files {
            return Err(CHANGED.into());
        }
        // Another run may be trimming the cache as fast as this one fills it.
        let uncached = || worker.without_cache().run_afresh(job).ok();
        let bytes =
            again.facts_at_hand().map(Cow::into_owned).or_else(|| Some(uncached()?.facts_at_hand()?.into_owned()));
        bytes.map(Cow::Owned).ok_or(CHANGED.into())
    }

    fn facts_at_hand(&self) -> Option<Cow<'_, [u8]>> {
        match &self.facts {
            Facts::Held(bytes) => Some(bytes.into()),
            Facts::Stored(key) => self.worker.as_ref()?.cache.as_ref()?.facts(*key).map(Cow::Owned),
        }
    }
}

pub(super) const CHANGED: &str = "it changed while it was being read";

impl Job {
    /// A job on the main file alone, with proofs.
    pub fn new(command: Command, task: Task) -> Self {
        Job {
            command,
            task,
            headers: BTreeSet::new(),
            unsaved: Vec::new(),
            verify: true,
            unsafe_fixes: false,
            refs: false,
            signatures: false,
            accepted: Accepted::default(),
            models: Vec::new(),
            distrusts_libraries: true,
            omits_include: false,
            is_for_editor: false,
            is_draft: false,
            only_main_file: false,
            tried_on: None,
            trial: Vec::new(),
        }
    }

    /// Runs it in this process, which a crash of libclang would end. See [`super::Worker`].
    pub fn run(&self) -> Result<UnitResult, Failure> {
        self.run_by(sysm_cpp_extract::extract, false)
    }

    /// The facts depend on `signatures`, but not on the task or the wanted files, so one cache entry serves all runs.
    pub(super) fn run_by(
        &self,
        extract: impl FnOnce(&Request) -> Result<Extracted, Failure>,
        has_own_process: bool,
    ) -> Result<UnitResult, Failure> {
        let mut request = Request::new(self.command.clone());
        request.headers = self.headers.clone();
        request.unsaved = self.unsaved.clone();
        request.models = self.models.clone();
        // Edits to signatures are followed by another round, which needs all the facts.
        let is_trial = !self.trial.is_empty() && !self.signatures;
        request.only_moving = is_trial;
        request.every_header = !is_trial;
        request.refs = !is_trial || self.refs;
        request.has_own_process = has_own_process;
        request.signatures = self.signatures;
        request.only_main_file = self.only_main_file;
        request.is_edited = !self.trial.is_empty();
        for (path, fingerprint, edits) in &self.trial {
            let unsaved = request.unsaved.extract_if(.., |(other, _)| other == path).last().map(|(_, bytes)| bytes);
            let bytes = unsaved
                .or_else(|| std::fs::read(path).ok())
                .filter(|bytes| sysm_base::fingerprint(bytes) == *fingerprint);
            request.unsaved.push((path.clone(), apply_edits(&bytes.ok_or(CHANGED.to_owned())?, edits)));
        }
        let mut extracted = extract(&request)?;
        if request.only_moving {
            extracted.facts = sysm_facts::Unit::default();
        }
        let (facts, files) = (Facts::Held(pack(&extracted)), extracted.files.into_iter());
        let files = files.map(|file| (file.path, file.fingerprint)).collect();
        Ok(UnitResult { files, inputs: extracted.inputs, facts, identity: None, worker: None })
    }
}
