//! What one operation does to the cells of its place.

use std::ops::Range;

use sysm_base::flow::{Bid, Effect, Graph, Op};

pub(crate) fn demanded(graph: &Graph, op: &Op) -> Option<Range<u32>> {
    let cells = graph.places().cells(op.place);
    match op.effect {
        Effect::Demand(_) | Effect::Take(_) => Some(cells),
        Effect::DemandCell => Some(cells.start..cells.start + 1),
        Effect::Supply | Effect::Null | Effect::MaySupply | Effect::MaySupplyCell | Effect::Fact(_) => None,
        Effect::Sever | Effect::SeverIfMoved(_) | Effect::Misuse => None,
    }
}

/// Whether `op` leaves a hole in its place.
pub(crate) fn consumes(graph: &Graph, op: &Op) -> bool {
    match op.effect {
        Effect::Take(site) | Effect::SeverIfMoved(site) => graph.site(site).bid == Bid::Move,
        effect => matches!(effect, Effect::Null | Effect::Sever),
    }
}

/// The cells that `op` supplies or may supply. Only a hole that is certain to survive is worth an error.
pub(crate) fn refilled(graph: &Graph, op: &Op) -> Option<Range<u32>> {
    let cells = graph.places().cells(op.place);
    match op.effect {
        Effect::Supply | Effect::MaySupply => Some(cells),
        Effect::MaySupplyCell => Some(cells.start..cells.start + 1),
        _ => None,
    }
}
