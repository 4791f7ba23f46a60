//! One module for each command that serves every language.

mod check;
mod completions;
mod explain;
mod infer;
mod lsp;
mod recover;

use std::path::Path;

use clap::Subcommand;
use sysm_base::AnyError;

use crate::hosts::HostCommand;
use crate::outcome::Outcome;
use crate::settings::Settings;

// The help lists these among the hosts' own commands.
#[derive(Subcommand)]
pub(crate) enum Command {
    /// Report each use of a value that may be moved or unassigned
    #[command(display_order = 1)]
    Check(check::Args),
    /// Find the copies that can be moves, and prove them
    #[command(display_order = 2)]
    Infer(infer::Args),
    /// Show what becomes of each copy, and why
    #[command(display_order = 4)]
    Explain(explain::Args),
    #[command(flatten)]
    OfHost(HostCommand),
    /// Finish or undo an interrupted edit of several files
    Recover(recover::Args),
    /// Serve an editor over the Language Server Protocol, on standard input and output
    Lsp(lsp::Args),
    /// Print a script that completes sysm's arguments in a shell
    Completions(completions::Args),
}

impl Command {
    /// Adds the files after `--` to its paths, and gives the path from which to look for sysm.toml, if it reads one.
    pub(crate) fn prepare(&mut self) -> Result<Option<&Path>, AnyError> {
        Ok(match self {
            Command::Check(check::Args { paths, hosts, .. }) | Command::Infer(infer::Args { paths, hosts, .. }) => {
                paths.extend(hosts.take_files())?;
                Some(paths.first())
            }
            Command::Explain(args) => Some(args.file_and_line().0),
            Command::OfHost(command) => command.anchor(),
            _ => None,
        })
    }

    /// Whether it is to print standard input, rewritten.
    pub(crate) fn is_filter(&self) -> bool {
        match self {
            Command::Infer(args) => args.write && args.paths.include_stdin(),
            Command::OfHost(command) => command.is_filter(),
            _ => false,
        }
    }

    pub(crate) fn is_worker(&self) -> bool {
        matches!(self, Command::OfHost(command) if command.is_worker())
    }

    /// `cli` builds the definition of the whole command line, for completions.
    pub(crate) fn run(&self, settings: &Settings, cli: fn() -> clap::Command) -> Result<Outcome, AnyError> {
        Ok(match self {
            Command::Check(args) => check::run(args, settings)?,
            Command::Infer(args) => infer::run(args, settings)?,
            Command::Explain(args) => explain::run(args, settings)?,
            Command::OfHost(command) => command.run(settings)?,
            Command::Recover(args) => recover::run(args)?,
            Command::Lsp(args) => lsp::run(args)?,
            Command::Completions(args) => completions::run(args, &cli()),
        })
    }
}
