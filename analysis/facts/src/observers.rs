//! A pointer that has escaped is dead once its object is. So the object can still be moved from, if nothing that could
//! use the pointer runs between the move and its end.

use crate::program::SummarySource;
use crate::{
    Argument, Call, Depth, Expanded, Function, Level, Location, Node, Object, Passing, Program, Site, Solution, Step,
    Storage,
};

impl Solution {
    /// Whether `location` stands for any object that has escaped. A global variable that is named is just itself.
    pub fn may_be_escaped(&self, location: Location) -> bool {
        self.object(location).is_escape_root() && self.places()[location.place()].parent.is_none()
    }

    /// Whether `step` follows a pointer that has escaped.
    pub fn follows_escaped(&self, step: &Step) -> bool {
        step.accessed().is_some_and(|at| self.at(at).iter().any(|location| self.may_be_escaped(location)))
    }

    /// Whether `argument` is a plain value that a copy or a library has just made, so that no pointer into it is older
    /// than its call.
    pub fn is_untouched(&self, (program, function): (&Program, &Function), argument: &Argument) -> bool {
        let Some(object) = self.at(argument.at).only().map(|only| self.object(only)) else { return false };
        let is_made_by = |call: &Call| {
            call.given()
                .any(|(_, it)| it.passing == Passing::Result && self.objects(self.at(it.at)).any(|made| made == object))
        };
        let is_own = |call: &Call| program.summary_source(call.callee) != SummarySource::Model;
        (argument.passing, argument.depth) == (Passing::Given, Depth::Leaf)
            && function.storage(object) == Storage::Temporary
            && !self.heirs.iter().any(|heirs| self.objects(heirs).any(|heir| heir == object))
            && !function.calls().any(|(_, call)| is_made_by(call) && is_own(call))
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
