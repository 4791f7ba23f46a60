//! A process for each translation unit, so that a crash of libclang loses one file and its memory is always returned.

use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use sysm_cpp::Failure;

use super::{Job, UnitResult};

/// A way to start a process that calls [`serve`].
#[derive(Clone, Debug)]
pub struct Worker {
    program: PathBuf,
    argument: OsString,
    libclang: PathBuf,
}

impl Worker {
    /// This very program, run with `argument`. The error says what to install.
    pub fn of_this_program(argument: impl Into<OsString>) -> Result<Self, String> {
        let program =
            std::env::current_exe().map_err(|error| format!("can't find this program to start it again: {error}"))?;
        Ok(Worker { program, argument: argument.into(), libclang: sysm_cpp::find_libclang()? })
    }

    /// Runs `job` in a new process.
    pub fn run(&self, job: &Job) -> Result<UnitResult, Failure> {
        let output = self.exchange(job).map_err(|error| format!("can't run the C++ reader: {error}"))?;
        let outcome: Result<UnitResult, Failure> = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| {
            let complaint = String::from_utf8_lossy(&output.stderr);
            let complaint =
                complaint.lines().find(|line| !line.is_empty()).map(|line| format!(": {line}")).unwrap_or_default();
            Err(format!("the C++ reader crashed on it ({}){complaint}", output.status).into())
        });
        outcome.map(|unit| UnitResult { worker: Some(self.clone()), ..unit })
    }

    fn exchange(&self, job: &Job) -> io::Result<std::process::Output> {
        let mut command = Command::new(&self.program);
        // libclang would otherwise parse on a thread of its own, with a smaller stack.
        command.arg(&self.argument).env("LIBCLANG_PATH", &self.libclang).env("LIBCLANG_NOTHREADS", "1");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let sent = child.stdin.take().map_or(Ok(()), |input| serde_json::to_writer(io::BufWriter::new(input), job));
        let output = child.wait_with_output()?;
        sent.map(|()| output).map_err(io::Error::other)
    }
}

/// Reads a job from standard input, runs it, and writes what came of it to standard output.
pub fn serve() -> io::Result<()> {
    let job: Job = serde_json::from_reader(io::stdin().lock())?;
    io::Write::write_all(&mut io::stdout(), &serde_json::to_vec(&job.run())?)
}
