//! Profiles of C++ programs: recording one, finding the edits that it is charged to, and using one that was saved.

mod files;
mod record;
mod saved;

pub use files::{ProfiledFiles, analyse};
pub use record::{BadEnding, RecordError, open_recording, record};
pub(crate) use saved::read_profile;
pub use saved::savings;
