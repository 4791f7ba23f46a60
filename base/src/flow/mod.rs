//! The flow graph: one body as demands, supplies and bids on places.
//!
//! It knows no syntax. Values are opaque, every edge counts as possible, and edges may lead
//! anywhere, so `goto`, `switch` and exceptions need nothing special.
//!
//! For C++ one graph answers two questions, which must err in opposite directions. A copy stays if a use *may* follow,
//! but a use after a move is reported only if it *does*. So a demand or a supply can be merely possible. A possible
//! demand keeps a copy and is never reported; a possible supply prevents a report and allows no move.

mod aliases;
mod builder;
mod definitions;
mod fact;
mod graph;
mod op;
mod places;

pub use builder::{Builder, Target};
pub use definitions::{Definition, Definitions, Loan};
pub use fact::{Bounds, Comparison, Fact, Scalar, Term};
pub use graph::{Graph, Region};
pub use op::{Ask, Bid, Call, Effect, Need, Op, Origin, Parameter, Site, SiteId};
pub use places::{PlaceId, Places};
