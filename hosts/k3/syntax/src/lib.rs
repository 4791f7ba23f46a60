//! The syntax of K3: its tokens, its tree and its parser.

pub mod tree;
