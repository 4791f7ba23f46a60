//! The syntax of K3: its tokens, its tree and its parser.

mod error;
mod file;
mod grammar;
mod reader;
mod splice;
mod string;
mod token;
pub mod tree;

pub use file::{Parsed, parse};
pub use reader::MAX_NESTING;
pub use splice::{Piece, pieces};
