//! The `sysm` command.

mod batch;
mod check;
mod completions;
mod console;
mod cpp;
mod diff;
mod explain;
mod fmt;
mod infer;
mod input;
mod lsp;
mod outcome;
mod paths;
mod profile;
mod render;
mod replace;
mod rewrite;
mod run;
mod run_args;
mod simplify;
mod subject;
mod verify;

use std::process::ExitCode;
use std::thread;

use clap::{ColorChoice, Parser, Subcommand};

pub(crate) use outcome::Outcome;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Room for the recursive passes over the most deeply nested file that is accepted.
const STACK_BYTES: usize = 64 << 20;

const EXIT_STATUS: &str = "\
Exit status:
  0  nothing is wrong
  1  a finding: an error in the program, a fault, a refutation, or changes due under --check
  2  the job could not be done
  3  the solver could not decide";

/// Finds the copies that can be moves, proves the change, and makes it.
#[derive(Parser)]
#[command(name = "sysm", version, after_help = EXIT_STATUS)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// When to colour messages; `auto` colours a terminal unless NO_COLOR is set
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", display_order = 100)]
    color: ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    /// Run a program and print its trace
    Run(run::Args),
    /// Report each use of a value that may be moved or unassigned
    Check(check::Args),
    /// Find the copies that can be moves, and prove them
    Infer(infer::Args),
    /// Prove a program equivalent to another, or to its canonical variant
    Verify(verify::Args),
    /// Show supply, demand and consumption, and why each copy stays
    Explain(explain::Args),
    /// Remove needless temporaries, then turn last copies into moves
    Simplify(simplify::Args),
    /// Show where a run's memory goes, as written and with its moves inferred
    Profile(profile::Args),
    /// Format files in place
    Fmt(fmt::Args),
    /// Serve an editor over the Language Server Protocol, on standard input and output
    Lsp(lsp::Args),
    /// Print a script that completes sysm's arguments in a shell
    Completions(completions::Args),
    #[command(name = cpp::WORKER_COMMAND, hide = true)]
    CppWorker,
}

impl Command {
    fn run(&self) -> Outcome {
        match self {
            Command::Run(args) => run::run(args),
            Command::Check(args) => check::run(args),
            Command::Infer(args) => infer::run(args),
            Command::Verify(args) => verify::run(args),
            Command::Explain(args) => explain::run(args),
            Command::Simplify(args) => simplify::run(args),
            Command::Profile(args) => profile::run(args),
            Command::CppWorker => cpp::serve(),
            Command::Fmt(args) => fmt::run(args),
            Command::Lsp(args) => lsp::run(args),
            Command::Completions(args) => completions::run(args),
        }
    }
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    console::choose_colour(cli.color);
    outcome::quieten_panics();
    let outcome = run_on_roomy_stacks(cli.command).unwrap_or_else(console::fail);
    outcome.max(console::finish()).into()
}

fn run_on_roomy_stacks(command: Command) -> Result<Outcome, String> {
    let no_threads = |error: &dyn std::error::Error| format!("can't start a thread: {error}");
    rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build_global().map_err(|error| no_threads(&error))?;
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || command.run());
    worker.map_err(|error| no_threads(&error))?.join().map_err(|panic| outcome::describe_panic(&*panic))
}
