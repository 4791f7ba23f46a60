//! Running the binary, for its time and peak resident memory.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;
use wait4::Wait4;

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// With that of the processes that it started.
    pub processor_seconds: f64,
    pub megabytes: f64,
}

impl Cost {
    /// Any run is quicker.
    pub const UNMEASURED: Cost = Cost { seconds: f64::INFINITY, processor_seconds: 0.0, megabytes: 0.0 };
}

pub struct Sysm {
    binary: PathBuf,
    runs: u32,
    scratch: TempDir,
}

impl Sysm {
    pub fn new(binary: Option<PathBuf>, runs: u32) -> Result<Self> {
        Ok(Sysm { binary: binary.map_or_else(build_release, Ok)?, runs, scratch: TempDir::new()? })
    }

    pub fn binary(&self) -> &Path {
        &self.binary
    }

    /// A path in a folder that is removed at the end.
    pub fn scratch(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub fn command(&self, arguments: &[&str], path: &Path) -> Command {
        let mut command = Command::new(&self.binary);
        command.args(arguments).arg(path);
        command
    }

    /// Compiles `source`, and gives the command that runs it.
    pub fn build(&self, source: &Path, flags: &[&str]) -> Result<Command> {
        let name = source.file_name().context("the source has no name")?;
        let executable = self.scratch(&format!("{}{}.exe", name.display(), flags.concat()));
        self.run_command(self.command(&["build"], source).args(flags).arg("-o").arg(&executable), 0)?;
        Ok(Command::new(executable))
    }

    /// The run of median time.
    pub fn measure(&self, arguments: &[&str], path: &Path, exit_code: i32) -> Result<Cost> {
        Ok(self.measure_in_turns([self.command(arguments, path)], exit_code)?[0])
    }

    /// The run of median time of each. They take turns, so a busy spell of the machine slows them alike.
    /// Each timed run follows an untimed one. Their output is discarded, to keep the disk out of it.
    pub fn measure_in_turns<const N: usize>(&self, mut commands: [Command; N], exit_code: i32) -> Result<[Cost; N]> {
        let mut costs = [(); N].map(|()| Vec::new());
        for _ in 0..self.runs {
            for (command, costs) in commands.iter_mut().zip(&mut costs) {
                // A virtual machine may give idle memory back to its host, and whoever comes next pays to regain it.
                self.time(command.stdout(Stdio::null()), exit_code)?;
                costs.push(self.time(command, exit_code)?);
            }
        }
        Ok(costs.map(|mut costs| {
            costs.sort_by(|one, other| one.seconds.total_cmp(&other.seconds));
            costs[costs.len() / 2]
        }))
    }

    pub fn run(&self, arguments: &[&str], path: &Path, exit_code: i32) -> Result<Cost> {
        self.run_command(&mut self.command(arguments, path), exit_code)
    }

    /// Output goes to files: a child's peak memory starts from its parent's, so this process must stay small.
    pub fn run_command(&self, command: &mut Command, exit_code: i32) -> Result<Cost> {
        self.time(command.stdout(File::create(self.scratch("stdout"))?), exit_code)
    }

    /// Runs `command` by way of the words in `launcher`. GNU time reports the memory, since some programs are smaller
    /// than this one.
    pub fn run_for_peak(&self, launcher: &[&str], command: &Command) -> Result<Cost> {
        let (peak, mut timed) = (self.scratch("peak"), Command::new("/usr/bin/time"));
        timed.args(["-f", "%M", "-o"]).arg(&peak).args(launcher).arg(command.get_program()).args(command.get_args());
        let cost = self.run_command(&mut timed, 0)?;
        let kibibytes: f64 = fs::read_to_string(peak)?.trim().parse().context("GNU time gave no peak memory")?;
        Ok(Cost { megabytes: kibibytes * 1024.0 / 1e6, ..cost })
    }

    fn time(&self, command: &mut Command, exit_code: i32) -> Result<Cost> {
        command.stdin(Stdio::null()).stderr(File::create(self.scratch("stderr"))?);
        let start = Instant::now();
        let used =
            command.spawn().with_context(|| format!("can't run {}", command.get_program().display()))?.wait4()?;
        let seconds = start.elapsed().as_secs_f64();
        ensure!(used.status.code() == Some(exit_code), "{command:?} ended with {}\n{}", used.status, self.stderr()?);
        let processor_seconds = (used.rusage.utime + used.rusage.stime).as_secs_f64();
        Ok(Cost { seconds, processor_seconds, megabytes: used.rusage.maxrss as f64 / 1e6 })
    }

    /// The standard output of the last run.
    pub fn stdout(&self) -> Result<String> {
        Ok(fs::read_to_string(self.scratch("stdout"))?)
    }

    /// The standard error of the last run.
    pub fn stderr(&self) -> Result<String> {
        Ok(fs::read_to_string(self.scratch("stderr"))?)
    }
}

fn build_release() -> Result<PathBuf> {
    let output = Command::new(env!("CARGO"))
        .args(["build", "--release", "-p", "sysm", "--message-format=json-render-diagnostics"])
        .current_dir(workspace())
        .stderr(Stdio::inherit())
        .output()
        .context("can't run cargo")?;
    ensure!(output.status.success(), "the release build failed");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    let binary = messages.flatten().filter_map(|message| message["executable"].as_str().map(PathBuf::from)).last();
    binary.context("cargo built no binary")
}

/// Runs `command` by way of `launcher`, which must become it, and gives its resident memory integrated over time, in MB·s.
/// The sampling takes some of a core, so the run is not one to time.
pub fn memory_load(launcher: &[&str], command: &Command) -> Result<f64> {
    let mut launched = Command::new(launcher[0]);
    launched.args(&launcher[1..]).arg(command.get_program()).args(command.get_args());
    let mut child = launched.stdin(Stdio::null()).stdout(Stdio::null()).spawn()?;
    let (path, mut load, mut sampled) = (format!("/proc/{}/status", child.id()), 0.0, Instant::now());
    // A process that has ended has no such line.
    while let Some((_, rest)) = fs::read_to_string(&path)?.split_once("VmRSS:") {
        let kibibytes: f64 = rest.split_whitespace().next().unwrap_or_default().parse()?;
        let before = std::mem::replace(&mut sampled, Instant::now());
        load += kibibytes * 1024.0 / 1e6 * (sampled - before).as_secs_f64();
        sleep(Duration::from_millis(1));
    }
    let status = child.wait()?;
    ensure!(status.success(), "{launched:?} ended with {status}");
    Ok(load)
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this package is inside the workspace")
}

pub fn percentile(samples: &[f64], percent: usize) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() * percent / 100]
}
