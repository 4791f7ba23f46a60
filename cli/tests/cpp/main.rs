//! C++, end to end. These need libclang and a `c++` with AddressSanitizer.

mod cases;
mod compiler;
mod hunt;
mod libraries;
mod marks;
mod options;
mod projects;
#[allow(dead_code, reason = "its System M samples are for the other suite")]
#[path = "../files/sandbox.rs"]
mod sandbox;
mod wrong_edits;
