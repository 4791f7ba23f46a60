//! Which copies of a C++ program cost, from a heap profiler's stacks and what is known of each line.

mod charge;
mod fixes;
mod name;
mod paths;
mod recording;
mod saved;

use std::path::PathBuf;

pub use charge::measure;
pub use recording::Recording;
pub use saved::{OtherText, SavedProfile, Savings};
use serde::{Deserialize, Serialize};
pub use sysm_base::Cost;
use sysm_base::{Source, Span};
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
    /// What `infer --signatures` finds in it, from a [`super::Task::Profile`].
    pub signatures: CppFile,
}

impl ProfiledFile {
    /// Its text.
    pub fn source(&self) -> &Source {
        self.signatures.source()
    }

    fn reading(&self, mode: Mode) -> &CppFile {
        match mode {
            Mode::Moves => &self.moves,
            Mode::Refs => &self.refs,
            Mode::Signatures => &self.signatures,
        }
    }
}

/// What one run allocated, and which of that was copies.
#[derive(Debug, Default)]
pub struct Measurement {
    /// Everything.
    pub total: Cost,
    /// What was allocated while a function of the profiled files was running.
    pub within: Cost,
    /// The most costly first.
    pub sites: Vec<CostlyCopy>,
    /// The copies that no line of the profiled files asked for.
    pub elsewhere: Cost,
}

impl Measurement {
    /// All that copies allocated.
    pub fn copies(&self) -> Cost {
        let mut sum = self.elsewhere;
        self.sites.iter().for_each(|site| sum += site.cost);
        sum
    }

    /// What the edits of `mode` would save.
    pub fn saving(&self, mode: Mode) -> Cost {
        let mut sum = Cost::default();
        self.sites.iter().filter_map(|site| site.fix(mode)).for_each(|fix| sum += fix.saving);
        sum
    }
}

/// One copy in the text that allocated.
#[derive(Debug)]
pub struct CostlyCopy {
    /// An index into the profiled files.
    pub file: usize,
    /// Its source, or its whole line if the text doesn't spell it.
    pub span: Span,
    /// What it allocated.
    pub cost: Cost,
    /// Why that is an estimate, if it is.
    pub doubt: Option<&'static str>,
    /// One for each mode that removes it, from the fewest edits to the most.
    pub fixes: Vec<Fix>,
    /// The first of those as a sentence, or else why it stays.
    pub advice: String,
}

impl CostlyCopy {
    /// How `mode` removes it, if it does.
    pub fn fix(&self, mode: Mode) -> Option<&Fix> {
        self.fixes.iter().find(|fix| fix.mode == mode)
    }
}

/// How one mode removes a copy.
#[derive(Debug)]
pub struct Fix {
    /// The mode.
    pub mode: Mode,
    /// The findings that do it, each as a file's index and a name in it.
    pub findings: Vec<(usize, Span)>,
    /// Less than the copy's cost where some caller would make the copy instead.
    pub saving: Cost,
}
