//! `sysm index`.

use std::path::PathBuf;

use sysm_base::{AnyError, FileError, counted};
use sysm_cpp::Cpp;
use sysm_cpp_project::Task;

use super::args::CppArgs;
use crate::outcome::Outcome;
use crate::paths::report_interrupted;
use crate::settings::Settings;
use crate::{console, progress};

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

pub(crate) fn run(args: &Args, settings: &Settings) -> Result<Outcome, AnyError> {
    let analyser = args.cpp.plain_analyser(Task::Infer, settings)?;
    let (worker, (index, count)) = (analyser.worker()?, args.shard);
    report_interrupted(args.paths.iter().map(PathBuf::as_path));
    let units = progress::show_during(&Cpp, |progress| {
        analyser.survey.index(worker, &args.paths[0], (index - 1, count), progress)
    })?;
    let indexed = units.iter().filter(|(_, failure)| failure.is_none()).count();
    let outcome = console::fail_each(units.into_iter().filter_map(|(path, why)| Some(FileError::new(path, why?))));
    console::note(&format!("Indexed {}.", counted(indexed, "unit")));
    Ok(outcome)
}
