//! The commands of System M.

pub(super) mod build;
pub(super) mod fmt;
pub(super) mod load;
pub(super) mod run;
pub(super) mod run_args;
pub(super) mod simplify;
pub(super) mod verify;
