//! From K3, expanded and typed, to System M.

#![expect(clippy::unit_arg, reason = "a closure that adds one statement reads best as `Ok(this.assign(…))`")]

mod binding;
mod builder;
mod call;
mod codec;
mod collection;
mod convert;
mod expression;
mod functions;
mod generic;
mod messages;
mod program;
mod start;
mod tables;
mod value;

use sysm_base::Diagnostic;

pub use builder::MAX_LOWERED;

use crate::code::{self, Text};
use crate::site::Site;
use crate::types::Context;
use builder::Builder;

const SUPPORT: &str = include_str!("../../drivers/support.sysm");
const TURNS: &str = include_str!("../../drivers/turns.sysm");
const PEER: &str = include_str!("../../drivers/peer.sysm");
const THREADS: &str = include_str!("../../drivers/threads.sysm");
const MPI: &str = include_str!("../../drivers/mpi.sysm");

/// How a program's peers are run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Driver {
    /// One run of System M takes them in turn.
    #[default]
    Turns,
    /// Each has a run of its own, in one process.
    Threads,
    /// Each has a process.
    Mpi,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub driver: Driver,
    /// Whether to copy at every site.
    pub canonical: bool,
}

/// A program in System M, and how it relates to its K3.
#[derive(Debug)]
pub struct Lowered {
    pub text: Text,
    pub sites: Vec<Site>,
    /// The globals that can be set, as the reader of settings takes them.
    pub schema: String,
}

pub(crate) fn lower<'p>(context: &'p Context<'p>, options: Options) -> Result<Lowered, Vec<Diagnostic>> {
    let mut builder = Builder::new(context, options.canonical);
    let schema = builder.program(options.driver == Driver::Mpi)?;
    let driver = match options.driver {
        Driver::Turns => [SUPPORT, TURNS].join("\n"),
        Driver::Threads => [SUPPORT, THREADS, PEER].join("\n"),
        Driver::Mpi => [SUPPORT, MPI, PEER].join("\n"),
    };
    Ok(Lowered { text: code::finish(builder.unit, &driver, options.canonical), sites: builder.sites, schema })
}
