//! Makes the edits that measurably pay: builds and measures a program, tries edits, and keeps those that lower its count.

mod bench;
mod candidates;
mod counts;
mod error;
mod footprint;
mod observer;
mod search;
mod shell;
mod tuner;
mod workload;

pub use error::{Fault, TuneError};
pub use observer::Observer;
pub use search::Fate;
pub use tuner::{Figures, Limits, Tuned, TunedEdit, Tuner};
pub use workload::{Commands, Timing};
