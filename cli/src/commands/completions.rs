//! `sysm completions`.

use clap_complete::Shell;

use crate::console;
use crate::outcome::Outcome;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell to print a script for
    shell: Shell,
}

pub(crate) fn run(args: &Args, whole: &clap::Command) -> Outcome {
    // The generators offer hidden commands too, so they get a command line without those.
    let mut commands = Vec::from_iter(whole.get_subcommands().filter(|command| !command.is_hide_set()));
    commands.sort_by_key(|command| command.get_display_order());
    let mut shown =
        clap::Command::new("sysm").version(env!("CARGO_PKG_VERSION")).args(whole.get_arguments()).subcommands(commands);
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut shown, "sysm", &mut script);
    console::print_source(&script);
    Outcome::Done
}
