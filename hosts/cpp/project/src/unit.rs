//! One translation unit: what is asked of it, and what it answers.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sysm_base::Edit;
use sysm_cpp_extract::{Command, Extracted, Failure, Input};

use crate::key::Key;
use crate::packed::pack;

/// One reading of a unit.
#[derive(Clone, Debug)]
pub(crate) struct Job {
    pub command: Command,
    /// Leaves out the headers' functions, as a draft does.
    pub only_main_file: bool,
    pub trial: Option<TrialEdits>,
}

/// Edits to read a unit with.
#[derive(Clone, Debug)]
pub(crate) struct TrialEdits {
    /// For each round, the edits of each file, with the fingerprint of the text that they are for.
    pub rounds: Vec<Vec<(PathBuf, u64, Vec<Edit>)>>,
    /// The [`Answer::identity`] of the unit with no edits.
    pub unedited: Option<Key>,
    /// Some variable gets another type, so the overloads that are called have to be compared.
    pub changes_types: bool,
    /// See [`Answer::is_included`].
    pub is_included: bool,
}

impl Job {
    pub fn new(command: Command) -> Self {
        Job { command, only_main_file: false, trial: None }
    }
}

/// What a unit that compiles says.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Answer {
    /// The canonical path and the fingerprint of the main file, then of the others that aren't system headers.
    pub files: Vec<(PathBuf, u64)>,
    pub inputs: Vec<Input>,
    pub facts: Facts,
    /// Those for a run that differs in whether it changes signatures. They go to the cache, and no further.
    pub other_facts: Option<Facts>,
    /// See [`Extracted::is_included`].
    pub is_included: bool,
    /// A hash of all that it depends on, if the cache has it.
    #[serde(skip)]
    pub identity: Option<Key>,
}

pub(crate) type Outcome = Result<Answer, Failure>;

/// Where a unit's packed facts are.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Facts {
    Held(#[serde(with = "serde_bytes")] Vec<u8>),
    Stored(Key),
}

impl From<Extracted> for Answer {
    fn from(extracted: Extracted) -> Self {
        let facts = Facts::Held(pack(&extracted));
        let other_facts = extracted.other.map(|other| Facts::Held(pack(&other)));
        let files = extracted.files.into_iter().map(|file| (file.path, file.fingerprint)).collect();
        Answer {
            files,
            inputs: extracted.inputs,
            facts,
            other_facts,
            is_included: extracted.is_included,
            identity: None,
        }
    }
}

/// A unit that compiles.
#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub job: Job,
    pub answer: Answer,
}
