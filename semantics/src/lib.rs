//! The abstract machine that runs System M.
//!
//! A program is compiled once and may then be run any number of times. A run yields its trace, the way it
//! ended, and what it cost.
//!
//! ```
//! use sysm_calculus::Program;
//! use sysm_semantics::{Ending, Executable, Options};
//!
//! let program = Program::parse("supply xs\nys = append(move xs, 3)\nys?\n")?;
//! let executable = Executable::compile(&program).expect("the program has no static error");
//! let inputs = [("xs".to_string(), "[1, 2]".parse()?)];
//!
//! let (trace, outcome) = executable.trace(&inputs, &Options::default())?;
//! assert_eq!(trace, ["ys = [1, 2, 3]"]);
//! assert_eq!((outcome.ending(), outcome.stats.cells_copied), (Ending::Normal, 0));
//!
//! let (_, canonical) = executable.trace(&inputs, &Options { canonical: true, ..Options::default() })?;
//! assert_eq!(canonical.stats.cells_copied, 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod code;
mod compile;
mod machine;
mod options;
mod outcome;
pub mod profile;
mod reader;
mod store;
mod trap;
mod value;

use std::ops::ControlFlow;

pub use machine::{InputError, Step};
pub use options::{Limits, Options};
pub use outcome::{Ending, Fault, Outcome, Stats};
pub use reader::{ParseValueError, READER_HEADER};
use store::Unrecorded;
use sysm_base::Diagnostic;
use sysm_calculus::Program;
pub use sysm_tables::read_settings;
pub use value::{Constant, Value};

/// A program that is ready to run.
#[derive(Debug)]
pub struct Executable<'p> {
    code: code::Compiled<'p>,
    settings: Vec<Vec<String>>,
}

impl<'p> Executable<'p> {
    /// Compiles `program`, or gives its syntax and static errors.
    pub fn compile(program: &'p Program) -> Result<Self, Vec<Diagnostic>> {
        Ok(Executable { code: compile::compile(&program.resolve()?, program.source()), settings: Vec::new() })
    }

    /// Sets what a hosted program gets from `settings()`: a list of strings for each peer.
    pub fn with_settings(self, settings: Vec<Vec<String>>) -> Self {
        Executable { settings, ..self }
    }

    pub fn code(&self) -> &code::Compiled<'p> {
        &self.code
    }

    /// Runs the program with one input for each `supply` name.
    ///
    /// `observe` gets each line of the trace, `name = value`, and each that a hosted program prints, as it happens.
    /// If it breaks, the run ends there with [`Ending::Limit`].
    pub fn run(
        &self,
        inputs: &[(String, Value)],
        options: &Options,
        observe: &mut dyn FnMut(&str) -> ControlFlow<()>,
    ) -> Result<Outcome, InputError> {
        machine::run(&self.code, &self.settings, inputs, options, observe, &mut machine::Unwatched, Unrecorded)
            .map(|(outcome, _)| outcome)
    }

    /// Like [`Executable::run`], and also gives `report` each small step once it is complete.
    pub fn run_steps(
        &self,
        inputs: &[(String, Value)],
        options: &Options,
        observe: &mut dyn FnMut(&str) -> ControlFlow<()>,
        report: &mut dyn FnMut(&Step) -> ControlFlow<()>,
    ) -> Result<Outcome, InputError> {
        let narrator = &mut machine::Narrator::new(report);
        machine::run(&self.code, &self.settings, inputs, options, observe, narrator, Unrecorded)
            .map(|(outcome, _)| outcome)
    }

    /// Like [`Executable::run`], and also records where the memory went.
    pub fn profile(
        &self,
        inputs: &[(String, Value)],
        options: &Options,
        observe: &mut dyn FnMut(&str) -> ControlFlow<()>,
    ) -> Result<(Outcome, profile::Usage), InputError> {
        let recorder = profile::Recorder::default();
        let (outcome, recorder) =
            machine::run(&self.code, &self.settings, inputs, options, observe, &mut machine::Unwatched, recorder)?;
        Ok((outcome, recorder.into_usage()))
    }

    /// Runs the program and collects its trace.
    pub fn trace(&self, inputs: &[(String, Value)], options: &Options) -> Result<(Vec<String>, Outcome), InputError> {
        let mut lines = Vec::new();
        let outcome = self.run(inputs, options, &mut |line| {
            lines.push(line.to_owned());
            ControlFlow::Continue(())
        })?;
        Ok((lines, outcome))
    }
}
