//! `sysm index`.

use std::path::PathBuf;

use sysm_cpp_project::Task;

use crate::console::{self, counted};
use crate::cpp::{CppArgs, progress};
use crate::files::journal;
use crate::outcome::{Outcome, Reason};
use crate::settings::Settings;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Where to look for the build and for sysm.toml; every unit of the build is indexed
    #[arg(index = 1, value_name = "PATH", default_value = ".")]
    pub(crate) paths: Vec<PathBuf>,

    /// Read only the I-th of N shares of the units, counting from 1
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = parse_shard)]
    shard: (usize, usize),

    #[command(flatten)]
    cpp: CppArgs,
}

fn parse_shard(text: &str) -> Result<(usize, usize), &'static str> {
    let numbers = text.split_once('/').and_then(|(index, count)| index.parse().ok().zip(count.parse().ok()));
    numbers.filter(|(index, count)| (1..=*count).contains(index)).ok_or("expected I/N with I from 1 to N, such as 2/4")
}

pub(crate) fn run(args: &Args, settings: &Settings) -> Outcome {
    index(args, settings).unwrap_or_else(console::fail)
}

fn index(args: &Args, settings: &Settings) -> Result<Outcome, Reason> {
    let survey = args.cpp.survey(Task::Infer, settings)?;
    let worker = args.cpp.worker(settings)?;
    journal::report(args.paths.iter().map(PathBuf::as_path));
    let (index, count) = args.shard;
    let units = progress::show_during(|progress| survey.index(worker, &args.paths[0], (index - 1, count), progress))
        .map_err(|error| error.to_string())?;
    let mut failed = 0;
    for (path, failure) in &units {
        if let Some(reason) = failure {
            console::fail(format!("{}: {reason}", path.display()));
            failed += 1;
        }
    }
    console::note(&format!("Indexed {}.", counted(units.len() - failed, "unit")));
    Ok(if failed > 0 { Outcome::Failed } else { Outcome::Done })
}
