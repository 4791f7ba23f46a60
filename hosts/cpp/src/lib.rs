//! C++ as a host: what the terminal and the editor ask of it.

pub mod editor;
pub mod settings;
