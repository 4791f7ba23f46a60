//! Bounds on integers, over the whole program. They spare checks for overflow, and let values be stored in fewer bytes.

mod interval;
mod slots;
mod study;

use crate::ir::{Expr, Unit};
pub(crate) use interval::Interval;
pub(crate) use slots::Slot;
use slots::Slots;
use study::Operands;

#[derive(Default)]
pub(crate) struct Ranges<'p> {
    /// `None` if nothing is known.
    slots: Option<Slots<'p>>,
    operands: Operands<'p>,
}

impl<'p> Ranges<'p> {
    /// Those of the top level's parameters that are integers lie within `inputs`.
    pub fn of(unit: &Unit<'p>, inputs: Interval) -> Self {
        study::solve(unit, inputs)
            .map_or_else(Ranges::default, |(slots, operands)| Ranges { slots: Some(slots), operands })
    }

    pub fn slot(&self, slot: Slot<'p>) -> Interval {
        self.slots.as_ref().map_or(Interval::ALL, |slots| slots.get(slot))
    }

    pub fn operands(&self, operation: &Expr<'p>) -> [Interval; 2] {
        self.operands.get(&std::ptr::from_ref(operation)).copied().unwrap_or([Interval::ALL; 2])
    }
}
