//! Which copies of a C++ program cost, from a heap profiler's stacks and what is known of each line.

mod charge;
mod file;
mod fixes;
mod measurement;
mod name;
mod paths;
mod recording;
mod saved;

pub use charge::measure;
pub use file::{Mode, ProfiledFile};
pub use measurement::{CostlyCopy, Fix, Measurement};
pub use recording::{Damage, Recording, RecordingError};
pub use saved::{OtherText, ParseError, SavedProfile, Savings};
