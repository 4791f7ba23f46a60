//! The table of hosts, and the flags and commands that only some languages have.

mod commands;
mod cpp;
mod flags;
mod k3;
mod profile;
mod system_m;
mod table;
mod tune;

pub(crate) use commands::HostCommand;
pub(crate) use cpp::costs::CostArgs;
pub(crate) use cpp::stats::Stats;
pub(crate) use flags::{ExplainFlags, Goal, InferFlags};
pub(crate) use table::{HOSTS, HostArgs, analysers};
