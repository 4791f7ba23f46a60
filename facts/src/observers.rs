//! A pointer that has escaped is dead once its object is. So the object can still be moved from, if nothing that could
//! use the pointer runs between the move and its end.

use crate::{Expanded, Function, Level, Location, Node, Object, Program, Site, Solution, Step, Storage};

impl Solution {
    /// The operations that may reach `object` by a pointer that isn't known to lead there, in order. `None` unless it
    /// ends with the call, and `site` has all described until then.
    pub fn observers(
        &self,
        (program, function, expanded): (&Program, &Function, &Expanded),
        site: &Site,
        object: Object,
    ) -> Option<Vec<usize>> {
        let variable = function.objects.get(object.index())?;
        let is_mortal = matches!(variable.storage, Storage::Local | Storage::Given) && variable.floor.is_none();
        if !is_mortal || !site.is_described_to_its_end {
            return None;
        }
        let is_heir = |older: Object| self.objects(&self.heirs[older.index()]).any(|heir| heir == object);
        let has_older_parts =
            (0..Object::of_slot(function.slots)[0].0).map(Object).any(|it| it == object || is_heir(it));
        let may_be_it = |other: Location| match function.node(self.object(other)) {
            // A global variable that is named lies in nothing else.
            Some(Node::World | Node::Unseen) => self.places()[other.place()].parent.is_none(),
            Some(Node::Argument(_, Level::Inside)) => {
                let argument = function.variable(self.object(other));
                has_older_parts
                    && matches!(argument.storage, Storage::Outside | Storage::Offered)
                    && program.may_lie_in(argument.ty, variable.ty)
            }
            node => node.is_some(),
        };
        let observes = |step: &Step| match *step {
            Step::Read { need, .. } if need.only_keeps_alive() => false,
            Step::Read { at, .. } | Step::Copy { from: at, .. } | Step::Change { at, .. } | Step::Refill { at, .. } => {
                self.at(at).iter().any(may_be_it)
            }
            _ => false,
        };
        Some((0..function.ops.len()).filter(|&op| expanded.of_op(op).iter().any(observes)).collect())
    }
}
