//! Describes C++ as [`sysm_facts`], through libclang.
//!
//! [`extract`] says what each function does, and what C++ itself has against each move. It knows nothing of what
//! points where, or of which copies go.
//!
//! It has four jobs, and each uses only those before it: `tree` hides libclang's gaps, `spell` writes the text of
//! edits, `eligible` says which edits C++ allows, and `describe` turns each function into facts. Beside
//! them, `costs` lists every copy for people to read.
#![allow(non_upper_case_globals)]

mod body;
mod command;
mod costs;
mod describe;
mod eligible;
mod extractor;
mod notes;
mod preamble;
mod request;
mod spell;
mod tree;
mod unit;

pub use body::{
    BodyText, CopyText, Crossing, MemberUse, MoveForm, Mutable, NoReference, Origin, Reference, Referent, Referents,
    Rewrite, SiteText, Store, StoredParameter, WrittenMove,
};
pub use command::{Command, CommandError, Compilers, Database, is_c_source, is_header, is_source, takes_value};
pub use extractor::{Extractor, UNSHARED, extract, find_libclang};
pub use notes::{Declaration, Lead, ListedCopy, MemberChange, MemberEdit, Notes, Part, Pin, Weight, never_runs};
pub use preamble::{SharedHeaders, share_headers};
pub use request::{Extracted, ExtractedFile, Failure, Input, Parse, Request};
pub use spell::include::include_for;
pub use tree::outline::Outlined;
pub use tree::parse::MissingLibclang;
pub use tree::skim::Skimmed;
pub use tree::survey::{Matched, OverloadSurvey, survey_overloads};
pub use tree::text::revision::Revision;
pub use tree::text::source_of;
pub use tree::unread::add_unread_users;
pub use unit::text_of;
