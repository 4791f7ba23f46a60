//! A user's files: settings, choosing files, baselines, safe writes and the journal. Nothing here knows a language.

mod files;
pub mod settings;

pub use files::{Unreadable, describe_io, patterns, read_text, walker};

pub mod journal {
    /// The file that an edit of several files leaves behind if it is interrupted.
    pub const NAME: &str = ".sysm-journal";
}
