//! K3 as a language of sysm.
