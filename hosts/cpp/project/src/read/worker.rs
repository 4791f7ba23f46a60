//! How a worker's process is started.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use sysm_cpp_extract::{Command, Request};

use super::process::{Log, Process};
use crate::error::Error;
use crate::key::Key;

/// Has glibc's allocator, which libclang uses, grow in large pages and keep them for the next unit.
/// A tenth of a parse is page faults otherwise.
const LARGE_PAGES: &str = "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=33554432:\
    glibc.malloc.mmap_threshold=33554432:glibc.malloc.trim_threshold=268435456";

/// A way to start a process that calls [`crate::serve`].
#[derive(Clone, Debug)]
pub struct Worker {
    program: PathBuf,
    argument: OsString,
    libclang: PathBuf,
    /// How long one translation unit may take.
    pub timeout: Duration,
    /// Once this is set, no unit is begun.
    pub cancelled: Arc<AtomicBool>,
}

impl Worker {
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);

    /// This very program, run with `argument`.
    pub fn of_this_program(argument: impl Into<OsString>) -> Result<Self, Error> {
        Ok(Worker {
            program: std::env::current_exe().map_err(|error| Error::NoProgram(error.into()))?,
            argument: argument.into(),
            libclang: sysm_cpp_extract::find_libclang()?,
            timeout: Self::DEFAULT_TIMEOUT,
            cancelled: Arc::default(),
        })
    }

    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Worker { timeout, ..self }
    }

    pub(crate) fn check_not_cancelled(&self) -> Result<(), Error> {
        if self.cancelled.load(Ordering::Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }

    pub(crate) fn start(&self) -> io::Result<Process> {
        let mut command = std::process::Command::new(&self.program);
        // libclang would otherwise parse on a thread of its own, with a smaller stack.
        command.arg(&self.argument).env("LIBCLANG_PATH", &self.libclang).env("LIBCLANG_NOTHREADS", "1");
        command.env("GLIBC_TUNABLES", std::env::var_os("GLIBC_TUNABLES").unwrap_or(LARGE_PAGES.into()));
        Process::start(command)
    }

    /// A key for this program, and for libclang with the headers that it finds by itself.
    pub(crate) fn identity(&self) -> io::Result<Key> {
        let (log, program) =
            rayon::join(|| self.log_of_empty_file(), || std::fs::read(&self.program).map(|it| Key::of(&it)));
        let log = log?;
        Ok(Key::of_value(&(program?, log.version(), log.searched_folders(Path::new("/")))))
    }

    /// Where clang looks for headers when no flag names a folder.
    pub(crate) fn system_folders(&self) -> Vec<PathBuf> {
        self.log_of_empty_file().unwrap_or_default().searched_folders(Path::new("/"))
    }

    /// The path of its libclang, and what that says its version is.
    pub fn libclang(&self) -> io::Result<(&Path, String)> {
        Ok((&self.libclang, self.log_of_empty_file()?.version().unwrap_or("it gave no version").into()))
    }

    fn log_of_empty_file(&self) -> io::Result<Log> {
        let mut request = Request::new(Command::alone(Path::new("/empty.cpp"), &[]));
        (request.command.directory, request.unsaved) = ("/".into(), vec![(request.command.file.clone(), Vec::new())]);
        Ok(self.start()?.ask(&request, self.timeout).1)
    }
}
