//! One module for each command.

mod check;
mod completions;
mod explain;
mod fmt;
mod index;
mod infer;
mod lsp;
mod profile;
mod recover;
mod run;
mod run_args;
mod simplify;
mod verify;

use std::path::Path;

use clap::Subcommand;

use crate::cpp;
use crate::outcome::{Outcome, Reason};
use crate::settings::Settings;

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Run a program and print its trace
    Run(run::Args),
    /// Report each use of a value that may be moved or unassigned
    Check(check::Args),
    /// Find the copies that can be moves, and prove them
    Infer(infer::Args),
    /// Prove a program equivalent to another, or to its canonical variant
    Verify(verify::Args),
    /// Show what becomes of each copy, and why
    Explain(explain::Args),
    /// Read a C++ build, or one share of it, into the cache
    Index(index::Args),
    /// Remove needless temporaries, then turn last copies into moves
    Simplify(simplify::Args),
    /// Measure which copies of a run cost, and what fixing them saves
    Profile(profile::Args),
    /// Format files in place
    Fmt(fmt::Args),
    /// Finish or undo an interrupted edit of several files
    Recover(recover::Args),
    /// Serve an editor over the Language Server Protocol, on standard input and output
    Lsp(lsp::Args),
    /// Print a script that completes sysm's arguments in a shell
    Completions(completions::Args),
    #[command(name = cpp::WORKER_COMMAND, hide = true)]
    CppWorker,
}

impl Command {
    /// Adds the files after `--` to its paths, and gives the path from which to look for sysm.toml, if it reads one.
    pub(crate) fn prepare(&mut self) -> Result<Option<&Path>, Reason> {
        Ok(match self {
            Command::Check(check::Args { paths, cpp, .. }) | Command::Infer(infer::Args { paths, cpp, .. }) => {
                paths.extend(cpp.take_files())?;
                Some(paths.first())
            }
            Command::Simplify(simplify::Args { paths, .. }) | Command::Fmt(fmt::Args { paths, .. }) => {
                Some(paths.first())
            }
            Command::Explain(args) => Some(args.file_and_line().0),
            Command::Index(args) => Some(&args.paths[0]),
            Command::Profile(args) => args.anchor(),
            _ => None,
        })
    }

    /// Whether it is to print standard input, rewritten.
    pub(crate) fn is_filter(&self) -> bool {
        match self {
            Command::Infer(infer::Args { paths, write, .. })
            | Command::Simplify(simplify::Args { paths, write, .. }) => *write && paths.include_stdin(),
            Command::Fmt(fmt::Args { paths, check, diff, .. }) => !check && !diff && paths.include_stdin(),
            _ => false,
        }
    }

    /// `cli` builds the definition of the whole command line, for completions.
    pub(crate) fn run(&self, settings: &Settings, cli: fn() -> clap::Command) -> Outcome {
        match self {
            Command::Run(args) => run::run(args),
            Command::Check(args) => check::run(args, settings),
            Command::Infer(args) => infer::run(args, settings),
            Command::Verify(args) => verify::run(args),
            Command::Explain(args) => explain::run(args, settings),
            Command::Simplify(args) => simplify::run(args, settings),
            Command::Index(args) => index::run(args, settings),
            Command::Profile(args) => profile::run(args, settings),
            Command::CppWorker => cpp::serve(),
            Command::Fmt(args) => fmt::run(args, settings),
            Command::Recover(args) => recover::run(args),
            Command::Lsp(args) => lsp::run(args),
            Command::Completions(args) => completions::run(args, &cli()),
        }
    }
}
