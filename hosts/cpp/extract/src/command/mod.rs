//! How a file is compiled.

mod charset;
mod compiler;
mod database;
mod error;
mod flags;
mod intel;
mod line;
mod msvc;
mod paths;
mod precompiled;
mod standard;

pub use compiler::Compilers;
pub use database::Database;
pub use error::CommandError;
pub use flags::takes_value;
pub use line::Command;
pub use paths::{is_c_source, is_header, is_source};
