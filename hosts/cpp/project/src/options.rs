//! What a run is asked for.

use std::collections::BTreeSet;
use std::path::PathBuf;

use serde::Serialize;
use sysm_facts::Accepted;

/// What a run is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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

/// All that the user chooses and the results depend on.
#[derive(Clone, Debug, Serialize)]
pub struct Options {
    pub task: Task,
    /// Whether the checker must prove each edit.
    pub verify: bool,
    /// Whether to declare `const&` the copies that are only read.
    pub refs: bool,
    /// Whether to take the units as the whole program, and change declarations that they share. It needs `refs`.
    pub signatures: bool,
    /// Accepts every doubt.
    pub unsafe_fixes: bool,
    /// The doubts that hold no edit back.
    pub accepted: Accepted,
    /// The texts of model files, besides the built-in ones.
    pub models: Vec<String>,
    /// Whether a library's function with no body and no model is taken to be able to do anything.
    pub distrusts_libraries: bool,
    /// Whether to leave out the `#include <utility>` that goes with a move.
    pub omits_include: bool,
    /// An editor gets one round of edits, and the solved program is kept.
    pub is_for_editor: bool,
    /// The only sites that may be edited, each by its file and the offset that it has before any edit.
    pub only: Option<BTreeSet<(PathBuf, u32)>>,
}

impl Options {
    pub fn new(task: Task) -> Self {
        Options {
            task,
            verify: true,
            refs: false,
            signatures: false,
            unsafe_fixes: false,
            accepted: Accepted::default(),
            models: Vec::new(),
            distrusts_libraries: true,
            omits_include: false,
            is_for_editor: false,
            only: None,
        }
    }

    pub(crate) fn doubts(&self) -> Accepted {
        if self.unsafe_fixes { Accepted::all() } else { self.accepted.clone() }
    }

    /// Whether to go round until no change to a signature is left.
    pub(crate) fn repeats(&self) -> bool {
        self.signatures && !self.is_for_editor
    }
}
