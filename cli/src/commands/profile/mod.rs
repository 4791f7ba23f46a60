//! `sysm profile`, for a System M program or a C++ one.

mod cpp;
mod page;
mod system_m;

use std::path::{Path, PathBuf};

use crate::commands::run_args::RunArgs;
use crate::console::{self, allocations, grouped};
use crate::cpp::CppArgs;
use crate::files::input;
use crate::files::is_cpp;
use crate::files::paths::Paths;
use crate::files::replace;
use crate::outcome::{Outcome, Reason};
use crate::settings::Settings;

/// The JSON has the rest.
const SITES_SHOWN: usize = 20;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,

    /// For C++: the shell command to measure, which begins with a program built with -g
    #[arg(long, value_name = "COMMAND", conflicts_with = "RunArgs")]
    run: Option<String>,

    /// For C++: a recording that heaptrack made, instead of a command
    #[arg(long, value_name = "FILE", conflicts_with_all = ["run", "RunArgs"])]
    recording: Option<PathBuf>,

    /// Also write the profile to this file, as one self-contained page
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,

    /// How to print the profile
    #[arg(long, value_name = "FORMAT", default_value = "full")]
    output_format: Format,

    #[command(flatten, next_help_heading = "System M")]
    machine: RunArgs,

    #[command(flatten)]
    cpp: CppArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// The totals and the dearest sites
    Full,
    /// One object, with every site
    Json,
}

impl Args {
    /// The path above which the settings are. Only C++ has any.
    pub(crate) fn anchor(&self) -> Option<&Path> {
        (self.run.is_some() || self.recording.is_some()).then(|| self.paths.first())
    }

    /// Why the page must not go where `--html` says.
    fn check_page(&self, program: Option<&PathBuf>) -> Result<(), Reason> {
        let Some(out) = &self.html else { return Ok(()) };
        if input::is_stdin(out) {
            return Err("--html needs a file's name, since the profile goes to standard output".into());
        }
        let is_out =
            |path: &PathBuf| path.canonicalize().is_ok_and(|path| out.canonicalize().is_ok_and(|out| out == path));
        if self.paths.all().iter().chain(&self.recording).chain(program).any(is_out) || (is_cpp(out) && out.exists()) {
            return Err(format!("{}: --html would overwrite the program", out.display()));
        }
        Ok(())
    }

    /// Gives `outcome`, unless the page is asked for and can't be written.
    fn write_page(&self, outcome: Outcome, page: impl FnOnce() -> Result<String, Reason>) -> Outcome {
        let Some(out) = &self.html else { return outcome };
        match page().and_then(|page| replace::create(out, page.as_bytes())) {
            Ok(()) => outcome,
            Err(reason) => console::fail(format!("{}: {reason}", out.display())),
        }
    }
}

pub(crate) fn run(args: &Args, settings: &Settings) -> Outcome {
    let outcome = args.check_page(None).and_then(|()| match args.paths.all() {
        _ if args.anchor().is_some() => cpp::run(args, settings),
        [file] if !is_cpp(file) && !file.is_dir() => Ok(system_m::run(args, file)),
        _ => Err("name one System M program, or for C++ say what to measure with --run or --recording".into()),
    });
    outcome.unwrap_or_else(console::fail)
}

/// `part` as a share of `whole`, which is never rounded to nothing or to everything.
fn percent(part: u64, whole: u64) -> String {
    let share = 100.0 * part as f64 / whole.max(1) as f64;
    match share {
        _ if part == 0 => "0%".into(),
        _ if part == whole => "100%".into(),
        ..0.1 => "under 0.1%".into(),
        99.9.. => "over 99.9%".into(),
        _ => format!("{share:.1}%"),
    }
}

/// The sites to list, and a line about any others.
fn dearest<T>(sites: &[T]) -> (&[T], Option<String>) {
    let (shown, rest) = sites.split_at(sites.len().min(SITES_SHOWN));
    let more =
        || format!("... and {}; `--output-format json` lists them all.", console::counted(rest.len(), "more site"));
    (shown, (!rest.is_empty()).then(more))
}
