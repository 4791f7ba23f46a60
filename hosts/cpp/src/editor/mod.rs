//! C++ as an editor sees it.
//!
//! A `CppProject` is one run of the command line's analysis, with the open files read from memory. Every edit comes
//! from one that is still current. While a source file is being typed in, its hints come from quicker drafts.

mod background;
mod costs;
mod document;
mod key;
mod notice;
mod open_file;
mod plan;
mod project;
mod projects;
mod watch;

pub(crate) use projects::CppProjects;
