//! Whether a path, with the conditions along it, can lead from where a value goes stale to a use of it.
//!
//! An edit is made only if z3 shows that none can, and an alarm is raised only if z3 finds one.
//!
//! 1. Each block becomes two nodes, one for a fresh value and one for a stale one. Nodes that lead to no stale use are dropped.
//! 2. Only the variables of branches that decide what happens next to the value are kept. With none, z3 isn't asked. Nor is it
//!    for a copy that a use follows on both arms of every branch.
//! 3. Each loop is cut open at its head, where the variables that it assigns may have any value. Guesses limit those, such as
//!    that a counter hasn't fallen or that two keep step. z3 refutes guesses until the rest hold in every round.
//! 4. What is left is one formula over integers, with no loops. Its answer errs only towards yes.
//!
//! An edit gets only `Op::Fact`, which must be exact. An alarm also gets `Op::Hint`, which hopes that a condition such
//! as `v.empty()` keeps its value.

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
