//! Describes C++ as [`sysm_facts`], through libclang.
//!
//! [`extract`] says what each function does, and what C++ itself has against each move. It knows nothing of what
//! points where, or of which copies go.
#![allow(non_upper_case_globals)]

mod advice;
mod attributes;
mod body;
mod callers;
mod clang;
mod closure;
mod command;
mod context;
mod dangling;
mod describe;
mod implicit;
mod index;
mod interface;
mod library;
mod notes;
mod other_builds;
mod outline;
mod overloads;
mod ownership;
mod text;
mod types;
mod unit;
mod unread;
mod unread_text;

pub use body::{
    BodyText, CopyText, Crossing, MoveForm, NoReference, Origin, Reference, SiteText, StoredParameter, WrittenMove,
};
pub use command::{Command, Compilers, Database, is_c_source, is_header, is_source, takes_value};
pub use library::survey::{Matched, OverloadSurvey, survey_overloads};
pub use notes::{Declaration, Notes, Part};
pub use outline::Outlined;
pub use text::{Revision, include_utility, source_of};
pub use unit::{
    Extracted, ExtractedFile, Failure, Input, Request, Rereader, extract, find_libclang, include_for, text_of,
};
pub use unread::add_unread_users;
pub use unread_text::Skimmed;
