//! The `sysm` command. Each module here uses only those that come before it in this list:
//! `outcome`, `console`, `settings`, `files`, `output`, `cpp`, `batch`, `commands`.

mod batch;
mod commands;
mod console;
mod cpp;
mod files;
mod outcome;
mod output;
mod settings;
mod version;

use std::num::NonZero;
use std::process::ExitCode;
use std::thread;

use clap::{ColorChoice, CommandFactory, Parser};
use commands::Command;
use outcome::{Outcome, Reason};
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
  3  the solver could not decide

`sysm --version --verbose` also names the z3 and the libclang in use.";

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

fn main() -> ExitCode {
    // clap would print the short version at `--version`, and look no further.
    if version::Verbose::try_parse().is_ok() {
        return version::print().worse(console::finish()).into();
    }
    let cli = Cli::parse();
    console::choose_colour(cli.color);
    outcome::silence_panic_hook();
    if cli.command.is_filter() {
        files::filter::begin();
    }
    let outcome = run_on_large_stacks(cli).unwrap_or_else(console::fail);
    files::filter::finish();
    outcome.worse(console::finish()).into()
}

fn run_on_large_stacks(Cli { mut command, jobs, settings, .. }: Cli) -> Result<Outcome, Reason> {
    let settings = match command.prepare()? {
        Some(anchor) => settings.load(anchor)?,
        None => Settings::default(),
    };
    let no_threads = |error: &dyn std::error::Error| format!("can't start a thread: {error}");
    let jobs =
        if let Command::CppWorker = command { 1 } else { jobs.or(settings.jobs).map_or(0, |jobs| jobs.get().into()) };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(STACK_BYTES);
    pool.build_global().map_err(|error| no_threads(&error))?;
    let worker = thread::Builder::new().stack_size(STACK_BYTES).spawn(move || command.run(&settings, Cli::command));
    worker.map_err(|error| no_threads(&error))?.join().map_err(|panic| outcome::describe_panic(&*panic))
}
