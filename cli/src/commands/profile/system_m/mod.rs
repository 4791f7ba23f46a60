//! `sysm profile` for a System M program.

mod charts;
mod figures;
mod json;
mod listing;
mod page;
mod profiled;
mod terminal;

use std::mem::ManuallyDrop;
use std::path::Path;

use profiled::Profiled;
use sysm_system_m::profile::{Error, profile};

use super::args::{Args, Format};
use crate::commands::run_args::refuse_inputs;
use crate::console::{self, Stream};
use crate::files::input;
use crate::outcome::Outcome;
use crate::output::render;

pub(super) fn run(args: &Args, file: &Path) -> Outcome {
    // Exiting frees a big tree much faster than dropping it.
    let program = match input::load(file) {
        Ok(program) => ManuallyDrop::new(program),
        Err(outcome) => return outcome,
    };
    let (name, source) = (&*input::name(file), program.source());
    match profile(&program, &args.machine.inputs, args.machine.limits()) {
        Ok(profile) => report(args, file, Profiled { name, source, profile: &profile }),
        Err(Error::Input(error)) => refuse_inputs(&error),
        Err(Error::Unrunnable(variant)) => {
            console::fail(format!("{name}: its {} variant can't be run", variant.name()))
        }
        Err(Error::Program(errors)) => {
            render::print_full(Stream::Stderr, file, source, &errors);
            Outcome::Failed
        }
    }
}

fn report(args: &Args, file: &Path, profiled: Profiled) -> Outcome {
    Stream::Stdout.write(&match args.output_format {
        Format::Full => terminal::render(profiled, Stream::Stdout.palette()),
        Format::Json => json::render(profiled),
    });
    args.write_page(report_problems(file, profiled), || page::render(profiled))
}

fn report_problems(path: &Path, profiled: Profiled) -> Outcome {
    let Profiled { source, profile, .. } = profiled;
    let mut problems = profile.findings.clone();
    for fault in profile.runs.iter().filter_map(|run| run.fault.as_ref()) {
        // Equivalent variants meet the same fault, which is shown once.
        if !problems.contains(&fault.diagnostic) {
            problems.push(fault.diagnostic.clone());
        }
    }
    render::print_full(Stream::Stderr, path, source, &problems);
    figures::caveats(profiled).iter().for_each(|caveat| console::note(caveat));
    Outcome::of(&problems)
}
