//! Moves from what the function doesn't own, but overwrites or pops a few statements later. From such a site to the
//! end of its run of plain statements, each way out is described as a read of the world.

use sysm_base::Span;

use crate::describe::Describer;
use crate::tree::{CallForm, Cursor, Node};

impl<'u> Describer<'_, 'u> {
    pub fn end_run(&mut self, span: Span) {
        self.may_leave_run(span);
        (self.control.following, self.control.has_brief_move) = (Vec::new(), false);
    }

    /// Control may leave the run here, and other code may then read what was moved from.
    pub fn may_leave_run(&mut self, span: Span) {
        if self.control.has_brief_move {
            self.may_use(self.world, span);
        }
    }

    /// Whether one of the next few statements overwrites or pops `source`. The analysis still has to show that it is
    /// the same object.
    pub fn is_overwritten_soon(&mut self, source: &Node<'u>) -> bool {
        let container = CallForm::of_call(source).and_then(|form| form.object_node());
        let Some(named) = container.map_or(source, Node::unwrapped).referenced() else { return false };
        let overwrites = |&statement: &Cursor<'u>| {
            let statement = Node::new(statement);
            let Some((callee, form)) = CallForm::of_direct_call(statement.unwrapped()) else { return false };
            let model = || self.tree.model_of_call(&form);
            form.object_node().and_then(|object| object.unwrapped().referenced()) == Some(named)
                && (callee.is_copy_or_move() || model().is_some_and(|model| model.refills || model.removes.is_some()))
        };
        let is_found = self.control.following.iter().any(overwrites);
        self.control.has_brief_move |= is_found;
        is_found
    }
}
