//! The machine, on programs written by hand.

mod files;
mod in_place;
mod messages;
mod rules;
mod services;
mod support;
mod values;
