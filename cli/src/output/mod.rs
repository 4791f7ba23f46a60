//! Findings and patches, in each output format.

pub(crate) mod diff;
pub(crate) mod fingerprint;
pub(crate) mod render;
