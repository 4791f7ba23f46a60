//! Gets a recording: by running a command under heaptrack, or from a file.
//!
//! heaptrack's own launcher writes into the program's output, may open a window, and waits for ever if the program never
//! starts. So its two parts are run directly: a library that is loaded into the program, and an interpreter of its stacks.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, thread};

use rustix::process::{Pid, Signal, kill_process};
use signal_hook::SigId;
use signal_hook::consts::SIGINT;
use sysm_cpp_profile::Recording;

use crate::files::input;
use crate::outcome::{Reason, describe_io};

const MISSING: &str =
    "heaptrack isn't on the PATH; install it (on Debian, `apt install heaptrack`), or give --recording";

const NOTHING_RECORDED: &str = "nothing was recorded; the command must begin with the program, which must be linked \
                                dynamically, and must neither call `_exit` nor close files that it didn't open";

const POLL: Duration = Duration::from_millis(20);

/// A terminal sends SIGINT to the program too. If it is still running after this long, sysm sends the signal itself.
const GRACE: Duration = Duration::from_secs(2);

pub(super) fn open(path: &Path) -> Result<Recording, Reason> {
    let read = || {
        let file = File::open(path).map_err(input::unreadable)?;
        let data: Box<dyn Read> = match path.extension().and_then(|extension| extension.to_str()) {
            Some("zst") => Box::new(zstd::Decoder::new(file).map_err(input::unreadable)?),
            Some("gz") => Box::new(flate2::read::MultiGzDecoder::new(file)),
            _ => Box::new(file),
        };
        Recording::read(BufReader::new(data))
    };
    read().map_err(|reason| format!("{}: {reason}", path.display()))
}

/// Also gives a sentence on how the command ended, unless it succeeded.
pub(super) fn run(command: &str) -> Result<(Recording, Option<String>), Reason> {
    let (library, interpreter) = find_heaptrack()?;
    let failed = |error: io::Error| format!("can't run the command: {}", describe_io(&error));
    let interruption = Interruption::catch().map_err(failed)?;
    // The library opens the pipe by its name, so that the programs that this one starts don't hold it open.
    let (pipe_reader, pipe_writer) = io::pipe().map_err(failed)?;
    let pipe = format!("/proc/{}/fd/{}", process::id(), pipe_writer.as_raw_fd());
    // Only the first program of the command gets the variables.
    let script = format!("LD_PRELOAD=\"$1${{LD_PRELOAD:+:$LD_PRELOAD}}\" DUMP_HEAPTRACK_OUTPUT={pipe} {command}");
    let mut program = Command::new("/bin/sh")
        .args(["-c", &script, "sh"])
        .arg(library)
        .stdout(io::stderr())
        .spawn()
        .map_err(failed)?;
    let mut interpreter = Command::new(interpreter);
    interpreter.stdin(pipe_reader).stdout(Stdio::piped()).stderr(Stdio::null());
    // In a process group of its own, it doesn't get the terminal's SIGINT.
    let mut interpreter = interpreter.process_group(0).spawn().map_err(failed)?;
    let stacks = BufReader::new(interpreter.stdout.take().expect("it is piped"));
    let reader = thread::spawn(move || Recording::read(stacks));
    let status = interruption.wait_for(&mut program).map_err(failed)?;
    drop(pipe_writer);
    let was_interrupted = interruption.release();
    let recording = reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    interpreter.wait().map_err(failed)?;
    let ending = match status {
        _ if was_interrupted => Some("was interrupted".into()),
        _ if status.success() => None,
        _ => Some(format!("failed ({status})")),
    };
    match (recording, ending) {
        (Ok(recording), ending) => {
            Ok((recording, ending.map(|how| format!("The command {how}. This is what was recorded until then."))))
        }
        (Err(_), Some(how)) => Err(format!("the command {how} before anything was recorded")),
        (Err(_), None) => Err(NOTHING_RECORDED.into()),
    }
}

/// The library and the interpreter. The launcher is a script that says where they are.
fn find_heaptrack() -> Result<(PathBuf, PathBuf), Reason> {
    let folders = Vec::from_iter(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    let launcher = folders.iter().find_map(|folder| folder.join("heaptrack").canonicalize().ok()).ok_or(MISSING)?;
    let script = fs::read_to_string(&launcher).unwrap_or_default();
    let part = |variable: &str, name: &str| {
        let folder = script.lines().find_map(|line| line.strip_prefix(variable)).map(|folder| folder.trim_matches('"'));
        let path = folder.and_then(|folder| launcher.with_file_name(folder).join(name).canonicalize().ok());
        path.ok_or_else(|| {
            format!("{} doesn't lead to {name}; record with it, and give --recording", launcher.display())
        })
    };
    Ok((part("LIB_REL_PATH=", "libheaptrack_preload.so")?, part("LIBEXEC_REL_PATH=", "heaptrack_interpret")?))
}

/// Makes Ctrl-C end the program and not sysm, for as long as the program runs.
struct Interruption {
    was_received: Arc<AtomicBool>,
    is_released: Arc<AtomicBool>,
    /// What ends sysm once it is released.
    ending: SigId,
}

impl Interruption {
    fn catch() -> io::Result<Self> {
        let (was_received, is_released) = <(Arc<AtomicBool>, Arc<AtomicBool>)>::default();
        let ending = signal_hook::flag::register_conditional_default(SIGINT, is_released.clone())?;
        signal_hook::flag::register(SIGINT, was_received.clone())?;
        Ok(Interruption { was_received, is_released, ending })
    }

    fn wait_for(&self, program: &mut Child) -> io::Result<ExitStatus> {
        let mut waited = Duration::ZERO;
        loop {
            if let Some(status) = program.try_wait()? {
                return Ok(status);
            }
            thread::sleep(POLL);
            if self.was_received.load(Ordering::Relaxed) {
                waited += POLL;
            }
            if waited == GRACE {
                interrupt(program);
                // If the program ignores that too, the next Ctrl-C ends sysm.
                self.is_released.store(true, Ordering::Relaxed);
            }
        }
    }

    /// Lets Ctrl-C end sysm again, and says whether it was pressed.
    fn release(self) -> bool {
        crate::files::interrupt::watch();
        signal_hook::low_level::unregister(self.ending);
        self.was_received.load(Ordering::Relaxed)
    }
}

/// The shell waits for its children, and passes no signal on to them.
fn interrupt(shell: &Child) {
    let children = fs::read_to_string(format!("/proc/{0}/task/{0}/children", shell.id())).unwrap_or_default();
    let children = children.split_whitespace().filter_map(|child| Pid::from_raw(child.parse().ok()?));
    for process in children.chain([Pid::from_child(shell)]) {
        // One that has ended meanwhile needs no signal.
        let _ = kill_process(process, Signal::INT);
    }
}
