//! C++: the same analysis, ILCR and proof, with the agreement and confirmation that C++ needs on top.
//!
//! A [`Job`] reads one translation unit. A [`Project`] gathers the results of many, and gives each
//! file one [`crate::Report`].

mod confirm;
mod job;
mod project;
mod worker;

use job::FileResult;
pub use job::{CopySite, Job, Task, UnitResult, Verdict};
pub use project::{CppFile, Project};
pub use sysm_cpp::{Command, Database, Failure, find_libclang, is_header, is_source};
pub use worker::{Worker, serve};
