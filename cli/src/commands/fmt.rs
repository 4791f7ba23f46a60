//! `sysm fmt`.

use std::path::Path;

use crate::batch::rewrite::Delivery;
use crate::batch::subject::Subject;
use crate::batch::{self, FileResult};
use crate::console::{self, counted};
use crate::files::input;
use crate::files::paths::Paths;
use crate::outcome::{Outcome, Reason};
use crate::output::diff::Alignment;
use crate::output::render::FormatArg;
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

pub(crate) fn run(args: &Args, settings: &Settings) -> Outcome {
    let delivery = match (args.diff, args.check) {
        (true, _) => Delivery::Patch(Alignment::Search, &args.paths),
        (_, true) => Delivery::ReportOnly,
        _ => Delivery::InPlace,
    };
    let renderer = args.format.or(settings).on(delivery.stream_for_findings(&args.paths));
    match batch::run(&args.paths, settings, None, delivery, renderer, |path, subject| format(path, subject, delivery)) {
        Ok(tally) => {
            let verb = if delivery.is_in_place() { "Reformatted" } else { "Would reformat" };
            tally.summarise(&format!("{verb} {} of {}", tally.changed_files, counted(tally.files, "file")));
            tally.outcome_under(args.check)
        }
        Err(reason) => console::fail(reason),
    }
}

fn format(path: &Path, subject: &Subject, delivery: Delivery<'_>) -> Result<FileResult, Reason> {
    let program = subject.program()?;
    let original = program.source().text();
    let (formatted, findings) = match program.formatted() {
        Some(formatted) => (formatted, Vec::new()),
        None => (original.to_owned(), program.parse_errors().to_vec()),
    };
    let changed = formatted != original;
    let note = (changed && delivery.only_reports()).then(|| format!("{}: not formatted", input::name(path)));
    let stdout = delivery.deliver(path, subject.bytes(), formatted.into())?;
    Ok(FileResult { findings, stdout, note, changes: usize::from(changed), ranks: None })
}
