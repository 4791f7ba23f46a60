//! Runs System M on terms instead of values, along all paths at once.

mod cell;
mod compare;
mod execute;
mod functions;
mod list;
mod real;
mod widen;

pub(crate) use cell::{Tag, Values};
pub(crate) use execute::{Behaviour, Executor, Exit, Loops, uninterpreted_in};
pub(crate) use functions::{Functions, token_texts};
pub(crate) use real::real_of;
