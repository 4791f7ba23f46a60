//! Library functions that copy an argument into their result.

use sysm_facts::SiteId;

use super::operands::Call;
use crate::describe::Describer;
use crate::eligible::{Sink, is_any_cast, is_error_text, reads_error_text};

impl<'u> Describer<'_, 'u> {
    /// Comes once the operations of `call` have been described. A `reference` is better than its sites from `first` on.
    pub fn note_copier(&mut self, call: &Call<'_, 'u>, reference: Option<SiteId>, first: usize) {
        if let Some(reference) = reference {
            let moves = (first as u32..self.site_count() as u32).map(SiteId);
            self.facts.site_mut(reference).replaces.extend(moves);
        }
        if call.name == "what" && call.is(|callee| is_error_text(self.tree, callee)) {
            self.context.add_traits([reads_error_text()]);
        }
        if call.model.is_some() && call.is(is_any_cast) {
            self.pending.any = call.arguments[0].at.map(|at| (std::ptr::from_ref(call.node), at));
        }
    }

    /// A string `+` would append to its left operand if that were an rvalue. That pays where a text grows step by step,
    /// so only one that is assigned back or returned is made a copy. Gives the reference that would save more.
    pub fn copy_left_operand(&self, call: &mut Call<'_, 'u>) -> Option<SiteId> {
        let [left, _] = (self.sites.are_wanted && call.name == "operator+").then(|| self.joined(call.node))??;
        let (value, is_step) = (call.arguments[0].value, self.sites.may_be_step());
        // Any other parameter is better taken by reference.
        let is_local = value.owner.is_some_and(|it| !self.sites.parameters.contains_key(&it)) && !value.is_const;
        let is_wanted = self.pending.grown == Some(std::ptr::from_ref(left))
            || (self.is_return(self.statement_span()) && (is_step || is_local));
        let owner = value.owner.filter(|_| is_wanted && left.ty().is_class() && !self.sites.may_join_otherwise())?;
        call.arguments[0].sink = Some(Sink::Other);
        self.sites.reference_of(owner).filter(|_| !is_step)
    }
}
