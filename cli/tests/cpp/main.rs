//! C++, end to end. These need libclang and a `c++` with AddressSanitizer.

mod advice;
mod builds;
mod cache;
mod calls;
mod cases;
mod chosen;
mod compiler;
mod doubts;
mod explain;
mod faults;
mod flags;
mod hunt;
mod libraries;
mod manual;
mod marks;
mod options;
mod preambles;
mod precompiled;
#[cfg(target_os = "linux")]
mod profile;
mod project;
mod projects;
#[allow(dead_code, reason = "its System M samples are for the other suite")]
#[path = "../files/sandbox.rs"]
mod sandbox;
mod signatures;
#[cfg(target_os = "linux")]
mod tune;
mod warnings;
mod workers;
