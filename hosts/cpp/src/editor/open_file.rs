//! A file that is open in the editor.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sysm_base::fingerprint;

/// One text of a file that an editor holds.
#[derive(Clone, Debug)]
pub struct OpenFile {
    /// As the editor has it.
    pub(super) path: PathBuf,
    /// With no symbolic links.
    pub canonical: PathBuf,
    pub(super) text: Arc<str>,
    pub(super) fingerprint: u64,
}

impl OpenFile {
    /// The file at the absolute `path`, which need not exist.
    pub fn new(path: &Path, text: &str) -> Self {
        let fingerprint = fingerprint(text.as_bytes());
        OpenFile { path: path.into(), canonical: canonical(path), text: text.into(), fingerprint }
    }

    /// Whether it is the same file as `other`, with other text.
    pub fn outdates(&self, other: &OpenFile) -> bool {
        self.canonical == other.canonical && self.fingerprint != other.fingerprint
    }
}

/// `path` with no symbolic links, even if the file isn't there.
pub(super) fn canonical(path: &Path) -> PathBuf {
    let beside = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(beside).unwrap_or(path.into())
}
