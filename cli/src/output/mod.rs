//! Findings and patches, in each output format.

pub(crate) mod diff;

pub(crate) mod render;
