//! `sysm check`.

use sysm_base::Severity;
use sysm_cpp_project::Task;

use crate::batch::rewrite::Delivery;
use crate::batch::select::SelectArgs;
use crate::batch::{self, FileResult};
use crate::console::{self, Stream, counted};
use crate::cpp::{CppArgs, Plan};
use crate::files::paths::Paths;
use crate::outcome::{Outcome, Reason};
use crate::output::render::FormatArg;
use crate::settings::Settings;

#[derive(clap::Args)]
#[command(mut_args(Paths::allow_after_flags))]
pub(crate) struct Args {
    #[command(flatten)]
    pub(crate) paths: Paths,

    #[command(flatten)]
    format: FormatArg,

    #[command(flatten)]
    select: SelectArgs,

    #[command(flatten)]
    pub(crate) cpp: CppArgs,
}

pub(crate) fn run(args: &Args, settings: &Settings) -> Outcome {
    check(args, settings).unwrap_or_else(console::fail)
}

fn check(args: &Args, settings: &Settings) -> Result<Outcome, Reason> {
    let plan = Plan { args: &args.cpp, settings, survey: args.cpp.survey(Task::Check, settings)? };
    let selection = args.select.open(settings, args.paths.first())?;
    let renderer = args.format.or(settings).on(Stream::Stdout);
    let tally = batch::run(&args.paths, settings, Some(plan), Delivery::ReportOnly, renderer, |path, subject| {
        let mut findings = subject.errors();
        selection.apply(path, subject.source(), &mut findings)?;
        Ok(FileResult { findings, ..FileResult::default() })
    })?;
    if let Some(outcome) = selection.finish(&tally, &args.paths, |code| code.severity() == Severity::Error) {
        return Ok(outcome);
    }
    let verdict = if tally.outcome == Outcome::Done { "; no errors" } else { "" };
    tally.summarise(&format!("Checked {}{verdict}", counted(tally.files, "file")));
    Ok(tally.outcome)
}
