//! C++: the same analysis, ILCR and proof, with the linking, agreement and confirmation that C++ needs on top.
//!
//! A [`Job`] reads one translation unit. A [`Project`] links the results of many, and gives each
//! file one [`crate::Report`]. A [`Survey`] finds the jobs of a build, and runs those that the cache lacks.

mod cache;
mod confirm;
mod decide;
mod draft;
mod explain;
mod file;
mod history;
mod job;
mod link;
mod loops;
mod packed;
// Follows the needs of the command line and the language server, and is shared only with them.
#[doc(hidden)]
pub mod profile;
mod progress;
mod project;
mod resident;
mod rounds;
mod signatures;
mod site;
mod survey;
mod trial;
mod unread;
mod worker;

pub use cache::CacheOptions;
pub(crate) use cache::Includes;
pub(crate) use draft::Drafter;
#[doc(hidden)]
pub use draft::Preambles;
pub use explain::{Explained, Fate};
pub use file::CppFile;
use file::FileResult;
pub use job::{Job, Task, UnitResult};
pub use progress::{Progress, Stage};
pub use project::Project;
pub(crate) use site::Change;
pub use site::{CopySite, Verdict};
pub use survey::{Given, Role, Survey, Surveyed};
#[doc(hidden)]
pub use sysm_cpp::takes_value;
pub use sysm_cpp::{Command, Database, Failure, find_libclang, is_c_source, is_header, is_source, source_of};
pub use sysm_facts::{Accepted, Reason};
pub use sysm_models::Models;
pub use worker::{Worker, serve};
