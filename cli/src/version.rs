//! `sysm --version --verbose`.

use crate::console::Stream;
use crate::hosts::HOSTS;

/// A command line with just these two flags.
#[derive(clap::Parser)]
#[command(disable_help_flag = true)]
pub(crate) struct Verbose {
    #[arg(short = 'V', long, required = true)]
    version: bool,
    #[arg(short, long, required = true)]
    verbose: bool,
}

pub(crate) fn print() {
    let libraries: String = HOSTS.all.iter().filter_map(|host| Some(host.library()? + "\n")).collect();
    Stream::Stdout.write(&format!("sysm {}\n{libraries}", env!("CARGO_PKG_VERSION")));
}
