//! The flags that say how K3 is read and run.

use std::path::PathBuf;

use crate::settings::Settings;

#[derive(clap::Args)]
#[command(next_help_heading = "K3")]
pub(crate) struct IncludeArgs {
    /// A folder in which to look for includes; may be repeated
    #[arg(short = 'I', long = "include", value_name = "DIR", value_parser = folder)]
    folders: Vec<PathBuf>,
}

impl IncludeArgs {
    pub(crate) fn folders(&self, settings: &Settings) -> Vec<PathBuf> {
        self.folders.iter().cloned().chain(settings.include_folders()).collect()
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "K3")]
pub(crate) struct PeerArgs {
    /// A YAML file with one document for each peer [default: one peer]
    #[arg(long, value_name = "FILE")]
    pub(crate) peers: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) include: IncludeArgs,
}

#[derive(Debug, thiserror::Error)]
#[error("there is no such folder")]
struct NoFolder;

fn folder(text: &str) -> Result<PathBuf, NoFolder> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or(NoFolder)
}
