//! Describes C++ as [`sysm_facts`], through libclang.
//!
//! [`extract`] says what each function does, and what C++ itself has against each move. It knows nothing of what
//! points where, or of which copies go. [`lower`] also links the unit by itself, and gives flow graphs.
//!
//! ```
//! use sysm_cpp::{Command, Request, lower};
//!
//! let text = "#include <string>\nvoid keep(std::string);\nvoid f(std::string s) { keep(s); }\n";
//! let path = std::env::temp_dir().join("example.cpp");
//! let mut request = Request::new(Command::alone(&path, &[]));
//! request.unsaved.push((path, text.into()));
//! let files = lower(&request).map_err(|failure| failure.reason)?.files;
//! let body = &files[0].bodies[0];
//! let (copy, site) = body.graph.site_ids().next().unwrap();
//! assert_eq!(site.pinned, None);
//! assert!(files[0].source.edited(&body.move_at(copy)).contains("keep(std::move(s))"));
//! # Ok::<(), String>(())
//! ```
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
mod lowered;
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

pub use body::Body;
pub use command::{Command, Compilers, Database, is_c_source, is_header, is_source};
pub use lowered::{Linkage, LoweredFile, LoweredUnit, Reliance, Trust, lower};
pub use text::{include_utility, source_of};
pub use unit::{Extracted, ExtractedFile, Failure, Request, extract, find_libclang};
// These serve the driver of the same version.
#[doc(hidden)]
pub use {
    body::{
        BodyText, CopyText, Crossing, MoveForm, NoReference, Origin, Reference, SiteText, StoredParameter, WrittenMove,
    },
    command::takes_value,
    library::survey::{Matched, OverloadSurvey, survey_overloads},
    notes::{Declaration, Notes, Part},
    outline::Outlined,
    text::Revision,
    unit::{Input, Rereader, include_for, text_of},
    unread::add_unread_users,
    unread_text::Skimmed,
};
