//! `sysm.toml`: the options that a team fixes for a project. The command line and the language server both use it.

use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ignore::gitignore::Gitignore;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use sysm_cpp_project::{CacheOptions, Options, Survey, Task, Worker};
use sysm_models::Models;
use sysm_workspace::{patterns, read_text};

/// The name of the file.
pub const NAME: &str = "sysm.toml";

/// The name of the file that an edit of several files leaves behind if it is interrupted.
pub const JOURNAL: &str = ".sysm-journal";

/// The newest format that this release reads.
const VERSION: u32 = 1;

/// docs/sysm.schema.json describes each key. Paths start from the file's folder.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings<Format: Default = String> {
    #[serde(skip)]
    pub folder: PathBuf,
    version: Option<u32>,
    exclude: Vec<String>,
    pub build_dir: Option<PathBuf>,
    flags: Vec<String>,
    pub models: Vec<PathBuf>,
    distrust_libraries: Option<bool>,
    pub refs: bool,
    signatures: bool,
    accept: Vec<String>,
    unsafe_fixes: bool,
    pub advice: Option<bool>,
    include_utility: Option<bool>,
    pub format: bool,
    pub baseline: Option<PathBuf>,
    pub profile: Option<PathBuf>,
    pub output_format: Option<Format>,
    pub jobs: Option<NonZero<u16>>,
    timeout: Option<NonZero<u32>>,
    cache: Option<bool>,
    cache_dir: Option<PathBuf>,
    cache_size: Option<u32>,
}

/// The settings file in `start`, or in the nearest folder above it.
pub fn nearest(start: &Path) -> Option<PathBuf> {
    // A symbolic link belongs to the project that has the link.
    let folder = if start.is_dir() { start } else { start.parent().filter(|it| it.is_dir())? };
    folder.canonicalize().ok()?.ancestors().map(|folder| folder.join(NAME)).find(|path| path.is_file())
}

impl<Format: Default + DeserializeOwned> Settings<Format> {
    /// Reads the file at `path`. The error names it.
    pub fn read(path: &Path) -> Result<Self, String> {
        let settings = Self::parse(&read_text(path)?).map_err(|reason| format!("{}{reason}", path.display()))?;
        let folder = path.canonicalize().map_err(|error| format!("{}: {error}", path.display()))?.with_file_name("");
        // A pipe or a device need never end.
        let mut inputs = settings.models.iter().chain(&settings.baseline).chain(&settings.profile);
        if let Some(odd) = inputs.find(|input| folder.join(input).metadata().is_ok_and(|it| !it.is_file())) {
            return Err(format!("{}: {} is not a regular file", path.display(), odd.display()));
        }
        Ok(Settings { folder, ..settings })
    }

    /// The error starts with `:`, to be put after the file's name.
    fn parse(text: &str) -> Result<Self, String> {
        let describe = |error: toml::de::Error| {
            let before = text.bytes().take(error.span().map_or(0, |span| span.start));
            format!(
                ":{}: {}",
                before.filter(|&byte| byte == b'\n').count() + 1,
                error.message().replace("field", "key")
            )
        };
        let table: toml::Table = text.parse().map_err(describe)?;
        if table.get("version").and_then(toml::Value::as_integer).is_some_and(|version| version > VERSION.into()) {
            return Err(": this version of the settings needs a newer sysm".into());
        }
        if table.contains_key("query-driver") {
            return Err(": `query-driver` runs a program, so only the flag --query-driver can allow it".into());
        }
        toml::from_str(text).map_err(describe)
    }

    /// Resolves one of its paths against the file's folder.
    pub fn path(&self, relative: &Option<PathBuf>) -> Option<PathBuf> {
        relative.as_ref().map(|path| self.folder.join(path))
    }

    /// The patterns of `exclude`.
    pub fn excluded(&self) -> Result<Gitignore, String> {
        patterns(&self.folder, &self.exclude).map_err(|error| format!("{NAME}: exclude: {error}"))
    }

    /// The options for reading C++ that these settings give.
    pub fn survey(&self, task: Task) -> Result<Survey, String> {
        let mut survey = Survey::new(task);
        survey.build = self.path(&self.build_dir);
        survey.project_flags = self.flags.clone();
        survey.cache = (self.cache != Some(false)).then(|| self.cache_options());
        let options = &mut survey.options;
        options.distrusts_libraries = self.distrust_libraries.unwrap_or(true);
        options.omits_include = self.include_utility == Some(false);
        options.models =
            self.models.iter().map(|path| read_models(&self.folder.join(path))).collect::<Result<_, _>>()?;
        Ok(survey)
    }

    /// Sets which edits are offered.
    pub fn choose_edits(&self, options: &mut Options) -> Result<(), String> {
        options.refs = self.refs || self.signatures;
        options.signatures = self.signatures;
        options.unsafe_fixes = self.unsafe_fixes;
        self.accept.iter().try_for_each(|doubt| options.accepted.add(doubt))
    }

    /// Where the cache is and how large, if there is one. `SYSM_CACHE_DIR` outranks the file.
    pub fn cache_options(&self) -> CacheOptions {
        let limit = self.cache_size.map_or(CacheOptions::default().limit, |size| u64::from(size) << 20);
        CacheOptions {
            folder: std::env::var_os("SYSM_CACHE_DIR").filter(|folder| !folder.is_empty()).map(PathBuf::from),
            limit,
            project: self.folder.clone(),
            cache_setting: self.path(&self.cache_dir),
            build_setting: self.path(&self.build_dir),
        }
    }

    /// The limit for one translation unit.
    pub fn timeout(&self) -> Duration {
        self.timeout.map_or(Worker::DEFAULT_TIMEOUT, |seconds| Duration::from_secs(seconds.get().into()))
    }
}

/// The text of a model file that has no errors.
pub fn read_models(path: &Path) -> Result<String, String> {
    let text = read_text(path)?;
    Models::default().add(&text).map_err(|error| format!("{}:{}: {}", path.display(), error.line, error.message))?;
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_schema_has_exactly_the_keys_that_are_read() {
        let schema: serde_json::Value = serde_json::from_str(include_str!("../../../docs/sysm.schema.json")).unwrap();
        let properties = schema["properties"].as_object().unwrap();
        for (key, property) in properties {
            <Settings>::parse(&format!("{key} = {}", property["examples"][0])).unwrap();
        }
        let complaint = <Settings>::parse("nonsense = 1").unwrap_err();
        let mut keys = Vec::from_iter(complaint.split('`').skip(3).step_by(2));
        keys.sort();
        assert_eq!(keys, Vec::from_iter(properties.keys()));
    }
}
