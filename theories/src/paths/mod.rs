//! Whether a path, with the conditions along it, can lead from where a value goes stale to a use of it.
//!
//! An edit is made only if z3 shows that none can, and an alarm is raised only if z3 finds one.

mod alarms;
mod ask;
mod encode;
mod graph;
mod loops;
mod slice;
#[cfg(test)]
mod tests;

pub use alarms::possible_demands;
pub(crate) use graph::{Action, Paths};
