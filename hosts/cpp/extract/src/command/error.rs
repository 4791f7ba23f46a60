//! Why a command isn't to be had.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug, thiserror::Error)]
pub enum CommandError {
    #[error("{}: {}; with CMake, configure with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON", .0.display(), .1)]
    NoDatabase(PathBuf, Arc<io::Error>),
    #[error("{}: {}", .0.display(), .1)]
    BadDatabase(PathBuf, Arc<dyn std::error::Error + Send + Sync>),
    #[error("entry {0} of the database is malformed: {1}")]
    BadEntry(usize, Arc<serde_json::Error>),
    #[error("its command in the database can't be split into words")]
    Unsplittable,
    #[error("its command sets {0}, which sysm doesn't follow")]
    SetsVariable(String),
    #[error("sysm doesn't read its language")]
    OtherLanguage,
    #[error("its response file {0} can't be read: {1}")]
    BadResponseFile(String, Arc<io::Error>),
    #[error("`{0}` can match no compiler's whole path; begin it with `/` or `**/`")]
    RelativeGlob(String),
    #[error(transparent)]
    BadGlob(#[from] globset::Error),
    #[error("of an error: {0}")]
    Unwalkable(#[from] ignore::Error),
    #[error("{} can't be run: {}", .0.display(), .1)]
    NoCompiler(PathBuf, Arc<io::Error>),
    #[error("{} failed when asked for its headers", .0.display())]
    CompilerFailed(PathBuf),
    #[error("libclang would misread a character of {} in {}; save it as UTF-8", .0, .1.display())]
    Charset(String, PathBuf),
}
