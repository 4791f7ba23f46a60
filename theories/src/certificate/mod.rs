//! Checks what an analysis claims of a program with pointers, and the edits that rest on that, against the facts.
//!
//! The checker is plain Rust, and shares no code with the analysis. It confirms that:
//! - each solution is closed under every step of its function;
//! - each body keeps to its summary;
//! - no caller can reach a parameter, unless that is listed as shared, nor passes a second pointer to a private one;
//! - nothing that may reach a source is used after its move, and no alias after a change to its source;
//! - nothing that could notice the earlier release of a share follows its move.
//!
//! Where the blocks do lead from an edit to such a use, z3 is asked whether their conditions allow it.

mod callers;
mod checker;
mod claims;
mod closure;
mod edits;
mod refusal;
mod subject;
mod summary;
mod timeline;

pub use checker::Checker;
pub use refusal::Refusal;
