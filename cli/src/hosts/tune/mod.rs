//! `sysm tune`.

mod markdown;

use std::path::Path;

use sysm_base::progress::Progress;
use sysm_base::{AnyError, counted};
use sysm_cpp::Cpp;
use sysm_cpp::tune::{Commands, Limits, Observer, TuneError, Tuned, Tuner};
use sysm_workspace::interrupt::Uninterrupted;
use sysm_workspace::journal;

use super::cpp::args::CppArgs;
use super::cpp::sources::cpp_paths;
use super::flags::{EditArgs, Goal, InferFlags};
use super::table::HOSTS;
use crate::console::{self, Stream, printable_lines};
use crate::outcome::Outcome;
use crate::paths::Paths;
use crate::progress;
use crate::settings::Settings;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,

    /// The shell command that builds the program, optimised and with -g
    #[arg(long, value_name = "COMMAND")]
    build: String,

    /// The shell command to measure, whose output must stay the same
    #[arg(long, value_name = "COMMAND")]
    run: String,

    /// A shell command that must keep succeeding
    #[arg(long, value_name = "COMMAND")]
    test: Option<String>,

    /// The least that an edit must save, in percent of the run's instructions
    #[arg(long, value_name = "PERCENT", default_value = "0.01", value_parser = parse_percent)]
    min_saving: f64,

    /// Stop searching after about this many builds, and drop the edits that are undecided
    #[arg(long, value_name = "N", default_value = "16", value_parser = clap::value_parser!(u16).range(3..))]
    max_builds: u16,

    #[command(flatten)]
    edits: EditArgs,

    #[command(flatten)]
    cpp: CppArgs,
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|percent| (0.0..100.0).contains(percent)).ok_or("expected a number from 0 to under 100")
}

impl Args {
    pub(crate) fn anchor(&self) -> &Path {
        self.paths.first()
    }
}

struct Terminal;

impl Observer for Terminal {
    fn say(&self, sentence: &str) {
        console::note(sentence);
    }

    fn watch(&self, analysis: &mut dyn FnMut(&dyn Progress)) {
        progress::show_during(&Cpp, analysis);
    }
}

pub(crate) fn run(args: &Args, settings: &Settings) -> Result<Outcome, AnyError> {
    journal::refuse_if_interrupted(cpp_paths(&args.paths, settings)?.iter().map(|path| &**path))?;
    let analyser = args.cpp.analyser(Goal::Infer(&InferFlags::of(args.edits.clone())), settings)?;
    let commands = Commands { build: &args.build, run: &args.run, test: args.test.as_deref() };
    let limits = Limits { least_share: args.min_saving / 100.0, most_builds: args.max_builds.into() };
    Uninterrupted::begin().undo_on_signal(|_| {
        console::note("Interrupted. No edit is kept; build again, since the last build may have some.");
    });
    let show_output = |error: &TuneError| Stream::Stderr.write(&printable_lines(error.output()));
    let tuner = Tuner::build(commands, &Terminal).inspect_err(show_output)?;
    let entries = args.paths.entries(settings, |path| HOSTS.is_source(path))?;
    let tuned = tuner.tune(&analyser, entries, limits).inspect_err(show_output)?;
    Stream::Stdout.write(&markdown::report(&tuned, commands));
    console::note(&summary(&tuned));
    Ok(Outcome::Done)
}

fn summary(Tuned { edits, builds, .. }: &Tuned) -> String {
    let kept = edits.iter().filter(|edit| edit.fate.is_kept()).count();
    format!("Kept {kept} of {}, after {}.", counted(edits.len(), "edit"), counted(*builds, "build"))
}
