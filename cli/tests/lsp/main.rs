//! `sysm lsp`, through the protocol.

mod bids;
mod cpp;
mod editor;
mod navigation;
mod protocol;
mod random_edits;
