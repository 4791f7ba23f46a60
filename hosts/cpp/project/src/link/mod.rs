//! From units to one program, with the traits of the code that none of them compiles.

mod linked;
pub(crate) mod unread;

pub(crate) use linked::{File, Included, Known, Linked, LinkedUnit};
