//! What the differential suite compares sysm against, and the programs that it compares them on.
//!
//! The reference and the generator use only the parser, the library and the reader of files, so they can share no mistake with the machine or the analysis.

pub mod enumerate;
pub mod export;
pub mod generate;
pub mod grow;
pub mod print;
pub mod reference;
