//! The machine, on programs written by hand.

mod files;
mod in_place;
mod messages;
mod rules;
mod support;
mod values;
