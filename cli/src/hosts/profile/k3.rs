//! `sysm profile` for a K3 program.

use std::path::Path;

use sysm_base::AnyError;
use sysm_k3::{Measured, Options, profile};
use sysm_workspace::read;

use super::args::Args;
use super::system_m::{Profiled, report};
use crate::console::Stream;
use crate::hosts::k3::load::{load, translate};
use crate::hosts::k3::run::{print_fault, settings};
use crate::outcome::Outcome;
use crate::settings::Settings;

pub(super) fn run(args: &Args, file: &Path, project: &Settings) -> Result<Outcome, AnyError> {
    let folders = args.machine.k3.include.folders(project);
    let Some((program, inferred)) = load(file, &folders, Options::default(), Stream::Stderr)? else {
        return Ok(Outcome::Failed);
    };
    let Some(canonical) = translate(&program, Options { canonical: true, ..Options::default() }, Stream::Stderr) else {
        return Ok(Outcome::Failed);
    };
    let (files, settings, limits) =
        (program.files(), settings(&args.machine, &program, &inferred)?, args.machine.limits());
    let profile = &profile(&Measured { files, inferred: &inferred, canonical: &canonical, settings, limits });
    let profiled = Profiled { name: &read::name(file), source: &files.main().source, k3: Some(files), profile };
    report(args, profiled, |faults| faults.iter().for_each(|fault| print_fault(&program, fault.clone())))
}
