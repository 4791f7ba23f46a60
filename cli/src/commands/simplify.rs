//! `sysm simplify`.

use std::path::Path;

use crate::batch::rewrite::Delivery;
use crate::batch::subject::Subject;
use crate::batch::{self, FileResult, Tally};
use crate::console::{self, counted};
use crate::files::paths::Paths;
use crate::outcome::{Outcome, Reason};
use crate::output::diff::Alignment;
use crate::output::render::FormatArg;
use crate::settings::Settings;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    pub(crate) paths: Paths,

    /// Print the changes as a patch
    #[arg(long)]
    diff: bool,

    /// Make the changes in the files; for `-`, print the new text
    #[arg(long, conflicts_with_all = ["diff", "check"])]
    pub(crate) write: bool,

    /// Exit with 1 if there is anything to change
    #[arg(long)]
    check: bool,

    #[command(flatten)]
    format: FormatArg,
}

pub(crate) fn run(args: &Args, settings: &Settings) -> Outcome {
    let delivery = Delivery::chosen(args.diff.then_some(Alignment::Search), args.write, &args.paths);
    let renderer = args.format.or(settings).on(delivery.stream_for_findings(&args.paths));
    let tally =
        batch::run(&args.paths, settings, None, delivery, renderer, |path, subject| simplify(path, subject, delivery));
    tally.map_or_else(console::fail, |tally| {
        tally.summarise(&headline(args, &tally));
        tally.outcome_under(args.check)
    })
}

fn simplify(path: &Path, subject: &Subject, delivery: Delivery<'_>) -> Result<FileResult, Reason> {
    let simplified = sysm_system_m::simplify(subject.program()?);
    delivery.deliver_hinted(path, subject.bytes(), simplified.findings, || Ok(simplified.text.into()))
}

fn headline(args: &Args, tally: &Tally) -> String {
    let (changes, files) = (counted(tally.changes, "proved change"), counted(tally.changed_files, "file"));
    match (tally.changes, args.write) {
        (0, _) => format!("Nothing to simplify in {}", counted(tally.files, "file")),
        (_, true) => format!("Made {changes} in {files}"),
        (_, false) => format!("Found {changes} in {files} (apply with --write)"),
    }
}
