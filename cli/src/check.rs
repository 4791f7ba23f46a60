//! `sysm check`.

use crate::Outcome;
use crate::batch::{self, Handled};
use crate::console::{Stream, counted};
use crate::paths::Paths;
use crate::render::FormatArg;

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    paths: Paths,

    #[command(flatten)]
    format: FormatArg,
}

pub(crate) fn run(args: &Args) -> Outcome {
    let tally = batch::run(&args.paths, args.format.on(Stream::Stdout), |_, subject| {
        Ok(Handled { findings: subject.check().findings, ..Handled::default() })
    });
    match tally {
        Ok(tally) => {
            let verdict = if tally.outcome == Outcome::Done { "; no errors" } else { "" };
            tally.summarise(&format!("Checked {}{verdict}", counted(tally.files, "file")));
            tally.outcome
        }
        Err(failed) => failed,
    }
}
