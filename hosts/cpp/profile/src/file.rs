//! A profiled file, as each mode of `infer` sees it.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use sysm_base::Source;
use sysm_cpp_project::CppFile;

/// Which edits `infer` is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Moves,
    Refs,
    Signatures,
}

impl Mode {
    /// From the fewest edits to the most.
    pub const ALL: [Mode; 3] = [Mode::Moves, Mode::Refs, Mode::Signatures];

    /// The mode of a run with these options.
    pub fn of(refs: bool, signatures: bool) -> Mode {
        match (refs, signatures) {
            (_, true) => Mode::Signatures,
            (true, false) => Mode::Refs,
            (false, false) => Mode::Moves,
        }
    }

    /// The command that makes its edits.
    pub fn command(self) -> &'static str {
        match self {
            Mode::Moves => "infer",
            Mode::Refs => "infer --refs",
            Mode::Signatures => "infer --signatures",
        }
    }
}

/// A file whose copies are measured.
#[derive(Debug)]
pub struct ProfiledFile {
    /// Its canonical path.
    pub path: PathBuf,
    /// Its path as it is printed.
    pub name: String,
    /// What `infer` finds in it.
    pub moves: CppFile,
    /// What `infer --refs` finds in it.
    pub refs: CppFile,
    /// What `infer --signatures` finds in it, with its inventory.
    pub signatures: CppFile,
}

impl ProfiledFile {
    pub fn source(&self) -> &Source {
        self.signatures.source()
    }

    pub(crate) fn reading(&self, mode: Mode) -> &CppFile {
        match mode {
            Mode::Moves => &self.moves,
            Mode::Refs => &self.refs,
            Mode::Signatures => &self.signatures,
        }
    }
}
