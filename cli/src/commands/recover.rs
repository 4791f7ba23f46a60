//! `sysm recover`.

use std::path::PathBuf;

use sysm_base::FileError;
use sysm_workspace::journal;
use sysm_workspace::read::ReadError;

use crate::console;
use crate::hosts::HOSTS;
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

pub(crate) fn run(args: &Args) -> Result<Outcome, FileError> {
    for path in &args.paths {
        path.metadata().map_err(|error| FileError::new(path, ReadError::Io(error)))?;
    }
    let edits = journal::interrupted_around(&args.paths);
    if edits.is_empty() {
        console::note("No edit was interrupted.");
    }
    let recover = |edit| journal::recover(edit, args.undo, &HOSTS).map(|summary| console::note(&summary)).err();
    Ok(console::fail_each(edits.iter().filter_map(recover)))
}
