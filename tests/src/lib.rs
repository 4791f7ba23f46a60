//! Differential and end-to-end suites for sysm.
