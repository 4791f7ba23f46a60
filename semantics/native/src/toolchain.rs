//! The system's C++ compiler.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::{env, fs, io};

use sysm_calculus::MAX_NESTING;

/// The file reader, as an object file.
pub const READER: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/reader.o"));

/// Writes [`READER`] into `folder`, and gives the arguments that make a compiler link it.
pub fn link_reader(folder: &Path) -> io::Result<[OsString; 3]> {
    let object = folder.join("reader.o");
    fs::write(&object, READER)?;
    let drop_unused = if cfg!(target_os = "macos") { "-Wl,-dead_strip" } else { "-Wl,--gc-sections" };
    Ok([object.into(), "-ldl".into(), drop_unused.into()])
}

/// What a source file needs beyond the usual.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    pub exceptions: bool,
    pub reader: bool,
    pub mpi: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum ToolchainError {
    #[error("{0} has a quote that is never closed, or ends in a backslash")]
    Unsplittable(&'static str),
    #[error("the C++ compiler `{}` wasn't found; install {}, or name a compiler in {}", .0.name(), .0.source, .0.variable)]
    Missing(Compiler),
    #[error("can't start the C++ compiler `{}`, which {} can replace: {kind}", .0.name(), .0.variable, kind = .1)]
    NotStarted(Compiler, io::ErrorKind),
    #[error("the C++ compiler `{}` failed ({status}); check {} and CXXFLAGS, or see its input with `--emit cpp`", .0.name(), .0.variable, status = .1)]
    Failed(Compiler, ExitStatus),
    #[error("the C++ compiler `{}` made no executable; check {} and CXXFLAGS", .0.name(), .0.variable)]
    NoOutput(Compiler),
    #[error("can't write the compiler's input to a temporary file: {0}")]
    NotWritten(io::ErrorKind),
}

#[derive(Clone, Debug)]
pub struct Compiler {
    /// A program and its first arguments.
    words: Vec<OsString>,
    /// The environment variable that names it.
    variable: &'static str,
    /// What to install to get it.
    source: &'static str,
}

impl Compiler {
    fn new(given: &OsStr, usual: &str, variable: &'static str, source: &'static str) -> Result<Self, ToolchainError> {
        let words = Some(split(given, variable)?).filter(|words| !words.is_empty());
        Ok(Compiler { words: words.unwrap_or_else(|| vec![usual.into()]), variable, source })
    }

    fn name(&self) -> std::ffi::os_str::Display<'_> {
        self.words[0].display()
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]).stdin(Stdio::null());
        command
    }

    fn is_clang(&self) -> bool {
        let version = self.command().arg("--version").output();
        version.is_ok_and(|version| String::from_utf8_lossy(&version.stdout).contains("clang"))
    }
}

fn split(text: &OsStr, variable: &'static str) -> Result<Vec<OsString>, ToolchainError> {
    let words = shlex::bytes::split(text.as_bytes()).ok_or(ToolchainError::Unsplittable(variable))?;
    Ok(Vec::from_iter(words.into_iter().map(OsString::from_vec)))
}

#[derive(Clone, Debug)]
pub struct Toolchain {
    compiler: Compiler,
    /// What replaces it for MPI, not yet split into words. If it is empty, that is `mpicxx`.
    for_mpi: OsString,
    flags: Vec<OsString>,
}

impl Toolchain {
    /// The one that `CXX`, `MPICXX` and `CXXFLAGS` describe.
    pub fn from_environment() -> Result<Self, ToolchainError> {
        let [compiler, for_mpi, flags] =
            ["CXX", "MPICXX", "CXXFLAGS"].map(|name| env::var_os(name).unwrap_or_default());
        Ok(Toolchain { for_mpi, ..Toolchain::new(compiler, flags)? })
    }

    /// Both are split into words as a shell would. An empty `compiler` is `c++`.
    pub fn new(compiler: impl AsRef<OsStr>, flags: impl AsRef<OsStr>) -> Result<Self, ToolchainError> {
        Ok(Toolchain {
            compiler: Compiler::new(compiler.as_ref(), "c++", "CXX", "g++ or clang++")?,
            for_mpi: OsString::new(),
            flags: split(flags.as_ref(), "CXXFLAGS")?,
        })
    }

    /// Compiles `cpp` within `folder`, which is absolute, and gives the executable. The compiler's messages go to
    /// standard error.
    pub fn compile(&self, cpp: &str, needs: Needs, folder: &Path) -> Result<PathBuf, ToolchainError> {
        let (source, executable) = (folder.join("program.cpp"), folder.join("program"));
        fs::write(&source, cpp).map_err(|error| ToolchainError::NotWritten(error.kind()))?;
        let compiler = match needs.mpi {
            true => Compiler::new(&self.for_mpi, "mpicxx", "MPICXX", "Open MPI or MPICH")?,
            false => self.compiler.clone(),
        };
        let mut command = compiler.command();
        command
            .args(["-std=c++17", "-O2", "-ffp-contract=off", "-pthread", "-fno-threadsafe-statics"])
            .args((!needs.exceptions).then_some("-fno-exceptions"));
        // One bracket of System M can become several of C++, and clang allows only 256.
        command.args(compiler.is_clang().then(|| format!("-fbracket-depth={}", 16 * MAX_NESTING)));
        command.arg(&source);
        if needs.reader {
            command.args(link_reader(folder).map_err(|error| ToolchainError::NotWritten(error.kind()))?);
        }
        // A library among the flags must follow the source that needs it.
        command.args(&self.flags).arg("-o").arg(&executable);
        match command.stdout(io::stderr()).status().map_err(|error| error.kind()) {
            Err(io::ErrorKind::NotFound) => Err(ToolchainError::Missing(compiler)),
            Err(kind) => Err(ToolchainError::NotStarted(compiler, kind)),
            Ok(status) if !status.success() => Err(ToolchainError::Failed(compiler, status)),
            Ok(_) if !executable.is_file() => Err(ToolchainError::NoOutput(compiler)),
            Ok(_) => Ok(executable),
        }
    }
}
