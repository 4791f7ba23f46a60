//! The PATH arguments of a command.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use sysm_base::AnyError;
use sysm_base::host::batch::Entry;
use sysm_workspace::choose::{self, Excluded};
use sysm_workspace::journal;
use sysm_workspace::read::is_stdin;

use crate::console;
use crate::error::Error;
use crate::settings::Settings;

#[derive(clap::Args)]
pub(crate) struct Paths {
    /// Files, folders, or `-` for standard input
    #[arg(index = 1, value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// Skip what matches this .gitignore-style pattern when walking a folder; may be repeated
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// Also skip an excluded file that is named as an argument, as a commit hook should
    #[arg(long)]
    force_exclude: bool,

    #[arg(skip)]
    patch_root: OnceLock<PathBuf>,
}

impl Paths {
    pub(crate) fn of(paths: Vec<PathBuf>) -> Self {
        Paths { paths, exclude: Vec::new(), force_exclude: false, patch_root: OnceLock::new() }
    }

    /// Lets the paths be missing before `--`. `mut_arg` would reorder the arguments, and clap would then take none.
    pub(crate) fn allow_after_flags(argument: clap::Arg) -> clap::Arg {
        if argument.get_id() == "paths" { argument.required(false).required_unless_present("flags") } else { argument }
    }

    /// Adds more arguments, and fails if there are still none.
    pub(crate) fn extend(&mut self, paths: Vec<PathBuf>) -> Result<(), Error> {
        self.paths.extend(paths);
        if self.paths.is_empty() { Err(Error::NoPath) } else { Ok(()) }
    }

    pub(crate) fn all(&self) -> &[PathBuf] {
        &self.paths
    }

    pub(crate) fn first(&self) -> &Path {
        self.paths.first().map_or(Path::new("."), PathBuf::as_path)
    }

    pub(crate) fn has_folder(&self) -> bool {
        self.paths.iter().any(|path| path.is_dir())
    }

    pub(crate) fn include_stdin(&self) -> bool {
        self.paths.iter().any(|path| is_stdin(path))
    }

    pub(crate) fn patch_root(&self) -> &Path {
        self.patch_root.get_or_init(|| choose::patch_root(&self.paths))
    }

    /// A folder gives the files whose names `is_source` accepts.
    pub(crate) fn entries(
        &self,
        settings: &Settings,
        is_source: impl Fn(&Path) -> bool,
    ) -> Result<Vec<Entry>, AnyError> {
        let by_flags = choose::patterns(Path::new("."), &self.exclude).map_err(|error| Error::Exclude(error.into()))?;
        let excluded = Excluded { by_flags, by_settings: settings.excluded()?, is_forced: self.force_exclude };
        Ok(choose::entries(&self.paths, &excluded, is_source))
    }
}

/// Tells of each interrupted edit above one of `paths`.
pub(crate) fn report_interrupted<'p>(paths: impl Iterator<Item = &'p Path>) {
    journal::interrupted_above(paths).iter().for_each(|edit| console::note(&format!("{edit}.")));
}
