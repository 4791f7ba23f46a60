//! What every part of sysm shares: text and edits, diagnostics, the flow graph, and what a host says of a file.
//!
//! A *host* is a language that sysm reads. Nothing here knows one.

pub mod bids;
mod cost;
mod diagnostic;
mod explained;
pub mod flow;
mod pragma;
mod reason;
mod report;
mod text;

pub use cost::Cost;
pub use diagnostic::{Code, Diagnostic, Label, Severity, unproved};
pub use explained::{Explained, Explanation, Fate};
pub use pragma::Pragmas;
pub use reason::Reason;
pub use report::Report;
pub use text::{BYTE_ORDER_MARK, Edit, Position, Source, Span, apply_edits, fingerprint, spell};
