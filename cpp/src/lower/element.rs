//! Moves through a reference to something that has no place of its own, such as an element.
//!
//! The reference's own place stands in for the object. No copy is ever made from that place, so it
//! bears on alarms alone. Any write near the object counts as a refill.

use sysm_calculus::Span;
use sysm_calculus::flow::Effect;

use super::Lowering;
use super::memory::{HIDDEN, Loc, Locs, Value};

impl Lowering<'_, '_> {
    /// Binds the reference `root` to `object`.
    pub(super) fn bind(&mut self, root: usize, mut object: Value) {
        if self.has_moves && object.followed().is_none() {
            let stand_in = self.memory.whole(root);
            object.stand_in = Some(stand_in);
            self.touch(Effect::Supply, stand_in.place, self.memory.roots[root].declared);
            self.walk.stand_ins.push((stand_in.place, object.at.clone()));
        }
        self.memory.roots[root].binding = Some(object);
    }

    /// Something within `place` may have a new value.
    pub(super) fn refill_elements(&mut self, place: usize, span: Span) {
        self.refill_stand_ins(|this, object| this.memory.overlap(object.place, place), span);
    }

    /// Other code runs, which may reach what lies outside the function.
    pub(super) fn refill_outside_elements(&mut self, span: Span) {
        self.refill_stand_ins(|this, object| this.memory.root_of(object) <= HIDDEN, span);
    }

    fn refill_stand_ins(&mut self, is_written: impl Fn(&Self, Loc) -> bool, span: Span) {
        let is_met = |(_, objects): &&(usize, Locs)| objects.iter().any(|&object| is_written(self, object));
        for place in self.walk.stand_ins.iter().filter(is_met).map(|&(place, _)| place).collect::<Vec<_>>() {
            self.record(Effect::MaySupply, place, span);
        }
    }
}
