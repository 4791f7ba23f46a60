//! Gets a recording: by running a command under heaptrack or callgrind, or from a file.
//!
//! heaptrack's own launcher writes into the program's output, may open a window, and waits for ever if the program never
//! starts. So its two parts are run directly: a library that is loaded into the program, and an interpreter of its stacks.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::os::fd::AsRawFd;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use signal_hook::SigId;
use signal_hook::consts::SIGINT;
use sysm_base::{AnyError, FileError};
use sysm_cpp_profile::{Recording, read_callgrind, read_heaptrack};
use sysm_workspace::read::ReadError;

use super::callgrind::{Callgrind, on_path};
use super::error::{BadEnding, RecordError};

const POLL: Duration = Duration::from_millis(20);

/// A terminal sends SIGINT to the program too. If it is still running after this long, sysm sends the signal itself.
const GRACE: Duration = Duration::from_secs(2);

pub fn open_recording(path: &Path, sources: &[PathBuf]) -> Result<Recording, FileError> {
    let read = || -> Result<_, AnyError> {
        let file = File::open(path).map_err(ReadError::Io)?;
        let data: Box<dyn Read> = match path.extension().and_then(|extension| extension.to_str()) {
            Some("zst") => Box::new(zstd::Decoder::new(file).map_err(ReadError::Io)?),
            Some("gz") => Box::new(flate2::read::MultiGzDecoder::new(file)),
            _ => Box::new(file),
        };
        let mut data = BufReader::new(data);
        let is_callgrind = data.fill_buf().is_ok_and(|start| start.starts_with(b"# callgrind format"));
        Ok(if is_callgrind { read_callgrind([data], sources) } else { read_heaptrack(data) }?)
    };
    read().map_err(|error| FileError::new(path, error))
}

/// A recording, and how the command ended unless it succeeded.
type Recorded = (Recording, Option<BadEnding>);

pub fn record_instructions(command: &str, sources: &[PathBuf]) -> Result<Recorded, RecordError> {
    let (callgrind, interruption) = (Callgrind::new()?, Interruption::catch()?);
    let status = interruption.wait_for(&mut callgrind.command(command).stdout(io::stderr()).spawn()?)?;
    let ending = interruption.release(status);
    let recording = callgrind.read(sources)?;
    match ending {
        Some(ending) if !recording.has_lines_in(sources) => Err(RecordError::EndedEarly(ending)),
        _ => Ok((recording, ending)),
    }
}

pub fn record_allocations(command: &str) -> Result<Recorded, RecordError> {
    let (library, interpreter) = find_heaptrack()?;
    let interruption = Interruption::catch()?;
    // The library opens the pipe by its name, so that the programs that this one starts don't hold it open.
    let (pipe_reader, pipe_writer) = io::pipe()?;
    let pipe = format!("/proc/{}/fd/{}", process::id(), pipe_writer.as_raw_fd());
    // Only the first program of the command gets the variables.
    let script = format!("LD_PRELOAD=\"$1${{LD_PRELOAD:+:$LD_PRELOAD}}\" DUMP_HEAPTRACK_OUTPUT={pipe} {command}");
    let mut program = Command::new("/bin/sh").args(["-c", &script, "sh"]).arg(library).stdout(io::stderr()).spawn()?;
    let mut interpreter = Command::new(interpreter);
    interpreter.stdin(pipe_reader).stdout(Stdio::piped()).stderr(Stdio::null());
    // In a process group of its own, it doesn't get the terminal's SIGINT.
    let mut interpreter = interpreter.process_group(0).spawn()?;
    let stacks = BufReader::new(interpreter.stdout.take().expect("it is piped"));
    let reader = thread::spawn(move || read_heaptrack(stacks));
    let status = interruption.wait_for(&mut program)?;
    drop(pipe_writer);
    let ending = interruption.release(status);
    let recording = reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    interpreter.wait()?;
    match recording {
        Ok(recording) => Ok((recording, ending)),
        Err(_) => Err(ending.map_or(RecordError::NothingRecorded, RecordError::EndedEarly)),
    }
}

/// The library and the interpreter. The launcher is a script that says where they are.
fn find_heaptrack() -> Result<(PathBuf, PathBuf), RecordError> {
    let launcher = on_path("heaptrack").ok_or(RecordError::NoHeaptrack)?.canonicalize()?;
    let script = fs::read_to_string(&launcher).unwrap_or_default();
    let part = |variable: &str, name: &'static str| {
        let folder = script.lines().find_map(|line| line.strip_prefix(variable)).map(|folder| folder.trim_matches('"'));
        let path = folder.and_then(|folder| launcher.with_file_name(folder).join(name).canonicalize().ok());
        path.ok_or_else(|| RecordError::NoPart { launcher: launcher.clone(), part: name })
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

    /// Lets Ctrl-C end sysm again, and says how the command ended unless it succeeded.
    fn release(self, status: ExitStatus) -> Option<BadEnding> {
        sysm_workspace::interrupt::watch();
        signal_hook::low_level::unregister(self.ending);
        let failure = (!status.success()).then_some(BadEnding::Failed(status));
        if self.was_received.load(Ordering::Relaxed) { Some(BadEnding::Interrupted) } else { failure }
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
