//! Using a profile that was saved.

use std::path::Path;

use sysm_base::FileError;
use sysm_cpp_profile::SavedProfile;
use sysm_workspace::read_text;

pub fn read_profile(path: &Path) -> Result<SavedProfile, FileError> {
    SavedProfile::parse(&read_text(path)?).map_err(|error| FileError::new(path, error))
}
