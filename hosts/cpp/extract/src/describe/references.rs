//! What a copy would refer to if it were a reference.

use std::collections::BTreeSet;

use sysm_base::Span;
use sysm_facts::{Cover, Object, Op, Pointer, Share, SiteId, Storage, Variable};

use crate::describe::{Describer, ScopedObject};
use crate::eligible::Candidate;
use crate::tree::{Cursor, Node, Type};

impl<'u> Describer<'_, 'u> {
    /// A variable that is the only one of its statement, and has just been initialised.
    pub fn consider_local(
        &mut self,
        variable: Cursor<'u>,
        object: Object,
        initialiser: &Node<'u>,
        temporaries: &[ScopedObject<'u>],
    ) -> Option<()> {
        let (_, value) = self.pending.copy.take().filter(|&(copy, _)| std::ptr::eq(copy, initialiser.unwrapped()))?;
        let (source, copied) = value.at().zip(initialiser.unwrapped().expressions().next())?;
        let candidate = self.sites.local_as_reference(variable, copied)?;
        self.alias(candidate, object, source);
        for temporary in temporaries {
            self.push(Op::Destroy { at: temporary.at, ty: self.symbol(temporary.ty) }, self.span_of(initialiser));
        }
        Some(())
    }

    /// A variable whose `initialiser` may be a conversion, which has made `object`.
    pub fn consider_conversion(&mut self, variable: Cursor<'u>, object: Object, initialiser: &Node<'u>) {
        let conversion =
            self.pending.conversion.take().filter(|&(node, ..)| std::ptr::eq(node, initialiser.unwrapped()));
        if let Some((_, source, from)) = conversion
            && let Some(candidate) = self.sites.conversion_as_reference(variable, from, initialiser)
        {
            self.facts.variable_mut(object).ty = self.symbol(from);
            self.alias(candidate, object, source);
        }
    }

    /// A capture by copy, at `site`, in a lambda that can't change it. Gives an object that stands for the copy.
    pub fn consider_capture(
        &mut self,
        variable: Cursor<'u>,
        source: Pointer,
        site: SiteId,
        lambda: &Node<'u>,
    ) -> Option<Pointer> {
        let span = self.facts.site_mut(site).span;
        let mut candidate = self.sites.capture_as_reference(variable, span, lambda)?;
        candidate.site.replaces.push(site);
        let mut copy = Variable::new("", self.symbol(variable.ty()), span);
        copy.floor = self.control.floor;
        let (object, at) = self.facts.local(copy);
        self.alias(candidate, object, source);
        Some(at)
    }

    pub fn alias(&mut self, mut candidate: Candidate<'u>, object: Object, source: Pointer) -> SiteId {
        let span = candidate.site.span;
        candidate.site.share = self.shared_by(candidate.ty).map(|ty| Share::new(ty, Cover::Lent));
        let site = self.sites.add_reference(&mut self.facts, candidate, object, self.gaps.opaque_depth > 0);
        self.push(Op::Alias { site, variable: object, source }, span);
        site
    }

    /// An unreported site that asks whether `object` could be a reference to `source`.
    pub fn hidden_alias(&mut self, object: Object, ty: Type<'u>, source: Pointer, span: Span) -> SiteId {
        self.alias(self.sites.hidden_reference(ty, span), object, source)
    }

    /// A new hidden reference to `source`, and its address.
    pub fn momentary_alias(&mut self, ty: Type<'u>, source: Pointer, span: Span) -> (SiteId, Pointer) {
        let (object, at) = self.allocate_object(self.symbol(ty), Storage::Temporary, span);
        let site = self.hidden_alias(object, ty, source, span);
        self.note_constructions(site.index(), ty);
        (site, at)
    }

    /// A new move from an `&&` parameter changes the caller's object, and so ends the caller's new references into it.
    pub fn note_offered_sources(&mut self) {
        let is_offered = |&owner: &Object| {
            self.context.eligibility.options.refs && self.facts.function().variable(owner).storage == Storage::Offered
        };
        for owner in BTreeSet::from_iter(self.sites.subjects.iter().map(|&(_, owner)| owner).filter(is_offered)) {
            // Only the summary is to have this, so no path leads to it.
            self.facts.end_path();
            let (at, ty) = (self.facts.borrow(owner, self.span), self.facts.function().variable(owner).ty);
            self.push(Op::Write { at, ty }, self.span);
        }
    }
}
