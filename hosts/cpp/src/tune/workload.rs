//! The commands that build, run and test a program, and what they did before any edit.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use sysm_cpp_profile::Recording;

use super::error::{Fault, TuneError};
use super::observer::Observer;
use super::shell::{Ran, Shell};
use crate::profile::Callgrind;

/// A run is timed again while it has had fewer runs than one of these, in less than its time.
const TIMINGS: [(usize, Duration); 3] =
    [(2, Duration::MAX), (5, Duration::from_secs(10)), (20, Duration::from_secs(1))];

/// A command hangs if it takes this many times as long as it did, and longer than the time here.
const PATIENCE: u32 = 20;
const LEAST_PATIENCE: Duration = Duration::from_secs(30);

/// Counts that differ by more than this part can't be compared.
const MOST_NOISE: f64 = 0.01;

const LINES_SHOWN: usize = 20;

/// Each is a line for the shell.
#[derive(Clone, Copy)]
pub struct Commands<'c> {
    pub build: &'c str,
    pub run: &'c str,
    pub test: Option<&'c str>,
}

/// Other work only ever adds to a run's time, so the shortest counts. The median shows how far it varies.
#[derive(Clone, Copy)]
pub struct Timing {
    pub shortest: Duration,
    pub median: Duration,
}

/// The inner error is the fault of the sources.
pub(super) type Tried<T> = Result<Result<T, Fault>, TuneError>;

pub(super) struct Workload<'w> {
    commands: Commands<'w>,
    observer: &'w dyn Observer,
    shell: Shell,
    pub builds: usize,
    /// What the first run printed. Standard error is only there while it has never varied by itself.
    output: Option<(Vec<u8>, Option<Vec<u8>>)>,
    /// How long the first run and the first test took.
    run_time: Option<Duration>,
    test_time: Option<Duration>,
}

impl<'w> Workload<'w> {
    pub fn new(commands: Commands<'w>, observer: &'w dyn Observer) -> Self {
        Workload { commands, observer, shell: Shell::new(), builds: 0, output: None, run_time: None, test_time: None }
    }

    pub fn build(&mut self, what: &str) -> Tried<()> {
        self.builds += 1;
        self.observer.say(&format!("Build {}: {what}.", self.builds));
        Ok(self.execute("build", Shell::command(self.commands.build), None)?.map(drop))
    }

    pub fn has_tests(&self) -> bool {
        self.commands.test.is_some()
    }

    pub fn test(&mut self) -> Tried<()> {
        let Some(test) = self.commands.test else { return Ok(Ok(())) };
        self.observer.say("  Testing.");
        let ran = self.execute("test", Shell::command(test), self.test_time)?;
        Ok(ran.map(|ran| self.test_time = self.test_time.or(Some(ran.time))))
    }

    /// Runs the program at full speed, and compares its output.
    pub fn run(&mut self, is_edited: bool) -> Tried<Duration> {
        let ran = self.execute("run", Shell::command(self.commands.run), self.run_time)?;
        Ok(ran.and_then(|Ran { stdout, stderr, time, .. }| {
            self.run_time.get_or_insert(time);
            let (first_stdout, first_stderr) =
                self.output.get_or_insert_with(|| (stdout.clone(), Some(stderr.clone())));
            if !is_edited && first_stderr.take_if(|first| *first != stderr).is_some() {
                self.observer
                    .say("  The run's standard error varies by itself, so only its standard output is compared.");
            }
            let is_same = *first_stdout == stdout && first_stderr.as_ref().is_none_or(|first| *first == stderr);
            if is_same { Ok(time) } else { Err(Fault::OtherOutput) }
        }))
    }

    pub fn time(&mut self, is_edited: bool) -> Tried<Timing> {
        self.observer.say("  Timing the run.");
        let mut times = Vec::new();
        while TIMINGS.iter().any(|&(runs, time)| times.len() < runs && times.iter().sum::<Duration>() < time) {
            match self.run(is_edited)? {
                Ok(time) => times.push(time),
                Err(fault) => return Ok(Err(fault)),
            }
        }
        times.sort();
        Ok(Ok(Timing { shortest: times[0], median: times[times.len() / 2] }))
    }

    pub fn count(&self, sources: &[PathBuf]) -> Tried<Recording> {
        self.observer.say("  Counting instructions.");
        let callgrind = Callgrind::new()?;
        let ran = self.execute("run", callgrind.command(self.commands.run), None)?;
        let recording = callgrind.read(sources)?;
        Ok(ran.map(|_| recording))
    }

    /// Counts the same build repeatedly. Gives the lowest count, and how much higher the highest was.
    pub fn count_with_noise(&self, sources: &[PathBuf]) -> Result<(Recording, u64), TuneError> {
        let count = || self.count(sources)?.map_err(TuneError::Unedited);
        let mut all = vec![count()?, count()?];
        // Two counts that vary may be close by chance.
        if all[0].instructions.abs_diff(all[1].instructions) > all[0].instructions / 100_000 {
            all.push(count()?);
        }
        all.sort_by_key(|recording| recording.instructions);
        let (least, most) = (all[0].instructions, all[all.len() - 1].instructions);
        if (most - least) as f64 > least as f64 * MOST_NOISE {
            return Err(TuneError::CountVaries(least, most));
        }
        Ok((all.swap_remove(0), most - least))
    }

    /// `usual` is how long it took before, if it may hang.
    fn execute(&self, name: &'static str, command: Command, usual: Option<Duration>) -> Tried<Ran> {
        let ran = self.shell.run(command, usual.map_or(Duration::MAX, |usual| LEAST_PATIENCE.max(usual * PATIENCE)))?;
        Ok(match ran.status {
            None => Err(Fault::Hung(name)),
            Some(status) if status.success() => Ok(ran),
            Some(status) => {
                let all = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
                let last = all.lines().skip(all.lines().count().saturating_sub(LINES_SHOWN));
                Err(Fault::Failed { command: name, status, output: last.map(|line| format!("{line}\n")).collect() })
            }
        })
    }
}
