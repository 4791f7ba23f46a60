//! `sysm build`, for K3.

use std::path::Path;

use sysm_base::AnyError;
use sysm_k3::{Driver, Options};
use sysm_native::{Peers, translate_hosted};
use sysm_workspace::read;

use super::load::load;
use crate::console;
use crate::hosts::system_m::build::Args;
use crate::outcome::Outcome;
use crate::settings::Settings;

pub(crate) fn run(args: &Args, file: &Path, settings: &Settings) -> Result<Outcome, AnyError> {
    let output = args.destination(file)?;
    let options = Options { driver: if args.mpi { Driver::Mpi } else { Driver::Threads }, canonical: args.canonical };
    let Some((program, translated)) = load(file, &args.include.folders(settings), options, Args::stream(output))?
    else {
        return Ok(Outcome::Failed);
    };
    let name = console::printable(&read::name(file)).into_owned();
    let place = |line| translated.origin(line).map_or(name.clone(), |at| program.files().place(at.span));
    let places = (1..=translated.program.source().text().lines().count() as u32).map(place).collect();
    let peers = Peers { schema: translated.lowered.schema.clone(), places, mpi: args.mpi };
    // Each site has its copy already, and all else is the compiler's own.
    let options = sysm_native::Options { canonical: false, fusion: !args.no_fusion && !args.canonical };
    let translation = translate_hosted(&translated.program, &name, options, &peers);
    args.write(output, &translation.expect("lowering makes no static error")).map(|()| Outcome::Done)
}
