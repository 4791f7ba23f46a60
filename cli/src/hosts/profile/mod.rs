//! `sysm profile`, for a System M program or a C++ one.

mod args;
mod cpp;
mod error;
mod page;
mod system_m;
pub(super) mod wording;

pub(crate) use args::Args;
use error::ProfileError;
use sysm_base::AnyError;

use crate::hosts::system_m::load::is_system_m;
use crate::outcome::Outcome;
use crate::settings::Settings;

pub(crate) fn run(args: &Args, settings: &Settings) -> Result<Outcome, AnyError> {
    args.check_page(None)?;
    match args.paths.all() {
        _ if args.anchor().is_some() => cpp::run(args, settings),
        [file] if is_system_m(file) && !file.is_dir() && args.metric().is_none() => system_m::run(args, file),
        _ => Err(ProfileError::NothingToMeasure.into()),
    }
}
