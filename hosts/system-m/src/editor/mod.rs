//! What an editor needs to know of a file, in spans and edits. Nothing here knows a protocol.
//!
//! `Bids` is the part that every language gives. [`Document`] gives it for System M, and adds
//! navigation, renaming, completion and formatting.
//!
//! ```
//! use sysm_base::host::bids::Bids;
//! use sysm_base::host::bids::Change;
//! use sysm_system_m::editor::Document;
//! use sysm_base::Span;
//!
//! let document = Document::new("x = [1]\ny = x\n");
//! let site = &document.sites(Span::new(0, 14))[0];
//! assert_eq!(site.inferred, Some("move"));
//! assert_eq!(document.edits(site, Change::Move).unwrap()[0].text, "move ");
//! ```

mod completion;
mod document;
mod highlight;
mod manual;
mod market;
mod navigation;
mod occurrence;
mod outline;

mod rename;
mod scalars;

pub use document::Document;
