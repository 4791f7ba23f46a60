//! A program that uses each public item of the first release, with its types. If this stops compiling, so may a user's.
#![allow(unused, clippy::all, reason = "it spells out each signature as it was, and is never run")]

mod analysis;
mod calculus;
mod cpp;
mod driver;
mod ilcr;
mod lsp;
mod semantics;
mod theories;
