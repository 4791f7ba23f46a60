//! The ledger that builds a [`Usage`].

use rustc_hash::FxHashMap;
use sysm_base::Span;

use super::{Copies, CopyKind, Usage, ValueKind};
use crate::store::{Cell, Identity, Ledger, Shallow, Word};

/// In place of a birth time, for a string literal or a vacant cell.
const NOT_ALIVE: u64 = u64::MAX;

#[derive(Default)]
pub(crate) struct Recorder {
    usage: Usage,
    /// The clock when each identity came into use. Identities are reused, so this grows only with the pool.
    births: Vec<u64>,
    copies: FxHashMap<Span, Copies>,
}

impl Recorder {
    pub fn into_usage(self) -> Usage {
        let mut copies: Vec<Copies> = self.copies.into_values().collect();
        copies.sort_unstable_by_key(|copies| copies.span);
        Usage { copies, ..self.usage }
    }
}

impl Ledger for Recorder {
    fn allocated(&mut self, cells: u64, live: u64) {
        self.usage.timeline.rise(self.usage.cells_allocated, cells, live);
        self.usage.cells_allocated += cells;
        // Each tick ages every cell alive, the new one too: (live + 1) + … + (live + cells).
        let (cells, live) = (u128::from(cells), u128::from(live));
        self.usage.memory_load += cells * live + cells * (cells + 1) / 2;
    }

    fn born(&mut self, identity: Identity) {
        if identity >= self.births.len() {
            self.births.resize(identity + 1, NOT_ALIVE);
        }
        self.births[identity] = self.usage.cells_allocated;
    }

    fn died(&mut self, identity: Identity, cell: &Cell) {
        let birth = std::mem::replace(&mut self.births[identity], NOT_ALIVE);
        // A cell of a copy that the memory limit cut short was never allocated.
        let Some(class) = self.usage.cells_allocated.checked_sub(birth).and_then(u64::checked_ilog2) else { return };
        let histogram = &mut self.usage.lifetimes[kind_of(cell) as usize];
        if histogram.len() <= class as usize {
            histogram.resize(class as usize + 1, 0);
        }
        histogram[class as usize] += 1;
    }

    fn copied(&mut self, site: impl FnOnce() -> Span, kind: CopyKind, cells: u64) {
        let span = site();
        let copies = self.copies.entry(span).or_insert(Copies { span, kind, count: 0, cells: 0 });
        if kind != CopyKind::Bid {
            copies.kind = kind;
        }
        copies.count += 1;
        copies.cells += cells;
    }

    fn close(&mut self, pool: &[Cell]) {
        for (identity, cell) in pool.iter().enumerate().take(self.births.len()) {
            if self.births[identity] != NOT_ALIVE {
                self.died(identity, cell);
            }
        }
    }
}

fn kind_of(cell: &Cell) -> ValueKind {
    match cell.shallow {
        Shallow::List(_) => ValueKind::List,
        Shallow::Dict(_) => ValueKind::Dict,
        Shallow::String(_) => ValueKind::String,
        Shallow::Scalar(Word::Function(_)) => ValueKind::Closure,
        Shallow::Scalar(_) => ValueKind::Record,
    }
}
