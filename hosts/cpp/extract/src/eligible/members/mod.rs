//! Edits to the fields of a class, which only a whole program allows: each use of the field, in any unit, has to agree.

mod constant;
mod uses;
mod write_only;

pub(crate) use uses::Members;
