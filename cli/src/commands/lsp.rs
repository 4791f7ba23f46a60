//! `sysm lsp`.

use std::io;

use sysm_lsp::Ending;

use crate::console;
use crate::outcome::{Outcome, describe_io};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Has no effect; many editors pass it
    #[arg(long)]
    stdio: bool,
}

pub(crate) fn run(_: &Args) -> Outcome {
    match sysm_lsp::serve(
        io::stdin(),
        io::stdout().lock(),
        sysm_base::host::Hosts { all: vec![&sysm_system_m::SystemM, &sysm_cpp::Cpp], default: 0 },
    ) {
        Ok(Ending::Orderly) => Outcome::Done,
        // The protocol asks for status 1 when the client leaves without `shutdown`.
        Ok(_) => Outcome::Finding,
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Outcome::Finding,
        Err(error) => console::fail(format!("the language server stopped: {}", describe_io(&error))),
    }
}
