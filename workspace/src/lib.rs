//! A user's files: settings, choosing files, baselines, safe writes and the journal.

mod files;

pub use files::{describe_io, patterns, read_text, walker};
