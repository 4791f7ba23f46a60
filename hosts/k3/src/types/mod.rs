//! Types, and their inference.

mod check;
mod context;
mod expression;
mod inference;
mod table;
mod ty;

pub(crate) use check::{check, infer_declaration, infer_instance};
pub(crate) use context::{Context, Member, Storage};
pub(crate) use inference::Types;
pub(crate) use ty::{Part, Type};
