//! Equivalence proofs for sysm: with z3 for System M, and with a [`Checker`] for programs with pointers.
//!
//! This crate never uses the analysis that proposes the changes, so that a fault in one is caught
//! by the other.
//!
//! ```
//! use sysm_calculus::Program;
//!
//! let program = Program::parse("x = [1]\nfirst = x\nlast = x\n")?;
//! let graph = &program.lower().graphs[0];
//! let both: Vec<_> = graph.site_ids().map(|(id, _)| id).collect();
//! let proof = sysm_theories::prove_moves(graph, &both);
//! assert_eq!(proof.proved, [both[1]]);
//! assert_eq!(proof.unproved[0].0, both[0]);
//! # Ok::<(), sysm_calculus::Refusal>(())
//! ```

mod certificate;
mod holes;
mod logic;
mod optimise;
mod paths;

pub mod rewrite;
mod solver;
mod symbolic;
mod unproved;
mod verify;

pub use certificate::{Checker, Refusal};
pub use holes::{Obligation, Proof, prove_all, prove_bids, prove_moves};
pub use optimise::{Clause, Literal, cheapest};
pub use paths::possible_demands;
pub use solver::z3_version;
pub use unproved::Unproved;
pub use verify::{
    Counterexample, Method, Side, Verdict, Verification, VerifyError, VerifyOptions, compare, same_effect, verify,
};
