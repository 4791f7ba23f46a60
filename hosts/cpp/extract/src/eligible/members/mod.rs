//! Edits to the members of a class, which only a whole program allows: each use of one, in any unit, has to agree.

mod changes;
mod constant;
mod no_throw;
mod owners;
mod uses;
mod write_only;

pub(crate) use uses::Members;
