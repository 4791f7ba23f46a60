//! The commands that run and compile K3.

pub(crate) mod args;
pub(crate) mod build;
pub(crate) mod load;
pub(crate) mod run;
