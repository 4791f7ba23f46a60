//! What the differential suite compares sysm against, and the programs that it compares them on.
//!
//! This library depends on the parser alone, so it can share no mistake with the machine or the analysis.

pub mod generate;
pub mod print;
pub mod reference;
