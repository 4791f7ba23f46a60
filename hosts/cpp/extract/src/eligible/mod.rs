//! Which edits C++ itself allows, and the reason against each of the others.

mod advice;
pub(crate) mod callers;
pub(crate) mod dangling;
pub(crate) mod interface;
mod overloads;
