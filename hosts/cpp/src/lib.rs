//! C++ as a host: what the terminal and the editor ask of it.

mod editor;
mod host;
mod names;
pub mod profile;
pub mod settings;

pub use host::Cpp;
pub use names::WORKER_COMMAND;
