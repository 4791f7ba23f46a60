//! One translation unit.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sysm_calculus::{Edit, apply_edits};
use sysm_cpp::{Command, Extracted, Failure, LoweredFile, Request};

use super::Worker;

/// What a [`Job`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Task {
    /// Uses after a move.
    Check,
    /// Those, and the copies that can be moves.
    Infer,
    /// Those, and the lowered form of each function.
    Explain,
}

/// The analysis of one translation unit.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Job {
    /// How it is compiled.
    pub command: Command,
    /// What to find.
    pub task: Task,
    /// The headers to report on too, by their canonical paths.
    pub headers: BTreeSet<PathBuf>,
    /// Files to read from memory instead of the disk.
    pub unsaved: Vec<(PathBuf, Vec<u8>)>,
    /// Whether z3 must prove each move.
    pub verify: bool,
    /// Whether to offer moves that rest on more than the documented assumptions.
    pub unsafe_fixes: bool,
    /// Whether to declare `const&` the copies that are only read.
    pub refs: bool,
    /// The texts of model files, besides the built-in ones.
    #[serde(default)]
    pub models: Vec<String>,
    /// Whether a library's function with no body and no model is taken to be able to do anything.
    #[serde(default)]
    pub distrusts_libraries: bool,
    /// Edits to try, each list with the file and the fingerprint of the text that it is for.
    #[serde(default)]
    pub(super) trial: Vec<(PathBuf, u64, Vec<Edit>)>,
}

/// What came of a [`Job`], for [`super::Project::add`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct UnitResult {
    pub(super) extracted: Extracted,
    /// What ran it, and is to compile its edits.
    #[serde(skip)]
    pub(super) worker: Option<Worker>,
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
            models: Vec::new(),
            distrusts_libraries: false,
            trial: Vec::new(),
        }
    }

    /// Runs it in this process, which a crash of libclang would end. See [`super::Worker`].
    pub fn run(&self) -> Result<UnitResult, Failure> {
        let mut request = Request::new(self.command.clone());
        (request.headers, request.unsaved, request.models) =
            (self.headers.clone(), self.unsaved.clone(), self.models.clone());
        (request.only_moving, request.refs) = (!self.trial.is_empty(), self.refs && self.task != Task::Check);
        for (path, fingerprint, edits) in &self.trial {
            let unsaved = request.unsaved.extract_if(.., |(other, _)| other == path).last().map(|(_, bytes)| bytes);
            let bytes = unsaved
                .or_else(|| std::fs::read(path).ok())
                .filter(|bytes| LoweredFile::fingerprint(bytes) == *fingerprint);
            request.unsaved.push((path.clone(), apply_edits(&bytes.ok_or(CHANGED.to_owned())?, edits)));
        }
        let mut extracted = sysm_cpp::extract(&request)?;
        if request.only_moving {
            extracted.facts = sysm_facts::Unit::default();
        }
        Ok(UnitResult { extracted, worker: None })
    }
}
