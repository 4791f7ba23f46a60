//! What a copy would refer to if it were a reference.

use std::collections::BTreeSet;

use sysm_base::Span;
use sysm_facts::{Cover, Object, Op, Pointer, Share, SiteId, Storage, Variable};

use crate::describe::{Describer, Destination, ScopedObject, Value};
use crate::eligible::{Candidate, Copier, Sink, SpelledCopy};
use crate::tree::{Cursor, Node, Type, new_object};

impl<'u> Describer<'_, 'u> {
    /// A variable that has just been initialised, by the operations from `first` on.
    pub fn consider_local(
        &mut self,
        variable: Cursor<'u>,
        (object, at): (Object, Pointer),
        (initialiser, first): (&Node<'u>, u32),
        temporaries: &[ScopedObject<'u>],
    ) -> Option<()> {
        let made = initialiser.unwrapped();
        let (candidate, source) = if let Some(copy) = self.sites.spelled_copy(made) {
            let (source, moves) = self.source_of(&copy, at, first)?;
            let is_whole = matches!(copy.copier, Copier::AnyCast(_));
            let mut candidate = self.sites.local_as_reference(variable, copy.source, is_whole, copy.edits)?;
            candidate.site.replaces = moves;
            (candidate, source)
        } else if let Some(source) = self.copied_by(made) {
            let candidate = self.sites.local_as_reference(variable, made.expressions().next()?, false, Vec::new());
            let is_bystander = !self.types.is_costly(variable.ty()) && self.sites.is_generic_loop_variable(variable);
            (candidate.or_else(|| is_bystander.then(|| self.sites.bystander_as_reference(variable))?)?, source)
        } else {
            // A reference would keep the new object alive just as long.
            let is_new = self.sites.is_generic_loop_variable(variable)
                && new_object(made).is_some()
                && made.callee().is_some_and(|it| !it.is_constructor());
            (is_new.then(|| self.sites.bystander_as_reference(variable))??, self.facts.pointer())
        };
        self.alias(candidate, object, source);
        for temporary in temporaries {
            self.push(Op::Destroy { at: temporary.at, ty: self.symbol(temporary.ty) }, self.span_of(initialiser));
        }
        Some(())
    }

    /// Initialises the variable of a loop in a template that is a number or a pointer here. `None` for any other.
    pub fn define_bystander(
        &mut self,
        variable: Cursor<'u>,
        (object, at): (Object, Pointer),
        element: &Node<'u>,
    ) -> Option<()> {
        let (ty, span) = (variable.ty(), self.span_of(element));
        let is_bystander = self.lifetimes.scalars.contains(&object)
            && self.sites.is_generic_loop_variable(variable)
            && element.unwrapped().ty().remove_cvref() == ty.remove_cvref();
        let candidate = is_bystander.then(|| self.sites.bystander_as_reference(variable))??;
        self.lifetimes.scalars.remove(&object);
        self.full_expression(|this| {
            let value = this.operand(element);
            let (source, pointee) = (value.at().unwrap_or_else(|| this.facts.pointer()), this.rvalue(value, ty, span));
            this.store(at, pointee, span);
            this.alias(candidate, object, source);
        });
        Some(())
    }

    /// Describes `node` if it is a temporary copy that is only read.
    pub fn temporary_copy(&mut self, node: &Node<'u>) -> Option<Value> {
        let is_converted = node.ty().remove_cvref() != node.unwrapped().ty().remove_cvref();
        let copy = self.sites.spelled_copy(node).filter(|_| !is_converted && self.sites.is_only_read(node))?;
        let (first, at) = (self.facts.position(), self.temporary(node.ty(), self.span_of(node)));
        let value = self.expression(node, Some(Destination { at, sink: Sink::Other }));
        if let Some(object) = self.temporary_of(value)
            && let Some((source, moves)) = self.source_of(&copy, at, first)
            && let Some(mut candidate) = self.sites.temporary_as_reference(node, copy)
        {
            candidate.site.replaces = moves;
            self.alias(candidate, object, source);
            self.pending.borrows_results = true;
        }
        Some(value)
    }

    /// The source of the copy construction `node`, which has just been described.
    fn copied_by(&mut self, node: &Node<'u>) -> Option<Pointer> {
        self.pending.copy.take().filter(|&(copy, _)| std::ptr::eq(copy, node))?.1.at()
    }

    /// What `copy` has made the object at `at` from, by the operations from `first` on, and the moves that could do so.
    fn source_of(&mut self, copy: &SpelledCopy<'_, 'u>, at: Pointer, first: u32) -> Option<(Pointer, Vec<SiteId>)> {
        let span = self.span_of(copy.source);
        let mut moves = Vec::new();
        for position in first..self.facts.position() {
            let Op::Copy { from, to, site: Some(site), has_pointers } = self.facts.function().ops[position as usize].0
            else {
                continue;
            };
            if to == at || matches!(copy.copier, Copier::Range) {
                // A move into the object rules out the reference.
                self.facts.replace(position, Op::Copy { from, to: at, site: Some(site), has_pointers });
                moves.push(site);
            }
        }
        let source = match copy.copier {
            Copier::Constructor(node) => self.copied_by(node)?,
            Copier::Range => self.operand(copy.source).at()?,
            Copier::AnyCast(call) => {
                let (_, any) = self.pending.any.take().filter(|&(node, _)| std::ptr::eq(node, call))?;
                let held = [self.inside(any, span), self.load(any, span)];
                self.union(held, span)
            }
        };
        Some((source, moves))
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
