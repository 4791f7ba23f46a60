//! The `sysm` command.

mod batch;
mod check;
mod completions;
mod console;
mod cpp;
mod diff;
mod explain;
mod fmt;
mod index;
mod infer;
mod input;
mod journal;
mod lsp;
mod outcome;
mod paths;
mod profile;
mod render;
mod replace;
mod rewrite;
mod run;
mod run_args;
mod select;
mod settings;
mod simplify;
mod subject;
mod verify;

use std::num::NonZero;
use std::path::Path;
use std::process::ExitCode;
use std::thread;

use clap::{ColorChoice, Parser, Subcommand};

pub(crate) use outcome::Outcome;
use outcome::Reason;
use settings::{Settings, SettingsArgs};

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

    /// How many jobs run at once [default: one for each core]
    #[arg(short, long, global = true, value_name = "N", display_order = 99)]
    jobs: Option<NonZero<u16>>,

    #[command(flatten)]
    settings: SettingsArgs,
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
    /// Serve an editor over the Language Server Protocol, on standard input and output
    Lsp(lsp::Args),
    /// Print a script that completes sysm's arguments in a shell
    Completions(completions::Args),
    #[command(name = cpp::WORKER_COMMAND, hide = true)]
    CppWorker,
}

impl Command {
    /// Completes its paths, and gives the one above which its settings are. `None` if it has no settings.
    fn prepare(&mut self) -> Result<Option<&Path>, Reason> {
        Ok(match self {
            Command::Check(check::Args { paths, cpp, .. }) | Command::Infer(infer::Args { paths, cpp, .. }) => {
                paths.extend(cpp.take_files())?;
                Some(paths.first())
            }
            Command::Simplify(simplify::Args { paths, .. }) | Command::Fmt(fmt::Args { paths, .. }) => {
                Some(paths.first())
            }
            Command::Explain(args) => Some(args.place().0),
            Command::Index(args) => Some(&args.paths[0]),
            Command::Profile(args) => args.anchor(),
            _ => None,
        })
    }

    fn run(&self, settings: &Settings) -> Outcome {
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
            Command::Lsp(args) => lsp::run(args),
            Command::Completions(args) => completions::run(args),
        }
    }
}

fn main() -> ExitCode {
    let cli = Cli::parse();
    console::choose_colour(cli.color);
    outcome::quieten_panics();
    let outcome = run_on_roomy_stacks(cli).unwrap_or_else(console::fail);
    outcome.max(console::finish()).into()
}

fn run_on_roomy_stacks(Cli { mut command, jobs, settings, .. }: Cli) -> Result<Outcome, Reason> {
    let settings = command.prepare()?.map(|anchor| settings.load(anchor)).transpose()?.unwrap_or_default();
    let no_threads = |error: &dyn std::error::Error| format!("can't start a thread: {error}");
    let jobs =
        if let Command::CppWorker = command { 1 } else { jobs.or(settings.jobs).map_or(0, |jobs| jobs.get().into()) };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(STACK_BYTES);
    pool.build_global().map_err(|error| no_threads(&error))?;
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || command.run(&settings));
    worker.map_err(|error| no_threads(&error))?.join().map_err(|panic| outcome::describe_panic(&*panic))
}
