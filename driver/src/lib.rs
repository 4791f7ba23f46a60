//! The sysm pipeline, from a file to findings and proved edits.
