//! Chooses the copies of a sysm flow graph that can be moves: iterative last-copy relaxation.
//!
//! A move demands exactly what the copy did, so no choice affects another. The largest safe set is
//! therefore every copy whose place is not demanded afterwards, and one backward pass finds it.
//!
//! ```
//! use sysm_calculus::Program;
//!
//! let program = Program::parse("x = [1]\nfirst = x\nlast = x\n")?;
//! let graph = &program.lower().graphs[0];
//! let moves = sysm_ilcr::relax(graph);
//! assert_eq!(moves.len(), 1);
//! assert_eq!(program.source().line(graph.site(moves[0]).span.start), 3);
//! # Ok::<(), sysm_calculus::Refusal>(())
//! ```

mod borrow;
mod choose;
pub mod explain;

pub use borrow::{AliasProblem, Borrow, Clauses, Literal};
pub use choose::{Choice, choose, relax};
