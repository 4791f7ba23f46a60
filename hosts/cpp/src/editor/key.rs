//! Which project an open file belongs to.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use sysm_cpp_extract::Database;
use sysm_workspace::settings::{self, Settings};

use super::open_file::OpenFile;
use super::watch::{Stamp, settled_stamp};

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

/// Finds keys at each keystroke, so it parses a settings file again only once that has changed.
#[derive(Default)]
pub(super) struct Keys {
    /// Overrides the one in sysm.toml.
    pub profile: Option<PathBuf>,
    parsed: HashMap<PathBuf, (Stamp, Settings)>,
}

impl Keys {
    /// The key of `file`, from what is on disk. `is_extra` says that its project has turned out to lack it.
    pub fn of(&mut self, file: &OpenFile, is_extra: bool) -> ProjectKey {
        let path = settings::nearest(&file.path);
        let settings = path.as_ref().map(|path| self.settings(path));
        let (build, profile) = settings.map(|it| (it.path(&it.build_dir), it.path(&it.profile))).unwrap_or_default();
        let named = build.map(|folder| Database::file_at(&folder));
        let database = named.or_else(|| Database::near(&file.path)).or_else(|| Database::near(&file.canonical));
        ProjectKey {
            settings: path,
            build: database.map_or_else(|| Build::Missing(file.canonical.clone()), Build::Database),
            profile: self.profile.clone().or(profile),
            extra_file: is_extra.then(|| file.canonical.clone()),
        }
    }

    fn settings(&mut self, path: &Path) -> &Settings {
        let (stamp, known) = (settled_stamp(path), self.parsed.entry(path.into()).or_default());
        if stamp.is_none() || stamp != known.0 {
            // A mistake in the settings is reported when the project is analysed.
            *known = (stamp, Settings::read(path).unwrap_or_default());
        }
        &known.1
    }
}

impl ProjectKey {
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
