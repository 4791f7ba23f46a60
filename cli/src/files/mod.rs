//! Finding the files of a run, reading them, and replacing them safely.

pub(crate) mod input;
pub(crate) mod journal;
pub(crate) mod paths;
pub(crate) mod replace;

use std::path::Path;

use sysm_driver::cpp;

/// Whether `path` is named as a C++ source or header is.
pub(crate) fn is_cpp(path: &Path) -> bool {
    cpp::is_source(path) || cpp::is_header(path)
}
