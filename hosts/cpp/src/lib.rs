//! C++ as a host: what the terminal and the editor ask of it.

mod analyser;
mod editor;
mod file;
mod format;
mod host;
mod names;
mod notes;
pub mod profile;
pub mod settings;
pub mod tune;

pub use analyser::CppAnalyser;
pub use host::Cpp;
pub use names::WORKER_COMMAND;
