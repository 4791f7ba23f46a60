//! `sysm lsp`, through the protocol.

mod bids;
mod cpp;
mod editor;
mod k3;
mod navigation;
mod protocol;
mod random_edits;
#[allow(dead_code, reason = "its System M samples are for another suite")]
#[path = "../files/sandbox.rs"]
mod sandbox;
