//! That on no path is something used while it is stale. Each thing that can be stale is one bit.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use sysm_facts::{Function, Location, Object, Op, Pointer, Step};

use super::subject::Subject;
use crate::paths::{Action, Paths};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Event {
    Invalidate,
    Revalidate,
    /// Revalidates it, unless an earlier operand that may run later invalidates it.
    Bind,
    Use,
}

/// For each operation, what happens to which bits of which word, in order.
pub(super) struct Timeline {
    events: Vec<Vec<(Event, usize, u64)>>,
    bits: usize,
}

impl Timeline {
    pub fn new(function: &Function) -> Self {
        Timeline { events: vec![Vec::new(); function.ops.len()], bits: 0 }
    }

    pub fn new_bit(&mut self) -> usize {
        self.bits += 1;
        self.bits - 1
    }

    pub fn add(&mut self, op: usize, event: Event, bit: usize) {
        self.add_word(op, event, bit / 64, 1 << (bit % 64));
    }

    pub fn add_word(&mut self, op: usize, event: Event, index: usize, bits: u64) {
        match self.events[op].last_mut() {
            Some((last, word, known)) if (*last, *word) == (event, index) => *known |= bits,
            _ => self.events[op].push((event, index, bits)),
        }
    }

    /// The bits that are stale at a use on some path.
    pub fn misused(&mut self, function: &Function) -> BTreeSet<usize> {
        self.reorder_operands(function);
        let none = vec![0u64; self.bits.div_ceil(64)];
        // What may be stale on entry to each block that has been reached.
        let mut stale = vec![None; function.blocks.len()];
        stale[0] = Some(none.clone());
        let (mut misused, mut pending) = (none, BTreeSet::from([0]));
        while let Some(block) = pending.pop_first() {
            let (mut state, block) = (stale[block].clone().unwrap_or_default(), &function.blocks[block]);
            for &(event, index, bits) in block.ops.clone().flat_map(|op| &self.events[op as usize]) {
                match event {
                    Event::Invalidate => state[index] |= bits,
                    Event::Revalidate | Event::Bind => state[index] &= !bits,
                    Event::Use => misused[index] |= state[index] & bits,
                }
            }
            for next in block.successors.iter().map(|&next| next as usize) {
                let joined = match &stale[next] {
                    Some(known) => state.iter().zip(known).map(|(one, other)| one | other).collect(),
                    None => state.clone(),
                };
                if stale[next].as_ref() != Some(&joined) {
                    stale[next] = Some(joined);
                    pending.insert(next);
                }
            }
        }
        (0..self.bits).filter(|bit| misused[bit / 64] >> (bit % 64) & 1 == 1).collect()
    }

    /// Whether z3 shows that the conditions rule out each path on which `bit` is [`Timeline::misused`].
    pub fn is_saved_by_conditions(&self, function: &Function, bit: usize) -> bool {
        let actions = |op: u32| {
            let own =
                self.events[op as usize].iter().filter(|event| event.1 == bit / 64 && event.2 >> (bit % 64) & 1 == 1);
            let fact = if let Op::Fact(fact) = &function.ops[op as usize].0 { Some(Action::Know(fact)) } else { None };
            fact.into_iter().chain(own.map(move |(event, ..)| match event {
                Event::Invalidate => Action::Invalidate,
                Event::Revalidate | Event::Bind => Action::Revalidate,
                Event::Use => Action::Use(op as usize),
            }))
        };
        let blocks = function.blocks.iter().map(|block| {
            (
                block.ops.clone().flat_map(actions).collect(),
                block.successors.iter().map(|&next| next as usize).collect(),
            )
        });
        Paths::new(&Vec::from_iter(blocks)).are_all_safe()
    }

    /// An earlier operand may run after a later one has invalidated what it uses, or has bound what it invalidates.
    fn reorder_operands(&mut self, function: &Function) {
        for (bounds, _) in &function.unordered {
            let mut earlier = FxHashMap::<(Event, usize), u64>::default();
            for operand in bounds.windows(2).map(|pair| pair[0] as usize..pair[1] as usize) {
                let own: Vec<_> = self.events[operand.clone()].concat();
                for events in &mut self.events[operand] {
                    let with_races = |&(event, index, bits): &(Event, usize, u64)| {
                        let racing = match event {
                            Event::Invalidate => Some(Event::Use),
                            Event::Bind => Some(Event::Invalidate),
                            Event::Revalidate | Event::Use => None,
                        };
                        let raced =
                            racing.and_then(|racing| Some((racing, index, earlier.get(&(racing, index))? & bits)));
                        [(event, index, bits)].into_iter().chain(raced)
                    };
                    *events = events.iter().flat_map(with_races).collect();
                }
                for (event, index, bits) in own {
                    *earlier.entry((event, index)).or_default() |= bits;
                }
            }
        }
    }
}

/// The places that are moved from. Each has a bit for itself and for every place within it.
#[derive(Default)]
pub(super) struct Holes {
    by_object: FxHashMap<Object, Vec<(usize, usize)>>,
    /// The places that other code can reach, each with one of its bits.
    pub exposed: Vec<(usize, usize)>,
}

impl Holes {
    /// Gives the bits of a new move from `source`.
    pub fn add(&mut self, subject: &Subject<'_>, timeline: &mut Timeline, source: Location) -> Vec<usize> {
        let solution = subject.solution;
        let fields = (solution.holds.len()..solution.places().len()).filter(|&place| place != source.place());
        let within = fields.filter(|&place| solution.ancestry(place).any(|around| around == source.place()));
        let cells: Vec<_> = within.chain([source.place()]).map(|place| (place, timeline.new_bit())).collect();
        self.by_object.entry(solution.object(source)).or_default().extend(&cells);
        cells.into_iter().map(|(_, bit)| bit).collect()
    }

    /// Adds what `step` does to the holes, but for making them.
    pub fn follow(&self, subject: &Subject<'_>, timeline: &mut Timeline, op: usize, step: Step) {
        let Subject { program, function, solution, .. } = subject;
        if let Step::Read { at, .. } | Step::Copy { from: at, .. } = step {
            let is_met = |&&(place, _): &&(usize, usize)| {
                solution.at(at).iter().any(|other| solution.may_alias(program, function, place, other.place()))
            };
            self.exposed.iter().filter(is_met).for_each(|&(_, bit)| timeline.add(op, Event::Use, bit));
        }
        let mut touch = |at: Pointer, event| {
            for location in solution.at(at).iter() {
                let cells = self.by_object.get(&solution.object(location)).into_iter().flatten();
                let within =
                    cells.filter(|(cell, _)| solution.ancestry(*cell).any(|around| around == location.place()));
                within.for_each(|&(_, bit)| timeline.add(op, event, bit));
            }
        };
        match step {
            Step::Read { at, .. } | Step::Copy { from: at, .. } => touch(at, Event::Use),
            Step::End { at } if solution.at(at).only().is_some() => touch(at, Event::Revalidate),
            Step::Refill { at, ty } => {
                touch(at, if solution.refilled(function, at, ty).is_some() { Event::Revalidate } else { Event::Use });
            }
            _ => {}
        }
    }
}
