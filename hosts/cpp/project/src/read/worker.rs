//! How a worker's process is started.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use sysm_cpp_extract::{Command, MissingLibclang, Request};

use super::process::{Log, Process};
use crate::error::Error;
use crate::tools::Tools;

/// Has glibc's allocator, which libclang uses, grow in large pages and keep them for the next unit.
/// A tenth of a parse is page faults otherwise.
const LARGE_PAGES: &str = "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=33554432:\
    glibc.malloc.mmap_threshold=33554432:glibc.malloc.trim_threshold=268435456";

/// A way to start a process that calls [`crate::serve`].
#[derive(Clone, Debug)]
pub struct Worker {
    pub(crate) program: PathBuf,
    argument: OsString,
    /// Loading it takes longer than a run that the cache answers, so it is found only once it is needed.
    libclang: Arc<OnceLock<Result<PathBuf, MissingLibclang>>>,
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
            libclang: Arc::default(),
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

    pub(crate) fn find_libclang(&self) -> Result<&Path, Error> {
        self.libclang.get_or_init(sysm_cpp_extract::find_libclang).as_deref().map_err(|error| error.clone().into())
    }

    pub(crate) fn start(&self) -> Result<Process, Error> {
        let mut command = std::process::Command::new(&self.program);
        // libclang would otherwise parse on a thread of its own, with a smaller stack.
        command.arg(&self.argument).env("LIBCLANG_PATH", self.find_libclang()?).env("LIBCLANG_NOTHREADS", "1");
        command.env("GLIBC_TUNABLES", std::env::var_os("GLIBC_TUNABLES").unwrap_or(LARGE_PAGES.into()));
        Ok(Process::start(command)?)
    }

    pub(crate) fn tools(&self) -> Result<Tools, Error> {
        let log = self.log_of_empty_file()?;
        let (version, folders) = (log.version().unwrap_or_default(), log.searched_folders(Path::new("/")));
        Ok(Tools::new(&self.program, self.find_libclang()?, version, folders)?)
    }

    /// The path of its libclang, and what that says its version is.
    pub fn libclang(&self) -> Result<(&Path, String), Error> {
        Ok((self.find_libclang()?, self.log_of_empty_file()?.version().unwrap_or("it gave no version").into()))
    }

    fn log_of_empty_file(&self) -> Result<Log, Error> {
        let mut request = Request::new(Command::alone(Path::new("/empty.cpp"), &[]));
        (request.command.directory, request.unsaved) = ("/".into(), vec![(request.command.file.clone(), Vec::new())]);
        Ok(self.start()?.ask(&request, self.timeout).1)
    }
}
