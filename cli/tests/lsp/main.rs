//! `sysm lsp`, through the protocol.

mod bids;
mod editor;
mod navigation;
mod protocol;
mod random_edits;
