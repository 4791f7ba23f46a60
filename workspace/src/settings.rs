//! `sysm.toml`: the options that a team fixes for a project. The command line and the language server both use it.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use ignore::gitignore::Gitignore;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sysm_base::FileError;

use crate::choose::patterns;
use crate::read::read_text;

const NAME: &str = "sysm.toml";

/// The newest format that this release reads.
const VERSION: u32 = 1;

/// docs/sysm.schema.json describes each key. Paths start from the file's folder.
/// Only the command line knows the output formats, so an editor takes any string for one.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, bound = "Format: Default + DeserializeOwned", rename_all = "kebab-case")]
pub struct Settings<Format = String> {
    #[serde(skip)]
    pub folder: PathBuf,
    version: Option<u32>,
    exclude: Vec<String>,
    pub build_dir: Option<PathBuf>,
    pub flags: Vec<String>,
    include: Vec<PathBuf>,
    pub models: Vec<PathBuf>,
    pub distrust_libraries: Option<bool>,
    pub refs: bool,
    pub signatures: bool,
    pub accept: Vec<String>,
    pub unsafe_fixes: bool,
    pub advice: Option<bool>,
    pub include_utility: Option<bool>,
    pub format: bool,
    pub baseline: Option<PathBuf>,
    pub profile: Option<PathBuf>,
    pub output_format: Option<Format>,
    pub jobs: Option<NonZero<u16>>,
    pub timeout: Option<NonZero<u32>>,
    pub cache: Option<bool>,
    pub cache_dir: Option<PathBuf>,
    pub cache_size: Option<u32>,
}

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("{}:{line}: {}", path.display(), error.message().replace("field", "key"))]
    Malformed { path: PathBuf, line: usize, error: Box<toml::de::Error> },
    #[error("{}: this version of the settings needs a newer sysm", .0.display())]
    TooNew(PathBuf),
    #[error("{}: `query-driver` runs a program, so only the flag --query-driver can allow it", .0.display())]
    QueryDriver(PathBuf),
    #[error("{}: {} is not a regular file", path.display(), input.display())]
    OddInput { path: PathBuf, input: PathBuf },
    #[error("{NAME}: exclude: {0}")]
    Exclude(ignore::Error),
    #[error(transparent)]
    File(#[from] FileError),
}

/// The settings file in `start`, or in the nearest folder above it.
pub fn nearest(start: &Path) -> Option<PathBuf> {
    // A symbolic link belongs to the project that has the link.
    let folder = if start.is_dir() { start } else { start.parent().filter(|it| it.is_dir())? };
    folder.canonicalize().ok()?.ancestors().map(|folder| folder.join(NAME)).find(|path| path.is_file())
}

impl<Format: Default + DeserializeOwned> Settings<Format> {
    pub fn read(path: &Path) -> Result<Self, SettingsError> {
        let settings = Self::parse(path, &read_text(path)?)?;
        let folder = path.canonicalize().map_err(|error| FileError::new(path, error))?.with_file_name("");
        // A pipe or a device need never end.
        let mut inputs = settings.models.iter().chain(&settings.baseline).chain(&settings.profile);
        if let Some(odd) = inputs.find(|input| folder.join(input).metadata().is_ok_and(|it| !it.is_file())) {
            return Err(SettingsError::OddInput { path: path.into(), input: odd.clone() });
        }
        Ok(Settings { folder, ..settings })
    }

    fn parse(path: &Path, text: &str) -> Result<Self, SettingsError> {
        let malformed = |error: toml::de::Error| {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            let line = before.filter(|&byte| byte == b'\n').count() + 1;
            SettingsError::Malformed { path: path.into(), line, error: error.into() }
        };
        let table: toml::Table = text.parse().map_err(malformed)?;
        if table.get("version").and_then(toml::Value::as_integer).is_some_and(|version| version > VERSION.into()) {
            return Err(SettingsError::TooNew(path.into()));
        }
        if table.contains_key("query-driver") {
            return Err(SettingsError::QueryDriver(path.into()));
        }
        toml::from_str(text).map_err(malformed)
    }
}

impl<Format> Settings<Format> {
    /// Resolves one of its paths against the file's folder.
    pub fn path(&self, relative: &Option<PathBuf>) -> Option<PathBuf> {
        relative.as_ref().map(|path| self.folder.join(path))
    }

    /// Where to look for K3's includes.
    pub fn include_folders(&self) -> impl Iterator<Item = PathBuf> {
        self.include.iter().map(|path| self.folder.join(path))
    }

    pub fn excluded(&self) -> Result<Gitignore, SettingsError> {
        patterns(&self.folder, &self.exclude).map_err(SettingsError::Exclude)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_schema_has_exactly_the_keys_that_are_read() {
        let schema: serde_json::Value = serde_json::from_str(include_str!("../../docs/sysm.schema.json")).unwrap();
        let properties = schema["properties"].as_object().unwrap();
        for (key, property) in properties {
            <Settings>::parse(Path::new(NAME), &format!("{key} = {}", property["examples"][0])).unwrap();
        }
        let complaint = <Settings>::parse(Path::new(NAME), "nonsense = 1").unwrap_err().to_string();
        let mut keys = Vec::from_iter(complaint.split('`').skip(3).step_by(2));
        keys.sort();
        assert_eq!(keys, Vec::from_iter(properties.keys()));
    }
}
