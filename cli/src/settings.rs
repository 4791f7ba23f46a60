//! `sysm.toml`: the options that a team fixes for a project.

use std::num::NonZero;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::input;
use crate::outcome::Reason;
use crate::render::Format;

const NAME: &str = "sysm.toml";

/// The newest format that this release reads.
const VERSION: u32 = 1;

#[derive(clap::Args)]
pub(crate) struct SettingsArgs {
    /// The settings file [default: the nearest sysm.toml above the first path]
    #[arg(long, global = true, value_name = "FILE", display_order = 101)]
    config: Option<PathBuf>,

    /// Ignore sysm.toml
    #[arg(long, global = true, conflicts_with = "config", display_order = 102)]
    no_config: bool,
}

/// docs/sysm.schema.json describes each key. Paths start from the file's folder.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Settings {
    #[serde(skip)]
    pub(crate) folder: PathBuf,
    version: Option<u32>,
    pub(crate) exclude: Vec<String>,
    pub(crate) build_dir: Option<PathBuf>,
    pub(crate) flags: Vec<String>,
    pub(crate) models: Vec<PathBuf>,
    pub(crate) distrust_libraries: bool,
    pub(crate) refs: bool,
    pub(crate) signatures: bool,
    pub(crate) accept: Vec<String>,
    pub(crate) unsafe_fixes: bool,
    pub(crate) advice: Option<bool>,
    pub(crate) include_utility: Option<bool>,
    pub(crate) format: bool,
    pub(crate) baseline: Option<PathBuf>,
    pub(crate) output_format: Option<Format>,
    pub(crate) jobs: Option<NonZero<u16>>,
    pub(crate) timeout: Option<NonZero<u32>>,
    pub(crate) cache: Option<bool>,
    pub(crate) cache_dir: Option<PathBuf>,
    pub(crate) cache_size: Option<u32>,
}

impl SettingsArgs {
    /// The settings for a command whose first path is `anchor`.
    pub(crate) fn load(&self, anchor: &Path) -> Result<Settings, Reason> {
        let nearest = |start: &Path| {
            // A symbolic link belongs to the project that has the link.
            let folder = if start.is_dir() { start } else { start.parent().filter(|it| it.is_dir())? };
            folder.canonicalize().ok()?.ancestors().map(|folder| folder.join(NAME)).find(|path| path.exists())
        };
        let found = || nearest(&Path::new(".").join(anchor)).or_else(|| nearest(Path::new(".")));
        let Some(path) = self.config.clone().or_else(found).filter(|_| !self.no_config) else {
            return Ok(Settings::default());
        };
        let name = path.display();
        let text = std::fs::read_to_string(&path).map_err(|error| format!("{name}: {}", input::unreadable(error)))?;
        let settings = Settings::parse(&text).map_err(|reason| format!("{name}{reason}"))?;
        Ok(Settings { folder: path.canonicalize().map_err(input::unreadable)?.with_file_name(""), ..settings })
    }
}

impl Settings {
    /// The error follows the file's name.
    fn parse(text: &str) -> Result<Settings, Reason> {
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

    pub(crate) fn path(&self, relative: &Option<PathBuf>) -> Option<PathBuf> {
        relative.as_ref().map(|path| self.folder.join(path))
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
            Settings::parse(&format!("{key} = {}", property["examples"][0])).unwrap();
        }
        let complaint = Settings::parse("nonsense = 1").unwrap_err();
        let mut keys = Vec::from_iter(complaint.split('`').skip(3).step_by(2));
        keys.sort();
        assert_eq!(keys, Vec::from_iter(properties.keys()));
    }
}
