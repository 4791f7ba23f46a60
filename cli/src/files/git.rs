//! Asking git about a repository that may have come from anybody.
//!
//! A repository's configuration can name programs. So no caller has git look at the work tree, which runs filters, and
//! the other ways to reach such a program are turned off here.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::outcome::{Reason, describe_io};

/// A clone can't bring a configuration, but it can bring a bare repository that has one.
const SETTINGS: [&str; 3] = ["core.fsmonitor=", "core.hooksPath=/dev/null", "safe.bareRepository=explicit"];

/// What git prints when it is run in `folder`.
pub(crate) fn run(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, Reason> {
    let mut git = Command::new("git");
    git.args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).arg("-C").arg(folder).args(arguments);
    // A partial clone would fetch what it lacks, by a command of its own choosing.
    git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "").stdin(Stdio::null());
    let output = git.output().map_err(|error| format!("can't run git: {}", describe_io(&error)))?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or_default().into());
    }
    Ok(output.stdout)
}

/// Whether git is known to track a file that matches `pattern` in `folder`.
pub(crate) fn tracks(folder: &Path, pattern: &str) -> bool {
    folder.canonicalize().is_ok_and(|folder| root_above(&folder).is_some())
        && run(folder, &["ls-files", "--", pattern]).is_ok_and(|listing| !listing.is_empty())
}

/// The root of the repository that the absolute `path` is in.
pub(crate) fn root_above(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}
