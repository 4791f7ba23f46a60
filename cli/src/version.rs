//! `sysm --version --verbose`.

use sysm_cpp_project::Worker;

use crate::console::Stream;
use crate::cpp::WORKER_COMMAND;
use crate::outcome::{Outcome, describe_io};

/// A command line with just these two flags.
#[derive(clap::Parser)]
#[command(disable_help_flag = true)]
pub(crate) struct Verbose {
    #[arg(short = 'V', long, required = true)]
    version: bool,
    #[arg(short, long, required = true)]
    verbose: bool,
}

/// System M needs no libclang, so a missing one is no failure.
pub(crate) fn print() -> Outcome {
    let describe = |worker: Worker| {
        let (path, version) = worker.libclang().map_err(|error| describe_io(&error))?;
        Ok(format!("{version}, at {}", path.display()))
    };
    let libclang = Worker::of_this_program(WORKER_COMMAND)
        .map_err(|error| error.to_string())
        .and_then(describe)
        .unwrap_or_else(|why| format!("none; {why}"));
    let (own, z3) = (env!("CARGO_PKG_VERSION"), sysm_system_m::z3_version());
    Stream::Stdout.write(&format!("sysm {own}\nz3: {z3}\nlibclang: {libclang}\n"));
    Outcome::Done
}
