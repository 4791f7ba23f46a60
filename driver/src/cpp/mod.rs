//! C++: the same analysis, ILCR and proof, with the linking, agreement and confirmation that C++ needs on top.
//!
//! A [`Job`] reads one translation unit. A [`Project`] links the results of many, and gives each
//! file one [`crate::Report`].

mod confirm;
mod decide;
mod file;
mod job;
mod project;
mod site;
mod worker;

pub use file::CppFile;
use file::FileResult;
pub use job::{Job, Task, UnitResult};
pub use project::Project;
pub use site::{CopySite, Verdict};
pub use sysm_cpp::{Command, Database, Failure, find_libclang, is_c_source, is_header, is_source};
pub use sysm_facts::Reason;
pub use sysm_models::Models;
pub use worker::{Worker, serve};
