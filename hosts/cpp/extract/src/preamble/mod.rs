//! Parses the headers that many units include once for all of them.
//!
//! libclang keeps the *preamble* of a file, its leading `#include`s, from one parse to the next. So a unit is read
//! through a made-up main file that includes the shared headers and then the unit's source. Those headers are then
//! *hoisted*: they come before text that they follow in the build, and a standard one may not be in the unit at all.
//! Each parse is checked for whether that can have changed what it means, and is thrown away if so.

mod fit;
mod fork;
mod hoisted;
mod lookup;
mod misfit;
mod names;
mod order;
mod plan;
mod shared;
mod standard;
mod words;

pub(crate) use hoisted::Seen;
pub use plan::{SharedHeaders, share_headers};
pub(crate) use shared::Preamble;
