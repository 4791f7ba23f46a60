//! What a run has found in each file, and how that is put to the user.

mod explain;
mod file;
mod help;
pub mod inventory;
mod site;

pub use file::CppFile;
pub(crate) use file::{FileResult, Results};
pub use site::{Change, CopySite, Detail, Verdict};
