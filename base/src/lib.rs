//! What every part of sysm shares: text and edits, diagnostics, the flow graph, and what a host says of a file.
//!
//! A *host* is a language that sysm reads. Nothing here knows one.

mod cost;
mod diagnostic;
mod error;
mod explained;
pub mod flow;
pub mod host;
mod pragma;
pub mod progress;
mod reason;
mod report;
mod stack;
mod text;
mod words;

pub use cost::{Cost, Metric};
pub use diagnostic::{Code, Diagnostic, Label, Severity, unproved};
pub use error::{AnyError, Bug, FileError, catch_panic};
pub use explained::{Explained, Explanation, Fate, ListFate};
pub use pragma::Pragmas;
pub use reason::Reason;
pub use report::Report;
pub use stack::{STACK_BYTES, large_stack_thread};
pub use text::{
    BYTE_ORDER_MARK, Edit, MAX_FILE_BYTES, NotUtf8, Position, Source, Span, apply_edits, decode, fingerprint,
    source_of, spell,
};
pub use words::{counted, is_unprintable};
