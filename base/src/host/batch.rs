//! How a host serves a command that is given files.

use std::path::{Path, PathBuf};

use crate::progress::Progress;
use crate::{AnyError, Diagnostic, Edit, Explained, Explanation, FileError, ListFate, Report, Source, apply_edits};

/// Why a file is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// To be reported on, even if the build lacks it.
    Named,
    /// To be reported on if the build has it.
    Found,
    /// Only for what it says of the others.
    Context,
    /// To be reported on if the build has it, and else not read at all.
    Built,
}

/// A file to handle, or a place where the search for files failed.
pub struct Entry {
    /// As it is printed.
    pub path: PathBuf,
    /// With no symbolic links. Where there is no such file, it is `path`.
    pub canonical: PathBuf,
    pub role: Role,
    pub problem: Option<AnyError>,
}

/// A host, with the options of one run.
pub trait Analyser {
    /// Does whatever needs all of its files among `entries` at once, and removes those that it won't report on.
    fn analyse(&self, entries: &mut Vec<Entry>, progress: &dyn Progress) -> Result<Analysis, AnyError>;

    /// Fails if it has grounds to expect files of its own in `folder`, where none was found.
    fn accept_empty(&self, _folder: &Path) -> Result<(), AnyError> {
        Ok(())
    }
}

/// Takes a file and its bytes, on any thread.
pub type Opener = Box<dyn Fn(&Entry, Vec<u8>) -> Result<Box<dyn File>, AnyError> + Sync>;

pub struct Analysis {
    pub open: Opener,
    /// What went wrong besides the given files.
    pub failures: Vec<FileError>,
    /// Sentences about skipped files and the like.
    pub notes: Vec<String>,
}

/// One analysed file.
pub trait File: Send {
    fn source(&self) -> &Source;

    /// What edits apply to.
    fn bytes(&self) -> &[u8] {
        self.source().text().as_bytes()
    }

    /// Its uses after a move, and whatever else is wrong with it.
    fn errors(&self) -> Vec<Diagnostic>;

    /// Its errors or else its hints, with only the findings that `select` leaves, and their edits.
    fn infer(&self, select: &mut dyn FnMut(&mut Vec<Diagnostic>)) -> Report;

    /// What costs copies and has no safe edit.
    fn advice(&self) -> &[Diagnostic] {
        &[]
    }

    fn edited(&self, edits: &[Edit]) -> Result<Vec<u8>, AnyError> {
        Ok(apply_edits(self.bytes(), edits))
    }

    /// Its copies, in order. Those that cost nothing may be left out, unless `with_cheap`.
    fn explained(&self, with_cheap: bool) -> Vec<Explained>;

    /// An account of the whole file, where the host has a fuller one than the list of its copies.
    fn explanation(&self) -> Option<Explanation> {
        None
    }

    /// What `build` does with the lists that its loops fill, in order.
    fn lists(&self) -> Vec<ListFate> {
        Vec::new()
    }

    /// Its functions as the analysis sees them.
    fn lowered(&self) -> &str {
        ""
    }
}
