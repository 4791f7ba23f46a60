//! Which project an open file belongs to.

use std::path::{Path, PathBuf};

use sysm_cpp_extract::Database;

use super::open_file::OpenFile;
use crate::settings::{self, Settings};

/// Identifies a project. Open files with equal keys are analysed together.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProjectKey {
    pub(super) settings: Option<PathBuf>,
    pub(super) build: Build,
    pub(super) profile: Option<PathBuf>,
    /// A file outside the project that is analysed with it. Its definitions must not count for any other file.
    pub(super) extra_file: Option<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Build {
    Database(PathBuf),
    /// There is none, so this file is read by itself.
    Missing(PathBuf),
}

impl ProjectKey {
    /// The key of `file`, from what is on disk now. `profile` overrides the one in sysm.toml.
    pub fn of(file: &OpenFile, profile: Option<&Path>) -> Self {
        let path = settings::nearest(&file.path);
        // A mistake in the settings is reported when the project is analysed.
        let settings: Settings = path.as_ref().and_then(|path| Settings::read(path).ok()).unwrap_or_default();
        let named = settings.path(&settings.build_dir).map(|folder| Database::file_at(&folder));
        let database = named.or_else(|| Database::near(&file.path)).or_else(|| Database::near(&file.canonical));
        ProjectKey {
            settings: path,
            build: database.map_or_else(|| Build::Missing(file.canonical.clone()), Build::Database),
            profile: profile.map(PathBuf::from).or(settings.path(&settings.profile)),
            extra_file: None,
        }
    }

    /// The same, for a `file` that the project has turned out to lack.
    #[must_use]
    pub fn with_extra_file(self, file: &OpenFile) -> Self {
        ProjectKey { extra_file: Some(file.canonical.clone()), ..self }
    }

    /// Whether the project is analysed for one file, as if that were named on the command line.
    pub(super) fn is_for_one_file(&self) -> bool {
        self.extra_file.is_some() || self.database().is_none()
    }

    pub(super) fn database(&self) -> Option<&PathBuf> {
        match &self.build {
            Build::Database(path) => Some(path),
            Build::Missing(_) => None,
        }
    }
}
