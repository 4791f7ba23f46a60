//! Which copies of a C++ program cost, from a profiler's recording and what is known of each line.

mod allocations;
mod callgrind;
mod charge;
mod file;
mod fixes;
mod heaptrack;
mod instructions;
mod ledger;
mod lines;
mod measure;
mod measurement;
mod name;
mod paths;
mod recording;
mod saved;

pub use callgrind::read_callgrind;
pub use file::{Mode, ProfiledFile};
pub use heaptrack::read_heaptrack;
pub use lines::{Line, LineCosts};
pub use measure::measure;
pub use measurement::{CostlyCopy, Fix, Measurement};
pub use recording::{Damage, Recording, RecordingError};
pub use saved::{OtherText, ParseError, SavedProfile, Savings};
