//! The form that the compiler works on: structured statements over places, with every call a statement of its own.
//!
//! Until `ownership` has run, every value is copied and an [`Access`] says only what is needed of a place. All passes
//! keep these rules:
//!
//! - Only statements print, call or change a place. Expressions can do nothing but fault.
//! - A statement evaluates all its operands before it changes anything. They may be evaluated in any order, since those
//!   that can fault lie on one line. Only the indices of a call's target come after the call.
//! - No variable carries a value into the innermost block that has all its mentions, since it is declared there.

pub(crate) mod builtins;
mod calls;
mod faults;
mod scopes;
pub(crate) mod services;
mod shape;
mod tree;
mod typing;
mod visit;

pub(crate) use calls::CallGraph;
pub(crate) use scopes::Scopes;
pub(crate) use shape::{Field, KEY, Record, Shape, Shapes, VALUE};
pub(crate) use tree::*;
pub(crate) use typing::Typing;
pub(crate) use visit::{falls_through, walk, walk_blocks, walk_mut};
