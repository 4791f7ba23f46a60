//! Moves from what the function doesn't own, but overwrites or pops a few statements later. From such a site to the
//! end of its run of plain statements, each way out is described as a read of the world.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::Object;

use crate::body::FIRST_PARAMETER;
use crate::describe::Describer;
use crate::tree::{CallForm, Node, object_named};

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

    /// Whether one of the next few statements overwrites or pops `source`, or something that it is a part of. The
    /// analysis still has to show that it is the same object.
    pub fn is_overwritten_soon(&mut self, source: &Node<'u>) -> bool {
        let following = Vec::from_iter(self.control.following.iter().map(|&statement| Node::new(statement)));
        let targets = Vec::from_iter(following.iter().filter_map(|statement| self.overwritten_by(statement)));
        let mut part = None::<&Node<'u>>;
        for whole in std::iter::successors(Some(source), |part| part.taken_from()) {
            let is_target = |target: &&Node<'u>| match target.kind() {
                CXCursor_DeclRefExpr | CXCursor_MemberRefExpr => target.referenced() == whole.referenced(),
                _ => self.are_spelled_alike(self.span_of(target), self.span_of(whole)),
            };
            if let Some(target) = targets.iter().copied().find(is_target) {
                let may_be_base =
                    object_named(whole).is_none() && part.is_some_and(|it| it.kind() == CXCursor_CallExpr);
                if may_be_base && self.context.eligibility.may_reach_derived(whole.ty()) {
                    return false;
                }
                self.type_pointee(target);
                self.control.has_brief_move = true;
                return true;
            }
            part = Some(whole);
        }
        false
    }

    /// The object that `statement` gives a new value, or pops an element of.
    fn overwritten_by<'n>(&self, statement: &'n Node<'u>) -> Option<&'n Node<'u>> {
        let (callee, form) = CallForm::of_direct_call(statement.unwrapped())?;
        let is_refill = || self.tree.model_of_call(&form).is_some_and(|model| model.refills || model.removes.is_some());
        form.object_node().filter(|_| callee.is_copy_or_move() || is_refill()).map(Node::unwrapped)
    }

    /// What a pointer parameter leads to has no type, so no write replaces all of it. If `target` is that, it gets one.
    fn type_pointee(&mut self, target: &Node<'u>) -> Option<()> {
        let pointer = if target.ty().is_pointer() { target } else { target.taken_from()? };
        let position = self.subject.parameters().into_iter().position(|it| Some(it) == pointer.named())?;
        let ty = pointer.named()?.ty().pointee().filter(|_| pointer.ty().is_pointer())?;
        self.facts.variable_mut(Object::of_slot(FIRST_PARAMETER + position)[0]).ty = self.symbol(ty);
        Some(())
    }
}
