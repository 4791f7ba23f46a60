//! System M as a language of sysm: from a file to findings and proved edits.
//!
//! ```
//! use sysm_calculus::Program;
//! use sysm_system_m::InferOptions;
//! use sysm_system_m::infer;
//!
//! let program = Program::parse("xs = []\nxs = append(xs, 1)\nxs?\n")?;
//! let report = infer(&program, &InferOptions::default());
//! assert_eq!(program.source().edited(&report.edits), "xs = []\nxs = append(move xs, 1)\nxs?\n");
//! # Ok::<(), sysm_calculus::Refusal>(())
//! ```

mod analysed;
mod edit_map;
pub mod editor;
mod explain;
mod file;
mod host;

mod pipeline;
pub mod profile;
mod refs;
mod simplify;

pub use edit_map::EditMap;
pub use explain::{explain, explain_copies};
pub use file::SystemMFile;
pub use host::SystemM;
pub use pipeline::{InferOptions, check, infer, infer_only};
pub use simplify::{Simplified, simplify};
pub use sysm_theories::{
    Counterexample, Method, Side, Verdict, Verification, VerifyError, VerifyOptions, compare, verify, z3_version,
};
