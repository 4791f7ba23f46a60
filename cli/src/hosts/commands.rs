//! The commands that only some languages have.

use std::path::Path;

use sysm_base::AnyError;
use sysm_base::host::Host;
use sysm_k3::K3;

use super::cpp::index;
use super::system_m::{build, fmt, run, simplify, verify};
use super::{k3, profile, tune};
use crate::outcome::Outcome;
use crate::settings::Settings;

#[derive(clap::Subcommand)]
pub(crate) enum HostCommand {
    /// Run a program and print its trace
    #[command(display_order = 0)]
    Run(run::Args),
    /// Compile a program, with its copies turned into moves
    #[command(display_order = 0)]
    Build(build::Args),
    /// Prove a program equivalent to another, or to its canonical variant
    #[command(display_order = 3)]
    Verify(verify::Args),
    /// Read a C++ build, or one share of it, into the cache
    Index(index::Args),
    /// Remove needless temporaries, then turn last copies into moves
    Simplify(simplify::Args),
    /// Measure which copies of a run cost, and what fixing them saves
    Profile(profile::Args),
    /// Make the edits that measurably speed up a C++ program
    Tune(tune::Args),
    /// Format files in place
    Fmt(fmt::Args),
    #[command(name = sysm_cpp::WORKER_COMMAND, hide = true)]
    CppWorker,
}

impl HostCommand {
    /// The path from which to look for sysm.toml, if it reads one.
    pub(crate) fn anchor(&self) -> Option<&Path> {
        match self {
            HostCommand::Simplify(simplify::Args { paths, .. }) | HostCommand::Fmt(fmt::Args { paths, .. }) => {
                Some(paths.first())
            }
            HostCommand::Run(run::Args { file, .. }) | HostCommand::Build(build::Args { file: Some(file), .. }) => {
                K3.owns(file).then_some(file)
            }
            HostCommand::Index(args) => Some(&args.paths[0]),
            HostCommand::Profile(args) => args.anchor(),
            HostCommand::Tune(args) => Some(args.anchor()),
            _ => None,
        }
    }

    /// Whether it is to print standard input, rewritten.
    pub(crate) fn is_filter(&self) -> bool {
        match self {
            HostCommand::Simplify(args) => args.write && args.paths.include_stdin(),
            HostCommand::Fmt(args) => !args.check && !args.diff && args.paths.include_stdin(),
            _ => false,
        }
    }

    /// Whether it is a process that another sysm has started, and so needs only one thread.
    pub(crate) fn is_worker(&self) -> bool {
        matches!(self, HostCommand::CppWorker)
    }

    pub(crate) fn run(&self, settings: &Settings) -> Result<Outcome, AnyError> {
        match self {
            HostCommand::Run(args) if K3.owns(&args.file) => k3::run::run(args, settings),
            HostCommand::Run(args) => run::run(args),
            HostCommand::Build(args) if let Some(file) = args.file.as_ref().filter(|file| K3.owns(file)) => {
                k3::build::run(args, file, settings)
            }
            HostCommand::Build(args) => build::run(args),
            HostCommand::Verify(args) => verify::run(args),
            HostCommand::Index(args) => index::run(args, settings),
            HostCommand::Simplify(args) => simplify::run(args, settings),
            HostCommand::Profile(args) => profile::run(args, settings),
            HostCommand::Tune(args) => tune::run(args, settings),
            HostCommand::Fmt(args) => fmt::run(args, settings),
            HostCommand::CppWorker => Ok(sysm_cpp_project::serve().map(|()| Outcome::Done)?),
        }
    }
}
