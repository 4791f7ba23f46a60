//! `return`, and what it would give if the function returned a reference.

use sysm_facts::Pointer;

use crate::describe::Describer;
use crate::eligible::Sink;
use crate::tree::{Node, new_object};

impl<'u> Describer<'_, 'u> {
    pub fn return_statement(&mut self, node: &Node<'u>) {
        let (span, ty, mut reference) = (self.span_of(node), self.subject.ty().result(), None);
        self.facts.statement(span);

        for result in &node.children {
            self.note_result(result);
            self.lifetimes.next_cannot_observe_releases = self.is_own_result(result);
            reference = self.full_expression(|this| {
                this.initialise(Pointer(0), ty, result, Sink::Stored);
                this.returned_reference(result.unwrapped())
            });
        }
        self.consider_changed_result(node);
        self.sites.report.is_getter &= reference.is_some() && self.sites.may_return_reference(node);
        self.leave_unless(self.is_in_varying_text(span), span, |this| {
            this.leave(0);
            // The caller would read it only once the destructors have run.
            reference.into_iter().for_each(|at| this.may_use(at, span));
            this.facts.end_path();
        });
    }

    /// The address of a hidden reference to what `result`, which has just been described, is a copy of.
    fn returned_reference(&mut self, result: &Node<'u>) -> Option<Pointer> {
        if !self.sites.report.is_getter {
            return None;
        }
        if let Some(made) = new_object(result) {
            return self.pending.returned.take().filter(|&(call, _)| std::ptr::eq(call, made)).map(|(_, at)| at);
        }
        let (_, value) = self.pending.copy.take().filter(|&(copy, _)| std::ptr::eq(copy, result))?;
        let source = self.sites.bindable_source(result).filter(|_| value.cast.is_none())?;
        let is_constant = source.named().is_some_and(|it| it.has_global_storage() && it.ty().is_const());
        // Nothing can change a constant, so it needs no place.
        let from = if is_constant { self.facts.pointer() } else { value.at()? };
        let (site, at) = self.momentary_alias(result.ty(), from, self.span_of(source));
        self.sites.report.returned.push(site);
        Some(at)
    }
}
