//! Profiles of C++ programs: recording one, finding the edits that it is charged to, and using one that was saved.

mod callgrind;
mod error;
mod files;
mod record;
mod saved;

pub(crate) use callgrind::Callgrind;
pub use error::{BadEnding, RecordError};
pub use files::{ProfiledFiles, analyse};
pub use record::{open_recording, record_allocations, record_instructions};
pub(crate) use saved::read_profile;
pub use saved::savings;
