//! A worker's process that stays, and keeps the preamble of one unit from draft to draft.

use std::io::{self, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use sysm_cpp_extract::Failure;

use super::packed::{decode, encode};
use super::{Job, UnitResult, Worker};

#[derive(Debug)]
pub(super) struct Resident(Mutex<Process>);

#[derive(Debug)]
struct Process {
    child: Child,
    answers: Receiver<Vec<u8>>,
}

impl Resident {
    pub fn start(worker: &Worker) -> io::Result<Self> {
        let mut child = worker.command().stderr(Stdio::null()).spawn()?;
        let (mut output, (sender, answers)) = (child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?, mpsc::channel());
        thread::spawn(move || {
            while let Ok(answer) = read_answer(&mut output) {
                if sender.send(answer).is_err() {
                    break;
                }
            }
        });
        Ok(Resident(Mutex::new(Process { child, answers })))
    }

    pub fn is_alive(&self) -> bool {
        matches!(self.0.lock().unwrap_or_else(PoisonError::into_inner).child.try_wait(), Ok(None))
    }

    pub fn run(&self, job: &Job, timeout: Duration) -> Result<UnitResult, Failure> {
        let mut process = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let request = serde_json::to_string(job).map_err(|error| error.to_string())? + "\n";
        let is_sent = process.child.stdin.as_mut().is_some_and(|input| input.write_all(request.as_bytes()).is_ok());
        let answer = if is_sent { process.answers.recv_timeout(timeout).ok() } else { None };
        answer.and_then(|answer| decode(&answer)).unwrap_or_else(|| {
            // A late answer would be taken for the next job's.
            process.stop();
            Err("the C++ reader gave no answer".to_owned().into())
        })
    }
}

impl Process {
    fn stop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}

/// The process's side: writes what came of one job, after its length.
pub(super) fn answer(outcome: &Result<UnitResult, Failure>) -> io::Result<()> {
    let (bytes, mut output) = (encode(outcome), io::stdout().lock());
    output.write_all(&(bytes.len() as u64).to_le_bytes())?;
    output.write_all(&bytes)?;
    output.flush()
}

fn read_answer(output: &mut impl Read) -> io::Result<Vec<u8>> {
    let (mut length, mut bytes) = ([0; size_of::<u64>()], Vec::new());
    output.read_exact(&mut length)?;
    output.take(u64::from_le_bytes(length)).read_to_end(&mut bytes).map(|_| bytes)
}
