//! `sysm profile`, for a program in System M, K3 or C++.

mod args;
mod cpp;
mod error;
mod k3;
mod page;
mod system_m;
pub(super) mod wording;

pub(crate) use args::Args;
use error::ProfileError;
use sysm_base::AnyError;
use sysm_base::host::Host;
use sysm_k3::K3;

use crate::hosts::system_m::load::is_system_m;
use crate::outcome::Outcome;
use crate::settings::Settings;

pub(crate) fn run(args: &Args, settings: &Settings) -> Result<Outcome, AnyError> {
    args.check_page(None)?;
    match args.paths.all() {
        _ if args.is_for_cpp() => cpp::run(args, settings),
        [file] if file.is_dir() || args.metric().is_some() => Err(ProfileError::NothingToMeasure.into()),
        [file] if is_system_m(file) => system_m::run(args, file),
        [file] if K3.owns(file) => k3::run(args, file, settings),
        _ => Err(ProfileError::NothingToMeasure.into()),
    }
}
