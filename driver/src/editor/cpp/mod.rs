//! C++ as an editor sees it.
//!
//! A [`CppProject`] is one run of the command line's analysis, with the open files read from memory. Every edit comes
//! from one that is still current. While a source file is being typed in, its hints come from quicker drafts.

mod costs;
mod document;
mod home;
mod notice;
mod plan;
mod project;
mod watch;

pub use document::CppDocument;
pub use home::{Home, OpenFile};
pub use notice::Notice;
pub use project::{CppProject, Reader};
