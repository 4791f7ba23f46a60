//! What the differential suite compares sysm against, and the programs that it compares them on.
//!
//! The reference and the generator use the parser alone, so they can share no mistake with the machine or the analysis.

pub mod enumerate;
pub mod export;
pub mod generate;
pub mod grow;
pub mod print;
pub mod reference;
