//! From a C++ build to proved edits. Data goes one way: survey, read, link, solve, propose, check, confirm.
//!
//! A [`Survey`] finds the units of a build and has them read. The [`Project`] that it gives has a [`CppFile`] for each file.

mod cache;
mod confirm;
mod decide;
mod draft;
mod error;
mod explain;
mod file;
mod history;
pub mod inventory;
mod key;
mod link;
mod loops;
mod options;
mod packed;
pub mod pointers;

mod project;
mod read;
mod texts;
mod tools;
mod unit;

mod rounds;
mod signatures;
mod site;
mod survey;
mod trial;
mod unread;

pub use cache::{CacheOptions, Includes};
pub use draft::{Drafter, Preambles};
pub use error::Error;
pub use file::CppFile;
use file::FileResult;
pub use options::{Options, Task};
pub use project::Project;
pub use read::{Worker, serve};
pub use site::{Change, CopySite, Verdict};
pub use survey::{Given, Survey, Surveyed};
pub use sysm_base::host::batch::Role;
use sysm_base::progress::{self, Progress, Stage};
pub use texts::Texts;
pub use unread::is_c_or_cpp_file;
