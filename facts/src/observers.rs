//! A pointer that has escaped is dead once its object is. So the object can still be moved from, if nothing that could
//! use the pointer runs between the move and its end.

use crate::{Expanded, Function, Level, Location, Node, Object, Program, Site, Solution, Step, Storage};

impl Solution {
    /// Whether `location` stands for any object that has escaped. A global variable that is named is just itself.
    pub fn may_be_escaped(&self, location: Location) -> bool {
        self.object(location).is_escape_root() && self.places()[location.place()].parent.is_none()
    }

    /// Whether `step` follows a pointer that has escaped.
    pub fn follows_escaped(&self, step: &Step) -> bool {
        step.accessed().is_some_and(|at| self.at(at).iter().any(|location| self.may_be_escaped(location)))
    }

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
            Some(Node::World | Node::Unseen) => self.may_be_escaped(other),
            Some(Node::Argument(_, Level::Inside)) => {
                let argument = function.variable(self.object(other));
                has_older_parts
                    && matches!(argument.storage, Storage::Outside | Storage::Offered)
                    && program.may_own(variable.ty, argument.ty)
            }
            node => node.is_some(),
        };
        let observes = |step: &Step| step.accessed().is_some_and(|at| self.at(at).iter().any(may_be_it));
        Some((0..function.ops.len()).filter(|&op| expanded.of_op(op).iter().any(observes)).collect())
    }
}
