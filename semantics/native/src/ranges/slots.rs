//! The values that each variable, result, field and list has been found to hold, wherever it is read.

use rustc_hash::FxHashMap;

use super::interval::Interval;
use crate::ir::{FunctionId, Var};

/// A slot that grows more often than this is widened.
const EXACT_GROWTHS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Slot<'p> {
    Variable(FunctionId, Var),
    Result(FunctionId),
    /// Of every record with this shape.
    Field(usize, &'p str),
    /// Of every list with this shape.
    Elements(usize),
}

struct Held {
    values: Interval,
    growths: usize,
    readers: Vec<FunctionId>,
}

#[derive(Default)]
pub(super) struct Slots<'p>(FxHashMap<Slot<'p>, Held>);

impl<'p> Slots<'p> {
    pub fn get(&self, slot: Slot<'p>) -> Interval {
        self.0.get(&slot).map_or(Interval::EMPTY, |held| held.values)
    }

    pub fn read(&mut self, slot: Slot<'p>, reader: FunctionId) -> Interval {
        let held = self.entry(slot);
        if held.readers.last() != Some(&reader) {
            held.readers.push(reader);
        }
        held.values
    }

    /// Gives the functions that read less than the slot now holds.
    pub fn add(&mut self, slot: Slot<'p>, values: Interval) -> Vec<FunctionId> {
        let held = self.entry(slot);
        if values.is_within(held.values) {
            return Vec::new();
        }
        let joined = held.values.join(values);
        held.growths += 1;
        held.values = if held.growths > EXACT_GROWTHS { joined.widen(held.values) } else { joined };
        std::mem::take(&mut held.readers)
    }

    fn entry(&mut self, slot: Slot<'p>) -> &mut Held {
        self.0.entry(slot).or_insert(Held { values: Interval::EMPTY, growths: 0, readers: Vec::new() })
    }
}
