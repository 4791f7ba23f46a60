//! Supply, demand and consumption over sysm flow graphs.
//!
//! The forward pass, [`violations`], finds demands that some path leaves unsupplied. The backward
//! pass, [`Demands`], finds the later use that needs each site's place. Neither knows any syntax.
//!
//! ```
//! use sysm_calculus::Program;
//!
//! let program = Program::parse("x = [1]\ny = move x\nx?\n")?;
//! let graph = &program.lower().graphs[0];
//! let violations = sysm_analysis::violations(graph);
//! assert_eq!(violations.len(), 1);
//! assert_eq!(program.source().line(graph.ops()[violations[0].demand].span.start), 3);
//! # Ok::<(), sysm_calculus::Refusal>(())
//! ```

mod balance;
mod cell_map;
mod demands;
mod effects;
mod errors;
mod safety;
mod sweep;

pub use balance::Balance;
pub use demands::{Demands, Keeper};
pub use errors::{ErrorReporter, name_of, shared_loop};
pub use safety::{Violation, violations};
