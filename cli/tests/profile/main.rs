//! `sysm profile`, as a user sees it.

mod figures;
mod problems;
#[allow(dead_code, reason = "shared with the tests of files, which use the rest")]
#[path = "../files/sandbox.rs"]
mod sandbox;

/// A list of four cells, copied once for a later use and once needlessly.
const TWO_COPIES: &str = "xs = range(3)\nys = xs\nzs = xs\nys?\nzs?\n";
