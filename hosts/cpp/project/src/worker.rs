//! A process for each translation unit, so that a crash of libclang loses one file and its memory is always returned.

cfg_select! {
    all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64", target_arch = "riscv64")) => {
        mod sandbox;
        use sandbox::enter as enter_sandbox;
    }
    _ => {
        /// There is none on this system.
        fn enter_sandbox() -> io::Result<()> {
            Ok(())
        }
    }
}

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use sysm_cpp_extract::{Failure, Rereader};

use super::cache::{Cache, Key};
use super::packed::{decode, encode};
use super::resident::{self, Resident};
use super::{Job, UnitResult};

/// The last line that clang prints of its search for headers.
const END_OF_SEARCH: &str = "End of search list.";

/// Has glibc's allocator, which libclang uses, grow in large pages. A tenth of a parse is page faults otherwise.
const LARGE_PAGES: &str = "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=33554432";

/// A way to start a process that calls [`serve`].
#[derive(Clone, Debug)]
pub struct Worker {
    program: PathBuf,
    argument: OsString,
    libclang: PathBuf,
    timeout: Duration,
    pub(super) cache: Option<Arc<Cache>>,
    /// Runs the jobs, instead of a process for each.
    resident: Option<Arc<Resident>>,
    /// Once this is set, no job is started.
    pub cancelled: Arc<AtomicBool>,
}

/// What a process wrote.
struct Answer {
    /// `None` if it was stopped for taking too long.
    status: Option<ExitStatus>,
    output: Vec<u8>,
    log: String,
}

impl Worker {
    /// How long one translation unit may take, unless [`Worker::with_timeout`] says otherwise.
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(300);

    /// This very program, run with `argument`. The error says what to install.
    pub fn of_this_program(argument: impl Into<OsString>) -> Result<Self, String> {
        let program =
            std::env::current_exe().map_err(|error| format!("can't find this program to start it again: {error}"))?;
        let libclang = sysm_cpp_extract::find_libclang()?;
        Ok(Worker {
            program,
            argument: argument.into(),
            libclang,
            timeout: Self::DEFAULT_TIMEOUT,
            cache: None,
            resident: None,
            cancelled: Arc::default(),
        })
    }

    /// The same, stopping any job that takes longer than `timeout`.
    #[must_use]
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Worker { timeout, ..self }
    }

    /// Runs `job` in a new process.
    pub fn run(&self, job: &Job) -> Result<UnitResult, Failure> {
        self.recall(job).unwrap_or_else(|| self.run_afresh(job))
    }

    /// What the cache has for `job`.
    pub(super) fn recall(&self, job: &Job) -> Option<Result<UnitResult, Failure>> {
        Some(self.cache.as_ref()?.recall(job)?.map(|unit| self.attach_to(unit)))
    }

    pub(super) fn run_afresh(&self, job: &Job) -> Result<UnitResult, Failure> {
        self.check_not_cancelled()?;
        if let Some(resident) = &self.resident {
            return resident.run(job, self.timeout).map(|unit| self.attach_to(unit));
        }
        let answer = self.exchange(job).map_err(|error| format!("can't run the C++ reader: {error}"))?;
        let (search, complaints) = answer.log.split_once(END_OF_SEARCH).unwrap_or(("", &answer.log));
        let Some(status) = answer.status else {
            let seconds = self.timeout.as_secs_f64();
            let mut failure = Failure::from(format!("reading it timed out after {seconds} s; --timeout allows more"));
            failure.is_timeout = true;
            return Err(failure);
        };
        let Some(mut outcome) = decode::<Result<UnitResult, Failure>>(&answer.output) else {
            let complaint = complaints.lines().find(|line| !line.is_empty()).map(|line| format!(": {line}"));
            return Err(format!("the C++ reader crashed on it ({status}){}", complaint.unwrap_or_default()).into());
        };
        if let Some(cache) = &self.cache {
            cache.remember(job, searched_folders(search, &job.command.directory), &mut outcome);
        }
        outcome.map(|unit| self.attach_to(unit))
    }

    pub(super) fn check_not_cancelled(&self) -> Result<(), String> {
        if self.cancelled.load(Ordering::Relaxed) { Err("the run was cancelled".into()) } else { Ok(()) }
    }

    /// The same, with `resident` running its jobs.
    pub(super) fn through(&self, resident: Arc<Resident>) -> Self {
        Worker { resident: Some(resident), cancelled: Arc::default(), ..self.without_cache() }
    }

    pub(super) fn without_cache(&self) -> Self {
        Worker { cache: None, ..self.clone() }
    }

    fn attach_to(&self, unit: UnitResult) -> UnitResult {
        UnitResult { worker: Some(self.clone()), ..unit }
    }

    /// A key for this program, and for libclang with the headers that it finds by itself.
    pub(super) fn identity(&self) -> io::Result<Key> {
        let (log, program) =
            rayon::join(|| self.log_of_empty_file(), || std::fs::read(&self.program).map(|it| Key::of(&it)));
        let log = log?;
        Ok(Key::of_value(&(program?, log.lines().next(), searched_folders(&log, Path::new("/")))))
    }

    /// The path of its libclang, and what that says its version is.
    pub fn libclang(&self) -> io::Result<(&Path, String)> {
        Ok((&self.libclang, self.log_of_empty_file()?.lines().next().unwrap_or("it gave no version").into()))
    }

    /// Clang's verbose output for an empty file, which has its version and its search path.
    fn log_of_empty_file(&self) -> io::Result<String> {
        let root = Path::new("/");
        let mut job = Job::new(sysm_cpp_extract::Command::alone(&root.join("empty.cpp"), &[]), super::Task::Check);
        (job.command.directory, job.unsaved) = (root.into(), vec![(job.command.file.clone(), Vec::new())]);
        self.exchange(&job).map(|answer| answer.log)
    }

    /// What starts a process, with pipes to its input and output.
    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        // libclang would otherwise parse on a thread of its own, with a smaller stack.
        command.arg(&self.argument).env("LIBCLANG_PATH", &self.libclang).env("LIBCLANG_NOTHREADS", "1");
        command.env("GLIBC_TUNABLES", std::env::var_os("GLIBC_TUNABLES").unwrap_or(LARGE_PAGES.into()));
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        command
    }

    fn exchange(&self, job: &Job) -> io::Result<Answer> {
        let request = serde_json::to_string(job)? + "\n";
        let mut child = self.command().stderr(Stdio::piped()).spawn()?;
        // The worker ends itself when its input closes, so that stays open until it has ended.
        let pipes = child.stdin.take().zip(child.stdout.take().zip(child.stderr.take()));
        let (mut input, (output, log)) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let (sender, receiver) = mpsc::channel();
        thread::scope(|scope| {
            let log = scope.spawn(|| drain(log));
            scope.spawn(move || sender.send(drain(output)));
            // If this fails, the worker has ended, and its status says more.
            let _ = input.write_all(request.as_bytes());
            let output = receiver.recv_timeout(self.timeout).ok();
            if output.is_none() {
                child.kill()?;
            }
            let status = child.wait()?;
            let status = if output.is_some() { Some(status) } else { None };
            let log = String::from_utf8_lossy(&log.join().unwrap_or_default()).into_owned();
            Ok(Answer { status, output: output.unwrap_or_default(), log })
        })
    }
}

fn drain(mut pipe: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    pipe.read_to_end(&mut bytes).map_or(Vec::new(), |_| bytes)
}

/// The folders in which clang looks for headers, and those in which it would if they existed.
fn searched_folders(log: &str, directory: &Path) -> Vec<PathBuf> {
    let missing =
        log.lines().filter_map(|line| line.strip_prefix("ignoring nonexistent directory \"")?.strip_suffix('"'));
    let listed = log.lines().skip_while(|line| !line.starts_with("#include \"...\" search starts here"));
    missing.chain(listed.filter_map(|line| line.strip_prefix(' '))).map(|folder| directory.join(folder)).collect()
}

/// Reads a job from standard input, runs it, and writes what came of it to standard output.
/// The process ends early if standard input closes, as it does when the parent dies.
///
/// On Linux, this first leaves the whole process unable to start a program or write a file.
pub fn serve() -> io::Result<()> {
    // The sandbox lets no library be loaded.
    sysm_cpp_extract::find_libclang().map_err(io::Error::other)?;
    if std::env::var_os("SYSM_SANDBOX").is_none_or(|setting| setting != "off") {
        enter_sandbox().map_err(|error| {
            io::Error::other(format!(
                "no sandbox can be set up ({error}); for code that you trust, set SYSM_SANDBOX=off"
            ))
        })?;
    }
    let (sender, requests) = mpsc::channel();
    thread::spawn(move || {
        let _ = io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line));
        // An orderly exit would run libclang's destructors under the thread that is parsing.
        let _ = rustix::process::kill_process(rustix::process::getpid(), rustix::process::Signal::KILL);
    });
    let mut rereader = Rereader::default();
    for request in requests {
        let job: Job = serde_json::from_str(&request)?;
        if !job.is_draft {
            return io::stdout().write_all(&encode(&job.run_by(sysm_cpp_extract::extract, true)));
        }
        resident::answer(&job.run_by(|request| rereader.extract(request), false))?;
    }
    Ok(())
}
