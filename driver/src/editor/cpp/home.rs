//! The open files, and which project each belongs to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sysm_cpp::{Database, LoweredFile};

use crate::settings::{self, Settings};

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
        let fingerprint = LoweredFile::fingerprint(text.as_bytes());
        OpenFile { path: path.into(), canonical: canonical(path), text: text.into(), fingerprint }
    }

    /// Whether it is the same file as `other`, with other text.
    pub fn outdates(&self, other: &OpenFile) -> bool {
        self.canonical == other.canonical && self.fingerprint != other.fingerprint
    }
}

/// The same as [`Path::canonicalize`], and also for a file that isn't there.
pub(super) fn canonical(path: &Path) -> PathBuf {
    let beside = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(beside).unwrap_or(path.into())
}

/// What the files that are read together have in common.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Home {
    pub(super) settings: Option<PathBuf>,
    pub(super) build: Build,
    pub(super) profile: Option<PathBuf>,
    /// A file that the project lacks, and is read with. What that defines must not count for any other file.
    pub(super) stray: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Build {
    Database(PathBuf),
    /// There is none, so this file is read by itself.
    Missing(PathBuf),
}

impl Home {
    /// Where `file` belongs as the disk now is. `profile` outranks the one that its settings name.
    pub fn of(file: &OpenFile, profile: Option<&Path>) -> Self {
        let path = settings::nearest(&file.path);
        // Reading the project reports a mistake.
        let settings: Settings = path.as_ref().and_then(|path| Settings::read(path).ok()).unwrap_or_default();
        let named = settings.path(&settings.build_dir).map(|folder| Database::file_at(&folder));
        let database = named.or_else(|| Database::near(&file.path)).or_else(|| Database::near(&file.canonical));
        Home {
            settings: path,
            build: database.map_or_else(|| Build::Missing(file.canonical.clone()), Build::Database),
            profile: profile.map(PathBuf::from).or(settings.path(&settings.profile)),
            stray: None,
        }
    }

    /// The same, for a `file` that the project has turned out to lack.
    #[must_use]
    pub fn with_stray(self, file: &OpenFile) -> Self {
        Home { stray: Some(file.canonical.clone()), ..self }
    }

    /// Whether it is that of one file, as if that were named on the command line.
    pub(super) fn is_for_one_file(&self) -> bool {
        self.stray.is_some() || self.database().is_none()
    }

    pub(super) fn database(&self) -> Option<&PathBuf> {
        match &self.build {
            Build::Database(path) => Some(path),
            Build::Missing(_) => None,
        }
    }
}
