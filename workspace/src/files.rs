//! Finding and reading files.

use std::path::Path;

use ignore::WalkBuilder;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use sysm_base::FileError;

/// Patterns as .gitignore has them, which start from `root`.
pub fn patterns(root: &Path, lines: &[String]) -> Result<Gitignore, ignore::Error> {
    let mut patterns = GitignoreBuilder::new(root);
    for pattern in lines {
        // `./build` is how a shell completes the path that .gitignore spells `/build`.
        let pattern = if pattern.starts_with("./") { &pattern[1..] } else { pattern };
        patterns.add_line(None, pattern)?;
    }
    patterns.build()
}

/// A walk of `folder` in order of name, which skips what is hidden or in a .gitignore.
pub fn walker(folder: &Path) -> WalkBuilder {
    let canonical = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    // In a repository, the .gitignore files above its root must not count.
    let in_repository = canonical.ancestors().any(|ancestor| ancestor.join(".git").exists());
    let mut walker = WalkBuilder::new(folder);
    walker.require_git(in_repository).git_global(false).sort_by_file_name(Ord::cmp);
    walker
}

#[derive(Debug, thiserror::Error)]
#[error("can't read it: {}", describe_io(.0))]
pub struct Unreadable(pub std::io::Error);

pub fn read_text(path: &Path) -> Result<String, FileError> {
    std::fs::read_to_string(path).map_err(|error| FileError::new(path, Unreadable(error)))
}

/// What the system says of `error`, without its number.
pub fn describe_io(error: &std::io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().to_lowercase()
}
