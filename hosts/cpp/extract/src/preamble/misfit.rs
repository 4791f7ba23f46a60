//! Why a unit can't be read through a preamble.

use std::path::PathBuf;

use crate::tree::Unit;
use crate::tree::parse::ParseError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Misfit {
    #[error(transparent)]
    Unparsed(#[from] ParseError),
    #[error(transparent)]
    Unanswered(#[from] std::io::Error),
    #[error(transparent)]
    Undecodable(#[from] postcard::Error),
    #[error("it doesn't compile: {0}")]
    Error(String),
    #[error("it doesn't include {} once, as the preamble has it", .0.display())]
    File(PathBuf),
    #[error("`{0}` may mean something else")]
    Word(String),
    #[error("a pragma or a bracket in {} comes before a shared header", .0.display())]
    Enclosed(PathBuf),
    #[error("its own code comes between the shared headers")]
    Interleaved,
}

pub(super) fn first_error(unit: &Unit) -> Result<(), Misfit> {
    unit.diagnostics().into_iter().find(|it| it.is_error).map_or(Ok(()), |error| Err(Misfit::Error(error.text)))
}
