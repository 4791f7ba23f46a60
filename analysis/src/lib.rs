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
mod errors;
mod safety;
mod sweep;

use std::ops::Range;

pub use balance::Balance;
pub use demands::{Demands, Keeper};
pub use errors::{ErrorReporter, Language, name_of, shared_loop};
pub use safety::{Violation, violations};
use sysm_base::flow::{Bid, Effect, Graph, Op};

/// The cells that `op` needs.
fn demanded(graph: &Graph, op: &Op) -> Option<Range<u32>> {
    let cells = graph.places().cells(op.place);
    match op.effect {
        Effect::Demand(_) | Effect::Take(_) => Some(cells),
        Effect::DemandCell => Some(cells.start..cells.start + 1),
        Effect::Supply | Effect::Null | Effect::MaySupply | Effect::MaySupplyCell | Effect::Fact(_) => None,
        Effect::Sever | Effect::SeverIfMoved(_) | Effect::Misuse => None,
    }
}

/// Whether `op` leaves a hole in its place.
fn consumes(graph: &Graph, op: &Op) -> bool {
    match op.effect {
        Effect::Take(site) | Effect::SeverIfMoved(site) => graph.site(site).bid == Bid::Move,
        effect => matches!(effect, Effect::Null | Effect::Sever),
    }
}
