//! `sysm recover`.

use std::path::PathBuf;

use crate::console;
use crate::files::{input, journal};
use crate::outcome::Outcome;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Files or folders; an edit counts if its journal is in one of them, or in a folder above
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// Put the old texts back, instead of finishing the edit
    #[arg(long)]
    undo: bool,
}

pub(crate) fn run(args: &Args) -> Outcome {
    for path in &args.paths {
        if let Err(error) = path.metadata() {
            return console::fail(format!("{}: {}", path.display(), input::unreadable(error)));
        }
    }
    let (folders, mut outcome) = (journal::interrupted_around(&args.paths), Outcome::Done);
    if folders.is_empty() {
        console::note("No edit was interrupted.");
    }
    for folder in folders {
        match journal::recover(&folder, args.undo) {
            Ok(summary) => console::note(&summary),
            Err(reason) => outcome = console::fail(reason),
        }
    }
    outcome
}
