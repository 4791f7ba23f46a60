//! `sysm profile`, for a System M program or a C++ one.

mod args;
mod cpp;
mod page;
mod system_m;
mod wording;

pub(crate) use args::Args;

use crate::console;
use crate::files::is_cpp;
use crate::outcome::Outcome;
use crate::settings::Settings;

pub(crate) fn run(args: &Args, settings: &Settings) -> Outcome {
    let outcome = args.check_page(None).and_then(|()| match args.paths.all() {
        _ if args.anchor().is_some() => cpp::run(args, settings),
        [file] if !is_cpp(file) && !file.is_dir() => Ok(system_m::run(args, file)),
        _ => Err("name one System M program, or for C++ say what to measure with --run or --recording".into()),
    });
    outcome.unwrap_or_else(console::fail)
}
