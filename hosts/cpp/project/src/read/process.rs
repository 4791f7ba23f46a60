//! A running worker, which reads one unit after another.

use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use sysm_cpp_extract::{Failure, Request, UNSHARED};

use super::frame;
use crate::packed::{decode, encode};
use crate::unit::Outcome;

#[derive(Debug)]
pub(crate) struct Process {
    child: Child,
    requests: ChildStdin,
    answers: Receiver<Vec<u8>>,
    logs: Receiver<Log>,
}

impl Process {
    pub(super) fn start(mut command: Command) -> io::Result<Self> {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take().zip(child.stderr.take()));
        let (requests, (mut output, errors)) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        let ((give_answer, answers), (give_log, logs)) = (mpsc::channel(), mpsc::channel());
        thread::spawn(move || while frame::read(&mut output).is_ok_and(|answer| give_answer.send(answer).is_ok()) {});
        thread::spawn(move || {
            let lines = BufReader::new(errors).split(b'\n').map_while(Result::ok);
            let mut lines = lines.map(|line| String::from_utf8_lossy(&line).into_owned()).peekable();
            while lines.peek().is_some() {
                let _ = give_log.send(Log(lines.by_ref().take_while(|line| line != frame::END_OF_LOG).collect()));
            }
        });
        Ok(Process { child, requests, answers, logs })
    }

    pub fn is_alive(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// If no answer comes, the process is over.
    pub(super) fn ask(&mut self, request: &Request, timeout: Duration) -> (Outcome, Log) {
        // If this fails, the worker has ended, and its status says more.
        let _ = frame::write(&mut self.requests, &encode(request));
        let answer = self.answers.recv_timeout(timeout).map(|answer| decode(&answer));
        if let Ok(Some(outcome)) = answer {
            return (outcome, self.logs.recv().unwrap_or_default());
        }
        if !matches!(answer, Err(RecvTimeoutError::Disconnected)) {
            let _ = self.child.kill();
        }
        let status = self.child.wait().map_or_else(|error| error.to_string(), |status| status.to_string());
        let log = self.logs.recv().unwrap_or_default();
        let failure = if matches!(answer, Err(RecvTimeoutError::Timeout)) {
            let reason = format!("reading it timed out after {} s; --timeout allows more", timeout.as_secs_f64());
            Failure { is_timeout: true, ..Failure::new(reason) }
        } else {
            let complaint = log.complaint().map(|line| format!(": {line}")).unwrap_or_default();
            Failure::new(format!("the C++ reader crashed on it ({status}){complaint}"))
        };
        (Err(failure), log)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The lines of clang's verbose output for one unit.
#[derive(Debug, Default)]
pub(super) struct Log(Vec<String>);

impl Log {
    const END_OF_SEARCH: &str = "End of search list.";

    pub fn version(&self) -> Option<&str> {
        self.0.first().map(String::as_str)
    }

    /// The folders in which clang looks for headers, and those in which it would if they existed.
    pub fn searched_folders(&self, directory: &Path) -> Vec<PathBuf> {
        let lines = &self.0[..self.0.iter().position(|line| line == Self::END_OF_SEARCH).unwrap_or(0)];
        let missing =
            lines.iter().filter_map(|line| line.strip_prefix("ignoring nonexistent directory \"")?.strip_suffix('"'));
        let listed = lines.iter().skip_while(|line| !line.starts_with("#include \"...\" search starts here"));
        missing.chain(listed.filter_map(|line| line.strip_prefix(' '))).map(|folder| directory.join(folder)).collect()
    }

    /// With `SYSM_LOG=preambles`, says for each unit whether it was read through a shared preamble, or why not.
    pub fn explain_sharing(&self, request: &Request, outcome: &Outcome) {
        if std::env::var_os("SYSM_LOG").is_some_and(|topic| topic == "preambles") {
            let misfits = Vec::from_iter(self.0.iter().filter_map(|line| line.strip_prefix(UNSHARED)));
            let is_shared = outcome.as_ref().is_ok_and(|answer| answer.is_included);
            let how = if is_shared { "shared" } else { "by itself" };
            eprintln!("{}: {}", request.command.file.display(), [&[how][..], &misfits].concat().join("; "));
        }
    }

    fn complaint(&self) -> Option<&String> {
        self.0.rsplit(|line| line == Self::END_OF_SEARCH).next()?.iter().find(|line| !line.is_empty())
    }
}
