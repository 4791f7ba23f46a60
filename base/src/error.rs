//! The errors that cross a host's border.

use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;

/// An error of whichever host. Only its message is of use to others.
pub type AnyError = Box<dyn std::error::Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
#[error("{}: {error}", path.display())]
pub struct FileError {
    pub path: PathBuf,
    pub error: AnyError,
}

impl FileError {
    pub fn new(path: impl Into<PathBuf>, error: impl Into<AnyError>) -> Self {
        FileError { path: path.into(), error: error.into() }
    }
}

/// A panic, with its message.
#[derive(Debug, thiserror::Error)]
#[error("a bug in sysm: {0}")]
pub struct Bug(pub String);

/// Runs `work`, so that a bug costs one file or one answer and not the rest.
pub fn catch_panic<T>(work: impl FnOnce() -> T) -> Result<T, Bug> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let message = payload.downcast_ref::<String>().map(String::as_str).or_else(|| payload.downcast_ref().copied());
        Bug(message.unwrap_or("no message").into())
    })
}
