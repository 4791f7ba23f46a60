//! The `sysm` command. Only `hosts` names a language.

mod batch;
mod commands;
mod console;
mod error;
mod filter;
mod hosts;
mod outcome;
mod output;
mod paths;
mod progress;
mod settings;
mod version;

use std::num::NonZero;
use std::process::ExitCode;
use std::{env, panic};

use clap::{ColorChoice, CommandFactory, Parser};
use commands::Command;
use error::{Error, catch_panic};
use outcome::Outcome;
use settings::{Settings, SettingsArgs};
use sysm_base::{AnyError, STACK_BYTES, large_stack_thread};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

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
        version::print();
        return console::finish().into();
    }
    let cli = Cli::parse();
    console::choose_colour(cli.color);
    // Whoever catches a panic reports it, unless a backtrace is wanted.
    if env::var_os("RUST_BACKTRACE").is_none_or(|setting| setting == "0") {
        panic::set_hook(Box::new(|_| {}));
    }
    if cli.command.is_filter() {
        filter::begin();
    }
    let outcome = run_on_large_stacks(cli).unwrap_or_else(console::fail);
    filter::finish();
    outcome.worse(console::finish()).into()
}

fn run_on_large_stacks(Cli { mut command, jobs, settings, .. }: Cli) -> Result<Outcome, AnyError> {
    let settings = match command.prepare()? {
        Some(anchor) => settings.load(anchor)?,
        None => Settings::default(),
    };
    let jobs = if command.is_worker() { 1 } else { jobs.or(settings.jobs).map_or(0, |jobs| jobs.get().into()) };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).stack_size(STACK_BYTES);
    pool.build_global().map_err(|error| Error::NoThread(error.into()))?;
    let thread = large_stack_thread("command").spawn(move || catch_panic(|| command.run(&settings, Cli::command)));
    thread.map_err(|error| Error::NoThread(error.into()))?.join().expect("it catches its own panics")
}
