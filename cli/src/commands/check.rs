//! `sysm check`.

use sysm_base::{AnyError, Severity, counted};

use crate::batch::rewrite::Delivery;
use crate::batch::select::{SelectArgs, write_baseline};
use crate::batch::{Batch, FileResult};
use crate::hosts::{self, Goal, HOSTS, HostArgs};
use crate::outcome::Outcome;
use crate::output::render::FormatArg;
use crate::paths::Paths;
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
    pub(crate) hosts: HostArgs,
}

pub(crate) fn run(args: &Args, settings: &Settings) -> Result<Outcome, AnyError> {
    let analysers = hosts::analysers(Goal::Check, &args.hosts, settings)?;
    let selection = args.select.open(settings, args.paths.first(), &HOSTS)?;
    let entries = args.paths.entries(settings, |path| HOSTS.is_source(path))?;
    let batch = Batch::new(&args.paths, Delivery::ReportOnly, args.format.or(settings));
    let tally = batch.run(entries, &analysers, |path, file| {
        let mut findings = file.errors();
        selection.apply(path, file.source(), &mut findings)?;
        Ok(FileResult { findings, ..FileResult::default() })
    })?;
    if let Some(recorder) = selection.recorder {
        return write_baseline(recorder, &tally, &args.paths, |code| code.severity() == Severity::Error);
    }
    let verdict = if tally.outcome == Outcome::Done { "; no errors" } else { "" };
    tally.summarise(&format!("Checked {}{verdict}", counted(tally.files, "file")));
    Ok(tally.outcome)
}
