//! Profiles of C++ programs.

mod saved;

pub use saved::read_profile;
