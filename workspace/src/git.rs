//! Asking git about a repository that may have come from anybody.
//!
//! A repository's configuration can name programs. So no caller has git look at the work tree, which runs filters, and
//! the other ways to reach such a program are turned off here.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::read::describe_io;

/// A clone can't bring a configuration, but it can bring a bare repository that has one.
const SETTINGS: [&str; 3] = ["core.fsmonitor=", "core.hooksPath=/dev/null", "safe.bareRepository=explicit"];

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("can't run git: {}", describe_io(.0))]
    NotRun(std::io::Error),
    /// What it printed on standard error.
    #[error("{}", String::from_utf8_lossy(.0).lines().next().unwrap_or_default())]
    Failed(Vec<u8>),
}

/// What git prints when it is run in `folder`.
pub(crate) fn run(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, GitError> {
    let mut git = Command::new("git");
    git.args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).arg("-C").arg(folder).args(arguments);
    // A partial clone would fetch what it lacks, by a command of its own choosing.
    git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "").stdin(Stdio::null());
    let output = git.output().map_err(GitError::NotRun)?;
    if output.status.success() { Ok(output.stdout) } else { Err(GitError::Failed(output.stderr)) }
}

/// Whether git is known to track a file that matches `pattern` in `folder`.
pub fn tracks(folder: &Path, pattern: &str) -> bool {
    folder.canonicalize().is_ok_and(|folder| root_above(&folder).is_some())
        && run(folder, &["ls-files", "--", pattern]).is_ok_and(|listing| !listing.is_empty())
}

/// The root of the repository that the absolute `path` is in.
pub(crate) fn root_above(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}
