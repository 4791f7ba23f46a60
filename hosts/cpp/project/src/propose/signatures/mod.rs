//! Chooses, for a whole program, which parameters and results are to be passed another way.
//!
//! This is an optimistic fixpoint: each change starts as a candidate, and is dropped as soon as a body or a call can't
//! be proved with it. The functions that this affects are then checked again.

mod choose;
mod gain;
mod groups;
mod judge;
mod mutable;
mod referents;
mod releases;
mod state;

pub(crate) use state::Signatures;
