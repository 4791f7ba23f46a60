//! `sysm profile`.

mod charts;
mod figures;
mod json;
mod listing;
mod page;
mod terminal;

use std::fs;
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use sysm_calculus::Source;
use sysm_driver::profile::{Error, Profile, profile};

use crate::console::{self, Stream};
use crate::outcome::{Reason, describe_io};
use crate::run_args::{RunArgs, refuse_inputs};
use crate::{Outcome, input, render};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The program, or `-` for standard input
    file: PathBuf,

    /// Also write the profile to this file, as one self-contained page
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,

    /// How to print the profile
    #[arg(long, value_name = "FORMAT", default_value = "full")]
    output_format: Format,

    #[command(flatten)]
    run: RunArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Tables of the totals and the dearest sites
    Full,
    /// One object, with every site, the timelines and the lifetimes
    Json,
}

/// A profile, with the file that it is of.
#[derive(Clone, Copy)]
struct Profiled<'a> {
    name: &'a str,
    source: &'a Source,
    profile: &'a Profile,
}

pub(crate) fn run(args: &Args) -> Outcome {
    if let Some(reason) = args.html.as_deref().and_then(|out| objection(out, &args.file)) {
        return console::fail(reason);
    }
    // Exiting frees a big tree much faster than dropping it.
    let program = match input::load(&args.file) {
        Ok(program) => ManuallyDrop::new(program),
        Err(outcome) => return outcome,
    };
    let (name, source) = (&*input::name(&args.file), program.source());
    match profile(&program, &args.run.inputs, args.run.limits()) {
        Ok(profile) => report(args, Profiled { name, source, profile: &profile }),
        Err(Error::Input(error)) => refuse_inputs(&error),
        Err(Error::Unrunnable(variant)) => {
            console::fail(format!("{name}: its {} variant can't be run", variant.name()))
        }
        Err(Error::Program(errors)) => {
            render::print_full(Stream::Stderr, &args.file, source, &errors);
            Outcome::Failed
        }
    }
}

/// Why the page must not go to `out`.
fn objection(out: &Path, program: &Path) -> Option<Reason> {
    if input::is_stdin(out) {
        return Some("--html needs a file's name, since the profile goes to standard output".into());
    }
    let is_program = out.canonicalize().is_ok_and(|out| program.canonicalize().is_ok_and(|program| program == out));
    is_program.then(|| format!("{}: --html would overwrite the program", out.display()))
}

fn report(args: &Args, profiled: Profiled) -> Outcome {
    Stream::Stdout.write(&match args.output_format {
        Format::Full => terminal::render(profiled, Stream::Stdout.palette()),
        Format::Json => json::render(profiled),
    });
    let outcome = report_problems(&args.file, profiled);
    let Some(out) = &args.html else { return outcome };
    match page::render(profiled).and_then(|page| fs::write(out, page).map_err(|error| describe_io(&error))) {
        Ok(()) => outcome,
        Err(reason) => console::fail(format!("{}: can't write it: {reason}", out.display())),
    }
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
