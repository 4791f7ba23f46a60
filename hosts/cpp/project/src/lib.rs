//! From a C++ build to proved edits. Data goes one way: survey, read, link, solve, propose, check, confirm.
//!
//! A [`Survey`] finds the units of a build and has them read. The [`Project`] that it gives has a [`CppFile`] for each file.

mod blame;
mod cache;
mod confirm;
mod draft;
mod error;
mod history;
mod kept;
mod key;
mod link;
mod options;
mod packed;
mod propose;
mod report;

mod project;
mod read;
mod texts;
mod tools;
mod unit;

mod rounds;
mod survey;
mod trial;

pub use cache::{CacheOptions, Includes};
pub use draft::{Drafter, Preambles};
pub use error::Error;
pub use link::unread::is_c_or_cpp_file;
pub use options::{Options, Task};
pub use project::Project;
pub use propose::{Edits, Prover, Wishes};
pub use read::{Worker, serve};
pub use report::{Change, CopySite, CppFile, Detail, Verdict, inventory};
pub use survey::{Given, Survey, Surveyed};
use sysm_base::progress;
pub use texts::Texts;
