//! The net supply, demand and consumption of straight-line code.

use std::ops::Range;

use rangemap::RangeSet;
use sysm_base::flow::{Effect, Graph};

use crate::effects::{consumes, demanded};

/// What a sequence of operations does, seen from outside it, as sets of cells.
///
/// Sequences form a monoid under [`Balance::then`], with the default as the empty sequence.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Balance {
    supply: RangeSet<u32>,
    demand: RangeSet<u32>,
    consumption: RangeSet<u32>,
}

impl Balance {
    /// The balance of some operations of `graph`, run one after another.
    pub fn of(graph: &Graph, ops: Range<usize>) -> Self {
        let mut balance = Balance::default();
        for op in &graph.ops()[ops] {
            demanded(graph, op).into_iter().for_each(|cells| balance.add_demand(&cells));
            if consumes(graph, op) {
                balance.add_consumption(graph.places().cells(op.place));
            } else if op.effect == Effect::Supply {
                balance.add_supply(graph.places().cells(op.place));
            }
        }
        balance
    }

    /// This sequence followed by `next`.
    ///
    /// A cell that this sequence writes or consumes is not demanded of what comes before, since
    /// nothing before can change what `next` finds there.
    #[must_use]
    pub fn then(&self, next: &Balance) -> Balance {
        let mut both = self.clone();
        next.demand.iter().for_each(|cells| both.add_demand(cells));
        next.consumption().for_each(|cells| both.add_consumption(cells));
        next.supply().for_each(|cells| both.add_supply(cells));
        both
    }

    fn add_demand(&mut self, cells: &Range<u32>) {
        for unsupplied in self.supply.gaps(cells) {
            self.consumption.gaps(&unsupplied).for_each(|untouched| self.demand.insert(untouched));
        }
    }

    fn add_supply(&mut self, cells: Range<u32>) {
        self.consumption.remove(cells.clone());
        self.supply.insert(cells);
    }

    fn add_consumption(&mut self, cells: Range<u32>) {
        self.supply.remove(cells.clone());
        self.consumption.insert(cells);
    }

    /// The cells that it leaves with a value that it wrote.
    pub fn supply(&self) -> impl Iterator<Item = Range<u32>> + '_ {
        self.supply.iter().cloned()
    }

    /// The cells whose earlier value it needs.
    pub fn demand(&self) -> impl Iterator<Item = Range<u32>> + '_ {
        self.demand.iter().cloned()
    }

    /// The cells that it leaves as holes.
    pub fn consumption(&self) -> impl Iterator<Item = Range<u32>> + '_ {
        self.consumption.iter().cloned()
    }
}
