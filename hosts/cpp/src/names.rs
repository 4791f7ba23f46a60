//! What things are called.

use std::path::Path;

/// The argument with which this program must call [`sysm_cpp_project::serve`].
pub const WORKER_COMMAND: &str = "cpp-worker";

/// Whether `path` is named as a C++ source or header is.
pub(crate) fn is_cpp(path: &Path) -> bool {
    sysm_cpp_extract::is_source(path) || sysm_cpp_extract::is_header(path)
}
