//! What the command line itself can find wrong.

use std::io;

use sysm_base::{AnyError, Bug};
use sysm_workspace::describe_io;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error("name a file or a folder before `--`")]
    NoPath,
    #[error("--exclude: {0}")]
    Exclude(AnyError),
    #[error("nothing was checked: the given folders have no source that isn't excluded or ignored")]
    NoSource,
    #[error("it has no line {0}")]
    NoLine(u32),
    #[error(
        "the edits of --signatures depend on each other, so --since, a baseline or a profile can't pick among them"
    )]
    PickedSignatures,
    #[error("the baseline wasn't written, since some file couldn't be analysed")]
    PartialBaseline,
    #[error("the language server stopped: {}", describe_io(.0))]
    Server(io::Error),
    #[error("can't start a thread: {0}")]
    NoThread(AnyError),
    #[error("internal error: {} (a bug in sysm; RUST_BACKTRACE=1 shows where)", .0.0)]
    Internal(Bug),
}

/// Runs `work`, so that a bug met on one file spares the others.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> Result<T, AnyError>) -> Result<T, AnyError> {
    sysm_base::catch_panic(work).map_err(Error::Internal)?
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_becomes_an_error() {
        let error = super::catch_panic::<()>(|| panic!("out of step")).unwrap_err();
        assert!(error.to_string().starts_with("internal error: out of step"), "{error}");
    }
}
