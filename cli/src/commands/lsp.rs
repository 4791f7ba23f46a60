//! `sysm lsp`.

use std::io;

use sysm_lsp::Ending;

use crate::error::Error;
use crate::hosts::HOSTS;
use crate::outcome::Outcome;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Has no effect; many editors pass it
    #[arg(long)]
    stdio: bool,
}

pub(crate) fn run(_: &Args) -> Result<Outcome, Error> {
    match sysm_lsp::serve(io::stdin(), io::stdout().lock(), HOSTS.clone()) {
        Ok(Ending::Orderly) => Ok(Outcome::Done),
        // The protocol asks for status 1 when the client leaves without `shutdown`.
        Ok(Ending::Abrupt) => Ok(Outcome::Finding),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(Outcome::Finding),
        Err(error) => Err(Error::Server(error)),
    }
}
