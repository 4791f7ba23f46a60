//! Runs the user's commands, each in a process group that ends with sysm.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::process::CommandExt;
use std::process::{Command, ExitStatus, Stdio};
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group, test_kill_process_group};
use sysm_workspace::interrupt::Uninterrupted;

/// A build gets this long to remove what it has half made.
const GRACE: Duration = Duration::from_secs(2);
const POLL: Duration = Duration::from_millis(20);

pub(super) struct Ran {
    /// `None` if it ran out of time.
    pub status: Option<ExitStatus>,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    pub time: Duration,
}

pub(super) struct Shell {
    /// The group that is running, or 0.
    group: Arc<AtomicI32>,
}

impl Shell {
    pub fn new() -> Self {
        let group = Arc::new(AtomicI32::new(0));
        let shared = group.clone();
        Uninterrupted::begin().undo_on_signal(move |_| Pid::from_raw(shared.load(Ordering::SeqCst)).map_or((), end));
        Shell { group }
    }

    pub fn command(script: &str) -> Command {
        let mut command = Command::new("/bin/sh");
        command.args(["-c", script]);
        command
    }

    pub fn run(&self, mut command: Command, limit: Duration) -> io::Result<Ran> {
        // A pipe would be held open by any daemon that a build starts.
        let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
        command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).process_group(0);
        let (whole, start) = (Uninterrupted::begin(), Instant::now());
        let mut child = command.spawn()?;
        let group = Pid::from_child(&child);
        self.group.store(group.as_raw_nonzero().get(), Ordering::SeqCst);
        drop(whole);
        let (sender, ending) = mpsc::channel();
        thread::spawn(move || sender.send(child.wait()));
        let status = ending.recv_timeout(limit).inspect_err(|_| end(group)).ok().transpose()?;
        let time = start.elapsed();
        // If a signal has ended it, sysm goes no further than this.
        let _whole = Uninterrupted::begin();
        self.group.store(0, Ordering::SeqCst);
        Ok(Ran { status, stdout: contents(stdout)?, stderr: contents(stderr)?, time })
    }
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes).map(|_| bytes)
}

/// A group that has ended meanwhile needs no signal.
fn end(group: Pid) {
    let (_, start) = (kill_process_group(group, Signal::TERM), Instant::now());
    while test_kill_process_group(group).is_ok() {
        if start.elapsed() > GRACE {
            let _ = kill_process_group(group, Signal::KILL);
            break;
        }
        thread::sleep(POLL);
    }
}
