//! The files of a command that measures C++, which are checked before anything is run.

use std::path::PathBuf;

use sysm_base::host::Host;
use sysm_base::{AnyError, FileError};
use sysm_cpp::Cpp;
use sysm_workspace::read::check_size;

use crate::paths::Paths;
use crate::settings::Settings;

#[derive(Debug, thiserror::Error)]
#[error("--run and --recording measure C++, and the given paths have none")]
struct NoCpp;

pub(crate) fn cpp_paths(paths: &Paths, settings: &Settings) -> Result<Vec<PathBuf>, AnyError> {
    let paths = Vec::from_iter(paths.entries(settings, |path| Cpp.reads(path))?.into_iter().map(|entry| entry.path));
    if let Some(missing) = paths.iter().find(|path| !path.exists()) {
        check_size(missing).map_err(|error| FileError::new(missing, error))?;
    }
    if paths.iter().any(|path| Cpp.owns(path)) { Ok(paths) } else { Err(NoCpp.into()) }
}
