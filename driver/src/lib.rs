//! The sysm pipeline, from a file to findings and proved edits.
//!
//! ```
//! use sysm_calculus::Program;
//! use sysm_driver::{InferOptions, infer};
//!
//! let program = Program::parse("xs = []\nxs = append(xs, 1)\nxs?\n")?;
//! let report = infer(&program, &InferOptions::default());
//! assert_eq!(program.source().edited(&report.edits), "xs = []\nxs = append(move xs, 1)\nxs?\n");
//! # Ok::<(), sysm_calculus::Refusal>(())
//! ```

pub mod cpp;
// Follows the needs of the language server, and is shared only with it.
#[doc(hidden)]
pub mod editor;
mod errors;
mod explain;
mod moves;
mod pipeline;
pub mod pointers;
#[doc(hidden)]
pub mod profile;
mod refs;
// Follows the needs of the command line and the language server, and is shared only with them.
#[doc(hidden)]
pub mod settings;
mod simplify;

pub use explain::{Explanation, explain, explain_copies};
pub use pipeline::{InferOptions, Report, check, infer, infer_only};
pub use simplify::{Simplified, simplify};
#[doc(hidden)]
pub use sysm_theories::z3_version;
pub use sysm_theories::{
    Counterexample, Method, Side, Verdict, Verification, VerifyError, VerifyOptions, compare, verify,
};
