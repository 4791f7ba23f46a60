//! What the name of a file says of it.

use std::path::Path;

const SOURCES: &[&str] = &["cpp", "cc", "cxx", "c++", "cp"];
const HEADERS: &[&str] = &["h", "hpp", "hh", "hxx", "h++", "inl", "ipp", "tcc", "tpp", "txx"];

/// A project may name a pipe or a device, which need never end.
pub(super) fn read_regular_file(path: &Path) -> std::io::Result<String> {
    if !path.metadata()?.is_file() {
        return Err(std::io::Error::other("it is not a regular file"));
    }
    std::fs::read_to_string(path)
}

pub(super) fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|extension| known.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

/// Whether `path` is named as a C++ source file is.
pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "C") || has_extension(path, SOURCES)
}

/// Whether `path` is named as a C source file is. Such a file is read for what its functions do, and never edited.
pub fn is_c_source(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "c")
}

/// Whether `path` is named as a C++ header is.
pub fn is_header(path: &Path) -> bool {
    has_extension(path, HEADERS)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Language {
    C,
    Cpp,
}

impl Language {
    /// The language that `path` is compiled as.
    pub(super) fn of(path: &Path, is_forced_cpp: bool) -> Self {
        if is_c_source(path) && !is_forced_cpp { Language::C } else { Language::Cpp }
    }

    /// Its value of `-x`.
    pub(super) fn name(self) -> &'static str {
        match self {
            Language::C => "c",
            Language::Cpp => "c++",
        }
    }
}
