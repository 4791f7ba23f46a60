//! System M's syntax and scope, and the flow graph that every sysm front end produces.
//!
//! Parsing always yields a tree, with errors beside it. Each body of the tree lowers to a
//! [`sysm_base::flow::Graph`], which is all that the analysis and the prover ever see.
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
mod lower;
mod parse;
mod program;

pub mod scope;
pub mod syntax;
pub mod token;

pub use lower::Lowered;
pub use parse::Revision;
pub use program::{MAX_FILE_BYTES, MAX_NESTING, Program, Refusal};
