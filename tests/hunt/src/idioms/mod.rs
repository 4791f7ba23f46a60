//! The second family: idioms whose edit needs more than a last use, such as a `top()` before its pop.
//!
//! A case is a *safe form*, which sysm should edit, and a *hazard*, in which the same edit would show. sysm may find
//! another edit for a hazard that is right, so only a change in behaviour shows a wrong edit, and every batch is run.

mod batch;
mod case;
mod report;
mod tables;
#[cfg(test)]
mod tests;

pub(crate) use batch::run;
pub use report::IdiomReport;
