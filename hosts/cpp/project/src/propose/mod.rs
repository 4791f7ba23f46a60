//! From a solved program to a verdict on each copy. The checker has the last word on each function.

mod agree;
mod decide;
mod loops;
mod prover;
mod ruling;
mod signatures;

pub(crate) use decide::Decider;
pub use prover::{Edits, Prover, Wishes};
pub(crate) use signatures::Signatures;
mod members;
pub(crate) use members::add_member_edits;
