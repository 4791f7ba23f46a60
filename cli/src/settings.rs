//! Which `sysm.toml` a command uses.

use std::path::{Path, PathBuf};

use sysm_workspace::settings;
use sysm_workspace::settings::SettingsError;

pub(crate) type Settings = settings::Settings<Format>;

/// How findings are printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Format {
    /// Each finding with its source lines
    #[default]
    Full,
    /// One line per finding
    Concise,
    /// One JSON array
    Json,
    /// One SARIF 2.1.0 log
    Sarif,
    /// GitHub Actions annotations
    Github,
}

#[derive(clap::Args)]
pub(crate) struct SettingsArgs {
    /// The settings file [default: the nearest sysm.toml above the first path]
    #[arg(long, global = true, value_name = "FILE", display_order = 101)]
    config: Option<PathBuf>,

    /// Ignore sysm.toml
    #[arg(long, global = true, conflicts_with = "config", display_order = 102)]
    no_config: bool,
}

impl SettingsArgs {
    /// The settings for a command whose first path is `anchor`.
    pub(crate) fn load(&self, anchor: &Path) -> Result<Settings, SettingsError> {
        let found = || settings::nearest(&Path::new(".").join(anchor)).or_else(|| settings::nearest(Path::new(".")));
        match self.config.clone().or_else(found) {
            Some(path) if !self.no_config => Settings::read(&path),
            _ => Ok(Settings::default()),
        }
    }
}
