//! A typed tree of one translation unit, which hides libclang's gaps.
//!
//! It answers questions about declarations, types and source text. It makes no facts, and knows of no edit.

pub(crate) mod attributes;
pub(crate) mod call;
pub(crate) mod closure;
mod cursor;
mod handles;
pub(crate) mod implicit;
pub(crate) mod index;
pub(crate) mod library;
pub(crate) mod other_builds;
pub(crate) mod outline;
pub(crate) mod parse;
pub(crate) mod text;
mod ty;
pub(crate) mod types;
pub(crate) mod unread;

pub(crate) use cursor::{Node, usual_name};
pub(crate) use handles::{Cursor, File, Location, Type};
pub(crate) use parse::{ClangDiagnostic, Unit};
