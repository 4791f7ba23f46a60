//! Finding the files of a run, reading them, and replacing them safely.

pub(crate) mod filter;
pub(crate) mod git;
pub(crate) mod input;
pub(crate) mod interrupt;
pub(crate) mod journal;
pub(crate) mod paths;
pub(crate) mod replace;

use std::path::Path;

/// Whether `path` is named as a C++ source or header is.
pub(crate) fn is_cpp(path: &Path) -> bool {
    sysm_cpp_extract::is_source(path) || sysm_cpp_extract::is_header(path)
}

/// Whether `path` is named as a System M source is.
pub(crate) fn is_system_m(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("sysm"))
}

/// Whether `path` is named as a source or a header in any language that sysm reads.
pub(crate) fn is_source(path: &Path) -> bool {
    is_cpp(path) || sysm_cpp_extract::is_c_source(path) || is_system_m(path)
}

/// The deepest folder that has all of these absolute `paths`.
pub(crate) fn common_folder<'p>(mut paths: impl Iterator<Item = &'p Path>) -> Option<&'p Path> {
    let first = paths.next()?;
    let first = if first.is_dir() { first } else { first.parent()? };
    paths.try_fold(first, |folder, path| folder.ancestors().find(|folder| path.starts_with(folder)))
}
