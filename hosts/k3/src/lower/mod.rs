//! From K3, expanded and typed, to System M.

mod binding;
mod builder;
mod call;
mod codec;
mod collection;
mod convert;
mod expression;
mod generic;
mod messages;
mod program;
mod tables;
mod value;

use sysm_base::Diagnostic;

pub use builder::MAX_LOWERED;

use crate::code::{self, Function, Globals, Text};
use crate::site::Site;
use crate::types::{Context, Type};
use builder::{Attempt, Builder};
use program::Assembly;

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
    let mut assembly = Assembly { builder: &mut builder, errors: Vec::new(), initialisers: Vec::new() };
    let triggers = assembly.triggers();
    let started = assembly.start();
    let mut errors = assembly.errors;
    let finished = started.and_then(|(start, schema, pinned)| {
        builder.unit.functions.push(start);
        builder.connect(&triggers, &pinned, options.driver).map(|()| schema)
    });
    match finished.map_err(|error| errors.push(error)) {
        Ok(schema) if errors.is_empty() => {
            let driver = match options.driver {
                Driver::Turns => [SUPPORT, TURNS].join("\n"),
                Driver::Threads => [SUPPORT, THREADS, PEER].join("\n"),
                Driver::Mpi => [SUPPORT, MPI, PEER].join("\n"),
            };
            builder.unit.lends_globals = options.driver == Driver::Turns;
            Ok(Lowered { text: code::finish(builder.unit, &driver, options.canonical), sites: builder.sites, schema })
        }
        _ => Err(errors),
    }
}

impl Builder<'_> {
    /// Adds the other functions that the driver calls.
    fn connect(&mut self, triggers: &[(i64, Type)], pinned: &Type, driver: Driver) -> Attempt<()> {
        let handle = self.handle(triggers)?;
        let result = self.temporary(pinned);
        let (body, ()) = self.nested(|this| this.zero(pinned).map(|zero| this.assign(result, zero)))?;
        let no_pinned =
            Function { name: "no_pinned".into(), body, result, globals: Globals::Own, ..Function::default() };
        let codec = if driver == Driver::Mpi { self.codec(triggers, pinned)?.into() } else { Vec::new() };
        self.unit.functions.extend([handle, no_pinned].into_iter().chain(codec));
        Ok(())
    }
}
