//! A user's files: settings, choosing files, baselines, safe writes and the journal. Nothing here knows a language.

pub mod choose;
pub mod fingerprint;
pub mod git;
pub mod interrupt;
pub mod journal;
mod json;
pub mod read;
pub mod replace;
pub mod select;
pub mod settings;
pub mod trial;

pub use choose::walker;
pub use json::on_new_line;
pub use read::{describe_io, read_text};
