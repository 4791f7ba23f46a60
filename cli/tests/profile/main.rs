//! `sysm profile`, as a user sees it.

mod figures;
mod k3;
mod problems;
#[allow(dead_code, reason = "shared with the tests of files, which use the rest")]
#[path = "../files/sandbox.rs"]
mod sandbox;
