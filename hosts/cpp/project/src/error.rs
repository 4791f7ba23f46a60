//! Why a run, or a part of it, gave no answer.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use sysm_cpp_extract::{CommandError, Failure, MissingLibclang};

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("the run was cancelled")]
    Cancelled,
    #[error("it changed while it was being read")]
    Changed,
    #[error("its facts can't be decoded")]
    Undecodable,
    #[error("no translation unit has it")]
    NotRead,
    #[error("no unit was read")]
    NoUnit,
    #[error("{}", .0.reason)]
    Unread(Arc<Failure>),
    #[error("{} can't be linked: {}", .0.display(), .1)]
    Unlinkable(PathBuf, Box<Error>),
    #[error("{}: {}", .0.display(), .1)]
    In(PathBuf, Box<Error>),
    #[error(transparent)]
    Command(#[from] CommandError),
    #[error(transparent)]
    Libclang(#[from] MissingLibclang),
    #[error("can't find this program to start it again: {0}")]
    NoProgram(Arc<io::Error>),
    #[error("there is no compile_commands.json to index; name its folder with -p")]
    NoDatabase,
    #[error("there is no cache to fill")]
    NoCache,
    #[error("{} leads out of the project, as only --cache-dir or SYSM_CACHE_DIR may", .0.display())]
    CacheOutside(PathBuf),
    #[error(transparent)]
    Io(Arc<io::Error>),
}

impl Error {
    /// Says which file or folder it is about.
    pub(crate) fn at(self, path: impl Into<PathBuf>) -> Self {
        Error::In(path.into(), Box::new(self))
    }
}

impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Error::Io(Arc::new(error))
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Error::Unread(Arc::new(failure))
    }
}
