//! `sysm build` and the programs that it makes, as a user sees them.

mod built;
mod command;
mod files;
mod holes;
mod k3;
mod limits;
mod long;
mod process;
#[allow(dead_code, reason = "shared with the tests of files, which use the rest")]
#[path = "../files/sandbox.rs"]
mod sandbox;
mod sources;
mod tpch;
