//! The flags and commands of C++.

pub(super) mod args;
pub(super) mod costs;
pub(super) mod index;
pub(super) mod sources;
pub(super) mod stats;
