//! `sysm simplify`.

use sysm_base::{AnyError, counted};

use super::load::each_program;
use crate::batch::rewrite::Delivery;
use crate::batch::{Batch, Tally};
use crate::outcome::Outcome;
use crate::output::diff::Alignment;
use crate::output::render::FormatArg;
use crate::paths::Paths;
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

pub(crate) fn run(args: &Args, settings: &Settings) -> Result<Outcome, AnyError> {
    let delivery = Delivery::chosen(args.diff.then_some(Alignment::Search), args.write, &args.paths);
    let batch = Batch::new(&args.paths, delivery, args.format.or(settings));
    let tally = each_program(batch, settings, |path, program| {
        let (old, simplified) = (program.source().text().as_bytes(), sysm_system_m::simplify(program));
        delivery.deliver_hinted(path, old, simplified.findings, || Ok(simplified.text.into()))
    })?;
    tally.summarise(&headline(args, &tally));
    Ok(tally.outcome_under(args.check))
}

fn headline(args: &Args, tally: &Tally) -> String {
    let (changes, files) = (counted(tally.changes, "proved change"), counted(tally.changed_files, "file"));
    match (tally.changes, args.write) {
        (0, _) => format!("Nothing to simplify in {}", counted(tally.files, "file")),
        (_, true) => format!("Made {changes} in {files}"),
        (_, false) => format!("Found {changes} in {files} (apply with --write)"),
    }
}
