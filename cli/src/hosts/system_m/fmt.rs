//! `sysm fmt`.

use std::path::Path;

use sysm_base::{AnyError, counted};
use sysm_calculus::Program;
use sysm_workspace::read;

use super::load::each_program;
use crate::batch::rewrite::Delivery;
use crate::batch::{Batch, FileResult};
use crate::outcome::Outcome;
use crate::output::diff::Alignment;
use crate::output::render::FormatArg;
use crate::paths::Paths;
use crate::settings::Settings;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    pub(crate) paths: Paths,

    /// Write nothing, and exit with 1 if any file would change
    #[arg(long)]
    pub(crate) check: bool,

    /// Write nothing, and print the changes as a patch
    #[arg(long)]
    pub(crate) diff: bool,

    #[command(flatten)]
    format: FormatArg,
}

pub(crate) fn run(args: &Args, settings: &Settings) -> Result<Outcome, AnyError> {
    let delivery = match (args.diff, args.check) {
        (true, _) => Delivery::Patch(Alignment::Search, &args.paths),
        (_, true) => Delivery::ReportOnly,
        _ => Delivery::InPlace,
    };
    let batch = Batch::new(&args.paths, delivery, args.format.or(settings));
    let tally = each_program(batch, settings, |path, program| format(path, program, delivery))?;
    let verb = if delivery.is_in_place() { "Reformatted" } else { "Would reformat" };
    tally.summarise(&format!("{verb} {} of {}", tally.changed_files, counted(tally.files, "file")));
    Ok(tally.outcome_under(args.check))
}

fn format(path: &Path, program: &Program, delivery: Delivery<'_>) -> Result<FileResult, AnyError> {
    let original = program.source().text();
    let (formatted, findings) = match program.formatted() {
        Some(formatted) => (formatted, Vec::new()),
        None => (original.to_owned(), program.parse_errors().to_vec()),
    };
    let changed = formatted != original;
    let note = (changed && delivery.only_reports()).then(|| format!("{}: not formatted", read::name(path)));
    let stdout = delivery.deliver(path, original.as_bytes(), formatted.into())?;
    Ok(FileResult { findings, stdout, note, changes: usize::from(changed), ranks: None })
}
