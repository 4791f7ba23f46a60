//! The flow graph: one body as demands, supplies and bids on places.
//!
//! It knows no syntax. Values are opaque, every edge counts as possible, and edges may lead
//! anywhere, so `goto`, `switch` and exceptions need nothing special.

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
