//! What a run does with each value that a program hands over, in K3's terms.

mod file;
mod handovers;
mod lists;
mod verdicts;

pub(crate) use file::K3File;
pub(crate) use handovers::{Handover, handovers, of_use};
pub(crate) use verdicts::{Bidden, Verdict};
