//! `sysm profile` for a System M program, and the reports that K3 shares with it.

mod charts;
mod figures;
mod json;
mod listing;
mod page;
mod terminal;

use std::path::Path;

pub(super) use figures::Profiled;
use sysm_base::{AnyError, Diagnostic, FileError};
use sysm_system_m::profile::{Error, profile};
use sysm_workspace::read;

use super::args::{Args, ProfileFormat};
use super::error::ProfileError;
use crate::console::{self, Stream};
use crate::hosts::system_m::load::load;
use crate::hosts::system_m::run_args::refuse_inputs;
use crate::outcome::Outcome;
use crate::output::render;

pub(super) fn run(args: &Args, file: &Path) -> Result<Outcome, AnyError> {
    let program = load(file)?;
    let (name, source) = (&*read::name(file), program.source());
    let print = |problems: &[Diagnostic]| render::print_full(Stream::Stderr, file, source, problems);
    match profile(&program, &args.machine.values()?, args.machine.limits()) {
        Ok(profile) => report(args, Profiled { name, source, k3: None, profile: &profile }, print),
        Err(Error::Input(error)) => Err(refuse_inputs(error)),
        Err(Error::Unrunnable(variant)) => Err(FileError::new(name, ProfileError::Unrunnable(variant.name())).into()),
        Err(Error::Program(errors)) => {
            print(&errors);
            Ok(Outcome::Failed)
        }
    }
}

pub(super) fn report(args: &Args, profiled: Profiled, print: impl FnOnce(&[Diagnostic])) -> Result<Outcome, AnyError> {
    Stream::Stdout.write(&match args.output_format {
        ProfileFormat::Full => terminal::render(profiled, Stream::Stdout.palette()),
        ProfileFormat::Json => json::render(profiled),
    });
    let profile = profiled.profile;
    let mut problems = profile.findings.clone();
    for fault in profile.runs.iter().filter_map(|run| run.fault.as_ref()) {
        // Equivalent variants meet the same fault, which is shown once.
        if !problems.contains(&fault.diagnostic) {
            problems.push(fault.diagnostic.clone());
        }
    }
    print(&problems);
    figures::caveats(profiled).iter().for_each(|caveat| console::note(caveat));
    args.write_page(|| page::render(profiled))?;
    Ok(Outcome::of(&problems))
}
