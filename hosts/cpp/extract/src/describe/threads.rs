//! An argument that a thread might borrow is described as a reference that lasts as long as the thread's variable.

use sysm_facts::Storage;

use crate::describe::Describer;
use crate::eligible::Loan;
use crate::tree::Node;

impl<'u> Describer<'_, 'u> {
    /// `variable` is about to be made, and may hold threads.
    pub fn lend_to_threads(&mut self, variable: &Node<'u>) {
        for Loan { candidate, source, worker, position } in self.sites.loans_to_threads(variable) {
            let (Some(source), span) = (self.names.address_of(source), candidate.site.span) else { continue };
            let (copy, at) = self.allocate_object(self.symbol(candidate.ty), Storage::Temporary, span);
            self.alias(candidate, copy, source);
            let mut argument = |this: &mut Self, index, ty| match index == position {
                true => this.argument(at, ty),
                false => this.argument_from_pool(this.world, ty, span),
            };
            self.run(worker, (self.world, false), &mut argument, self.world, span);
            // This ends just after the variable, and its destructor reads the copy.
            let holder = self.scratch(span);
            self.store(holder, Some(at), span);
            self.enter_scope(holder, variable.ty(), None, span);
        }
    }
}
