//! Equivalence proofs for sysm, checked by z3.
