//! C++, end to end. These need libclang and a `c++` with AddressSanitizer.

mod builds;
mod cache;
mod cases;
mod compiler;
mod explain;
mod flags;
mod hunt;
mod libraries;
mod marks;
mod options;
mod project;
mod projects;
#[allow(dead_code, reason = "its System M samples are for the other suite")]
#[path = "../files/sandbox.rs"]
mod sandbox;
mod workers;
mod wrong_edits;
