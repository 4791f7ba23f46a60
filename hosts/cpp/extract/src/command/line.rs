//! The command line of one file.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::error::CommandError;
use super::paths::{Language, is_header};
use super::{charset, flags, precompiled, standard};

/// How the names of some libraries' headers start. Builds often find these with `-I`, though their `#if`s are no concern
/// of the project's. A project may keep headers of its own in a folder of the same name.
const LIBRARY_HEADERS: &str = "Eigen/Cholesky Eigen/Core Eigen/Dense Eigen/Eigen Eigen/Geometry Eigen/Householder \
    Eigen/IterativeLinearSolvers Eigen/Jacobi Eigen/LU Eigen/OrderingMethods Eigen/QR Eigen/SVD Eigen/Sparse Eigen/Std \
    Eigen/src/ nlohmann/json.hpp nlohmann/json_fwd.hpp nlohmann/detail/";

/// GCC lets these pass, where clang calls them errors.
const TOLERATED: &[&str] = &[
    "-Wno-c++11-narrowing",
    "-Wno-register",
    "-Wno-enum-constexpr-conversion",
    "-Wno-implicit-function-declaration",
    "-Wno-implicit-int",
    "-Wno-int-conversion",
    "-Wno-incompatible-function-pointer-types",
    "-Wno-unknown-warning-option",
];

/// One way to compile one file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Command {
    /// The file, by an absolute path.
    pub file: PathBuf,
    /// What relative paths in the flags start from.
    pub directory: PathBuf,
    /// The flags for clang, without the compiler's name or the file.
    pub flags: Vec<String>,
    pub(crate) is_alone: bool,
    /// The symbolic link that the compiler is given for the file. Its `#include "…"` lines start from there.
    pub link: Option<PathBuf>,
    /// It is compiled as C++, though it is named as C.
    pub(crate) is_forced_cpp: bool,
}

impl Command {
    /// A file outside any build. It is C++20 unless `flags` say otherwise.
    pub fn alone(file: &Path, flags: &[String]) -> Self {
        let directory = std::env::current_dir().unwrap_or_default();
        let flags = std::iter::once("-std=gnu++20".to_owned()).chain(flags.iter().cloned()).collect();
        Command { file: directory.join(file), directory, flags, is_alone: true, link: None, is_forced_cpp: false }
    }

    /// Its flags, for the file at the absolute `path`, which may be a symbolic link.
    #[must_use]
    pub fn for_file(self, path: &Path) -> Self {
        let file = path.canonicalize().unwrap_or_else(|_| path.into());
        let beside = path.parent().and_then(|folder| folder.canonicalize().ok()).zip(path.file_name());
        let link = beside.map(|(folder, name)| folder.join(name)).filter(|link| *link != file);
        Command { file, link, ..self }
    }

    /// Adds flags as another compiler takes them, less those that would write a file, run a program or load a plugin.
    pub fn add_flags(&mut self, words: &[String]) -> Result<(), CommandError> {
        flags::expand(words, &self.directory).map(|words| self.flags.extend(flags::for_clang(&words)))
    }

    /// Adds flags as they are, but for reading each `@file` and asking for no dependency file.
    pub fn add_trusted_flags(&mut self, words: &[String]) -> Result<(), CommandError> {
        flags::expand(words, &self.directory).map(|words| self.flags.extend(flags::without_dependency_files(words)))
    }

    /// Whether it is of no build, so that the files given with it are all that there is.
    pub fn is_alone(&self) -> bool {
        self.is_alone
    }

    pub fn is_c(&self) -> bool {
        self.language() == Language::C
    }

    fn language(&self) -> Language {
        Language::of(self.path(), self.is_forced_cpp)
    }

    /// The folders that its flags add to the search for headers.
    pub fn include_folders(&self) -> impl Iterator<Item = PathBuf> {
        // `-include` looks in the working folder first.
        self.search_path().map(|(folder, _)| folder).chain(self.forced_names().map(|_| self.directory.join("")))
    }

    /// The folders that its flags name, each with whether it is a system one.
    pub(crate) fn search_path(&self) -> impl Iterator<Item = (PathBuf, bool)> {
        self.flags.iter().enumerate().filter_map(|(index, flag)| {
            let kinds = [("-I", false), ("-iquote", false), ("-isystem", true), ("-idirafter", true)];
            let (joined, is_system) =
                kinds.iter().find_map(|&(it, is_system)| Some((flag.strip_prefix(it)?, is_system)))?;
            let folder = if joined.is_empty() { self.flags.get(index + 1)? } else { joined };
            Some((self.directory.join(folder), is_system))
        })
    }

    /// The words that may name a header which its flags include ahead of the source.
    pub fn forced_names(&self) -> impl Iterator<Item = &str> {
        flags::values_of(&["-include", "-imacros"], &self.flags)
    }

    /// What the compiler is given.
    pub(crate) fn path(&self) -> &Path {
        self.link.as_deref().unwrap_or(&self.file)
    }

    pub(crate) fn clang_flags(&self) -> Vec<String> {
        let language =
            if is_header(self.path()) { "-xc++-header".into() } else { format!("-x{}", self.language().name()) };
        let suits_language = |flag: &&String| match standard::named_by(flag) {
            Some(standard) => standard.contains("++") != self.is_c(),
            None => !(self.is_c() && flag.starts_with("-stdlib=")),
        };
        let directory = format!("-working-directory={}", self.directory.display());
        let own = [&*language, &directory, "-fno-spell-checking", "-ferror-limit=0", "-Wall", "-Wextra", "-Wno-error"];
        let libraries = LIBRARY_HEADERS.split_whitespace().map(|name| format!("--system-header-prefix={name}"));
        let flags = self.flags.iter().filter(suits_language).flat_map(|flag| for_libclang(flag));
        flags.chain(own.iter().chain(TOLERATED).map(|&flag| flag.into())).chain(libraries).collect()
    }

    /// The files that are included ahead of the source, each with its text less any pragma that would make the
    /// project's own headers system ones. CMake writes one for a precompiled header.
    pub(crate) fn patched_headers(&self) -> Vec<(PathBuf, Vec<u8>)> {
        let patch =
            |path: PathBuf| Some((path.clone(), precompiled::without_system_pragmas(&std::fs::read(path).ok()?)?));
        let paths = flags::values_of(&["-include"], &self.flags).map(|name| self.directory.join(name));
        paths.filter(|path| path.canonicalize().is_ok_and(|path| path != self.file)).filter_map(patch).collect()
    }

    /// The last two digits of the standard's year, with 3 for anything before C++11.
    pub(crate) fn standard(&self) -> u32 {
        standard::selected_by(&self.flags)
    }

    /// Whether it compiles a C++ later than C++23, whose library has overloads that no model describes.
    pub fn has_newer_standard(&self) -> bool {
        !self.is_c() && self.standard() > standard::NEWEST_EDITED
    }

    /// Fails if libclang, which knows only UTF-8, may take the `text` of the file at `path` for other code than it is.
    pub(crate) fn check_charset(&self, path: &Path, text: &[u8]) -> Result<(), CommandError> {
        match charset::ambiguous_input(&self.flags) {
            Some(name) if charset::is_misread(text, name) => Err(CommandError::Charset(name.into(), path.into())),
            _ => Ok(()),
        }
    }
}

/// What libclang gets in the place of `flag`, which it may refuse though another compiler takes it.
fn for_libclang(flag: &str) -> Vec<String> {
    match flag.strip_prefix("-mfpmath=") {
        _ if charset::is_flag(flag) => Vec::new(),
        Some("387") => vec!["-U__SSE_MATH__".into(), "-U__SSE2_MATH__".into()],
        Some(units) if units == "both" || units.contains("387") => Vec::new(),
        _ => vec![standard::within_reach(flag)],
    }
}
