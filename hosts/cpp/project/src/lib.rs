//! C++: the same analysis, ILCR and proof, with the linking, agreement and confirmation that C++ needs on top.
//!
//! A [`Job`] reads one translation unit. A [`Project`] links the results of many, and gives each
//! file one [`sysm_base::Report`]. A [`Survey`] finds the jobs of a build, and runs those that the cache lacks.

mod cache;
mod confirm;
mod decide;
mod draft;
mod explain;
mod file;
mod history;
pub mod inventory;
mod job;
mod link;
mod loops;
mod packed;
pub mod pointers;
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

pub use cache::{CacheOptions, Includes};
pub use draft::{Drafter, Preambles};
pub use file::CppFile;
use file::FileResult;
pub use job::{Job, Task, UnitResult};
pub use progress::{Progress, Stage};
pub use project::Project;
pub use site::{Change, CopySite, Verdict};
pub use survey::{Given, Role, Survey, Surveyed};
pub use unread::is_c_or_cpp_file;
pub use worker::{Worker, serve};
