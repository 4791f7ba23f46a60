//! System M's syntax and scope, its resolved form, and the lowering of that to flow graphs.
//!
//! Parsing always yields a tree, with errors beside it. Each body without an error has a [`resolved`] form, which the
//! machine and the prover run, and which lowers to the [`sysm_base::flow::Graph`] that the analysis sees.
//!
//! ```
//! use sysm_calculus::Program;
//!
//! let program = Program::parse("x = [1]\ny = x\ny?\n")?;
//! let lowered = program.lower();
//! assert!(lowered.errors.is_empty());
//! let top_level = &lowered.graphs[0];
//! assert_eq!(top_level.sites().len(), 1);
//! assert_eq!(top_level.places().name(top_level.sites()[0].place), "x");
//! # Ok::<(), sysm_calculus::Refusal>(())
//! ```

mod format;
mod limits;
mod lower;
mod parse;
mod program;
mod resolve;

pub mod builtin;
pub mod library;
pub mod resolved;
pub mod scope;
pub mod syntax;
pub mod token;

pub use builtin::Service;
pub use limits::{MAX_FILE_BYTES, MAX_NESTING, Refusal};
pub use lower::Lowered;
pub use parse::reparse::Revision;
pub use program::{Body, Program};
