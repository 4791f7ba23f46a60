//! C++ as an editor sees it.
//!
//! A [`CppProject`] is one run of the command line's analysis, with the open files read from memory. Every edit comes
//! from one that is still current. While a source file is being typed in, its hints come from quicker drafts.

mod costs;
mod document;
mod key;
mod notice;
mod open_file;
mod plan;
mod project;
mod watch;

pub use document::CppDocument;
pub use key::ProjectKey;
pub use notice::Notice;
pub use open_file::OpenFile;
pub use project::{CppProject, Session};
