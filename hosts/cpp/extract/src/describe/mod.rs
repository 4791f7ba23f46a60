//! One C++ function as facts, in one walk over its tree.
//!
//! A store is a store whatever the types, and what isn't recognised is `unknown`, with all that is named inside it.
//! This reads no source text, which is for [`crate::tree`]. It tells [`crate::eligible`] of each copy and each
//! variable, and neither decides on an edit nor spells one.

mod call;
mod conditions;
mod context;
mod copy;
mod describer;
mod elements;
mod entry;
mod expression;
mod fields;
mod generated;
mod guard;
mod lifetime;
mod members;
mod needs;
mod overwritten;
mod owners;
mod ownership;
mod passing;
mod references;
mod scope;
mod shares;
mod statement;
mod symbols;
mod threads;
mod updates;

mod value;
mod visit;
mod walks;

use conditions::{Conditions, HeldLambda, Rounds};
pub(crate) use context::{Context, Work};
pub(crate) use describer::Described;
use describer::{Describer, Exit, THIS_POINTER, storage_of};
use elements::Portion;
pub(crate) use entry::describe;
use generated::{adoption, aliasing_share, changes_anything, channel, destructor, overrides, own_result};
use scope::{Lifetimes, ScopedObject};
use symbols::{
    destructors_behind, destructors_of, erased_destructors, library_overriders, other_threads, result_of,
    thrown_destructors,
};
use value::{Category, Destination, Shadow, Value};
use visit::{Visit, Walk};
