//! The `sysm` command.
fn main() {}
