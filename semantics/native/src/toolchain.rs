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
pub fn link_reader(folder: &Path) -> io::Result<[OsString; 2]> {
    let object = folder.join("reader.o");
    fs::write(&object, READER)?;
    Ok([object.into(), "-ldl".into()])
}

/// What a source file needs beyond the usual.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    pub exceptions: bool,
    pub reader: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum ToolchainError {
    #[error("{0} has a quote that is never closed, or ends in a backslash")]
    Unsplittable(&'static str),
    #[error("the C++ compiler `{0}` wasn't found; install g++ or clang++, or name a compiler in CXX")]
    Missing(String),
    #[error("can't start the C++ compiler `{0}`, which CXX can replace: {1}")]
    NotStarted(String, io::ErrorKind),
    #[error("the C++ compiler `{0}` failed ({1}); check CXX and CXXFLAGS, or see its input with `--emit cpp`")]
    Failed(String, ExitStatus),
    #[error("the C++ compiler `{0}` made no executable; check CXX and CXXFLAGS")]
    NoOutput(String),
    #[error("can't write the compiler's input to a temporary file: {0}")]
    NotWritten(io::ErrorKind),
}

#[derive(Clone, Debug)]
pub struct Toolchain {
    /// A program and its first arguments.
    compiler: Vec<OsString>,
    flags: Vec<OsString>,
}

impl Toolchain {
    /// The one that `CXX` and `CXXFLAGS` describe.
    pub fn from_environment() -> Result<Self, ToolchainError> {
        let [compiler, flags] = ["CXX", "CXXFLAGS"].map(|name| env::var_os(name).unwrap_or_default());
        Toolchain::new(compiler, flags)
    }

    /// Both are split into words as a shell would. An empty `compiler` is `c++`.
    pub fn new(compiler: impl AsRef<OsStr>, flags: impl AsRef<OsStr>) -> Result<Self, ToolchainError> {
        let split = |text: &OsStr, name| {
            let words = shlex::bytes::split(text.as_bytes()).ok_or(ToolchainError::Unsplittable(name))?;
            Ok(Vec::from_iter(words.into_iter().map(OsString::from_vec)))
        };
        let compiler = Some(split(compiler.as_ref(), "CXX")?).filter(|words| !words.is_empty());
        Ok(Toolchain {
            compiler: compiler.unwrap_or_else(|| vec!["c++".into()]),
            flags: split(flags.as_ref(), "CXXFLAGS")?,
        })
    }

    /// Compiles `cpp` within `folder`, which is absolute, and gives the executable. The compiler's messages go to
    /// standard error.
    pub fn compile(&self, cpp: &str, needs: Needs, folder: &Path) -> Result<PathBuf, ToolchainError> {
        let (source, executable) = (folder.join("program.cpp"), folder.join("program"));
        fs::write(&source, cpp).map_err(|error| ToolchainError::NotWritten(error.kind()))?;
        let mut command = self.command();
        command
            .args(["-std=c++17", "-O2", "-ffp-contract=off", "-pthread", "-fno-threadsafe-statics"])
            .args((!needs.exceptions).then_some("-fno-exceptions"));
        // One bracket of System M can become several of C++, and clang allows only 256.
        command.args(self.is_clang().then(|| format!("-fbracket-depth={}", 16 * MAX_NESTING)));
        command.arg(&source);
        if needs.reader {
            command.args(link_reader(folder).map_err(|error| ToolchainError::NotWritten(error.kind()))?);
        }
        // A library among the flags must follow the source that needs it.
        command.args(&self.flags).arg("-o").arg(&executable);
        let name = self.compiler[0].to_string_lossy().into_owned();
        match command.stdout(io::stderr()).status().map_err(|error| error.kind()) {
            Err(io::ErrorKind::NotFound) => Err(ToolchainError::Missing(name)),
            Err(kind) => Err(ToolchainError::NotStarted(name, kind)),
            Ok(status) if !status.success() => Err(ToolchainError::Failed(name, status)),
            Ok(_) if !executable.is_file() => Err(ToolchainError::NoOutput(name)),
            Ok(_) => Ok(executable),
        }
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.compiler[0]);
        command.args(&self.compiler[1..]).stdin(Stdio::null());
        command
    }

    fn is_clang(&self) -> bool {
        let version = self.command().arg("--version").output();
        version.is_ok_and(|version| String::from_utf8_lossy(&version.stdout).contains("clang"))
    }
}
