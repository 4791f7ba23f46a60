//! Copies and moves: the sites that might be moves, and the moves that the text already has.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::{Hint, Object, Op, Pointer, Share, SiteId};
use sysm_models::Kind;

use crate::body::CopyText;
use crate::describe::{Category, Describer, Value};
use crate::eligible::{Copied, Sink, Stake};
use crate::tree::{Cursor, Family, Node, Special, Type, object_named};

impl<'u> Describer<'_, 'u> {
    /// Initialises or assigns the object at `to` from `value`, which `node` gave, as the compiler does it.
    pub fn copy_or_move(&mut self, node: &Node<'u>, value: Value, to: Pointer, is_move: bool, sink: Sink) {
        let (ty, span) = (node.ty(), self.span_of(node));
        let from = self.address(value, ty, span);
        let code = self.tree.code(ty, Special::CopyOrMove);
        if is_move {
            self.run_copies_and_moves(from, to, &code, span);
            // A `return` or a `throw` moves from a variable with no cast.
            if value.cast.is_none() && value.name.is_some() {
                self.need(value, ty, span);
            }
            self.take(value, ty, span);
            let has_pointers = self.types.holds_pointers(ty);
            self.push(Op::Move { from, to, ty: self.symbol(ty), has_pointers }, span);
        } else {
            self.run_copies(from, to, &code, span);
            self.note_copy(value.name.unwrap_or(span), ty, to, true);
            self.copy(node, Value { category: Category::Object(from), ..value }, to, sink);
        }
    }

    /// The copy itself, without any code that it runs.
    pub fn copy(&mut self, node: &Node<'u>, value: Value, to: Pointer, sink: Sink) {
        let (inner, ty, span) = (node.unwrapped(), node.ty(), self.span_of(node));
        let Some(from) = value.at() else { return };
        let is_whole = inner.ty().remove_cvref() == ty.remove_cvref() && ty.is_class() && !ty.is_pod();
        let is_cast_constant = self.sites.constants.is_cast(self.tree, value.subject(), inner);
        let name = if is_whole && (value.cast.is_none() || is_cast_constant) { value.name } else { None };
        let is_overwritten = name.is_some() && self.sites.are_wanted && self.is_overwritten_soon(inner);
        let site = name
            .and_then(|name| self.site_of(value, value.accessed.unwrap_or(name), inner.cursor, sink, is_overwritten));
        if let Some(site) = site.filter(|_| is_cast_constant) {
            self.sites.constants.note_cast(value.subject(), site);
        }
        let keeps_room = value.shadow.is_none() && (is_overwritten || inner.kind() != CXCursor_CallExpr);
        if let Some(site) = site.filter(|_| keeps_room) {
            self.note_stake(site, ty, object_named(inner), value.owner);
        }
        match site {
            Some(site) => self.sites.as_expression(&mut self.facts, site, inner, sink),
            None => self.note_trivial_copy(inner),
        }
        if is_whole && (value.cast.is_some() || value.is_new) {
            self.sites.advise_on_copy(ty, value.cast, value.is_const);
        }
        let (has_pointers, span) = (self.types.holds_pointers(ty), value.name.unwrap_or(span));
        let shadow = if site.is_some() { value.shadow } else { None };
        if site.is_none() || shadow.is_some() {
            self.need(value, ty, span);
            self.push(Op::Copy { from, to, site: None, has_pointers }, span);
        }
        if site.is_some() {
            let has_pointers = has_pointers && shadow.is_none();
            self.push(Op::Copy { from: shadow.map_or(from, |shadow| shadow.at), to, site, has_pointers }, span);
        }
    }

    /// Lists a copy for profiles.
    pub fn note_copy(&mut self, span: Span, ty: Type<'u>, to: Pointer, is_direct: bool) {
        if let Some(class) = ty.remove_cvref().declaration().filter(|_| self.sites.are_wanted && ty.is_non_pod_class())
        {
            self.sites.report.copies.push(CopyText { span, class: class.name(), is_direct, is_part: false, to });
        }
    }

    /// Says that the copies that `describe` lists make parts of a closure or of a braced list.
    pub fn as_parts(&mut self, describe: impl FnOnce(&mut Self)) {
        let first = self.sites.report.copies.len();
        describe(self);
        self.sites.report.copies[first..].iter_mut().for_each(|copy| copy.is_part = true);
    }

    pub fn note_trivial_copy(&mut self, name: &Node<'u>) {
        let is_owned = || name.named().and_then(|variable| self.names.object_of(variable)).is_some();
        if self.sites.are_wanted && is_owned() && name.ty().is_pod() && self.is_instantiated() {
            self.sites.report.trivial_copies.push(self.body.span_of(name).start);
        }
    }

    /// The site of a copy from the object that is spelled at `span`. `source` has its type, or is a call that points to it.
    pub fn site(&mut self, value: Value, span: Span, source: Cursor<'u>, sink: Sink) -> Option<SiteId> {
        self.site_of(value, span, source, sink, false)
    }

    fn site_of(
        &mut self,
        value: Value,
        span: Span,
        source: Cursor<'u>,
        sink: Sink,
        is_overwritten_soon: bool,
    ) -> Option<SiteId> {
        let own = if source.kind() == CXCursor_CallExpr { source.ty().pointee_or_self() } else { source.ty() };
        let ty = self.sites.are_wanted.then(|| own.remove_cvref())?;
        let share = self.shared_by(ty).map(|shared| {
            let unwatched = Node::leaf(source).named().and_then(|variable| self.unwatched_payload(variable));
            let cover = self.cover(value.owner.filter(|_| value.shadow.is_none()), ty, sink);
            Share::new(unwatched.map_or(shared, |payload| self.context.pointed_into(payload)), cover)
        });
        let copy = Copied {
            span,
            source,
            ty,
            owner: value.subject(),
            is_named: value.owner.is_some() && value.shadow.is_none(),
            sink,
            share,
            is_const: (value.is_const || own.is_const() || own.is_volatile()) && value.accessed.is_none(),
            is_const_field: value.is_const_field,
            is_read_by_destructor: value.is_read_by_destructor,
            is_overwritten_soon,
            is_in_unknown_code: self.gaps.opaque_depth > 0,
        };
        Some(self.sites.add_move(&mut self.facts, copy))
    }

    /// With a move at `site`, the variable or field `object` would lose its room. `owner` is the function's own
    /// variable that a source lies in.
    pub fn note_stake(&mut self, site: SiteId, ty: Type<'u>, object: Option<Cursor<'u>>, owner: Option<Object>) {
        let function = self.facts.function();
        let innermost_loop =
            function.regions.iter().rfind(|region| region.is_loop && !self.control.continues.is_empty());
        let comes_round = |owner| {
            !self.control.labels.is_empty()
                || innermost_loop.is_some_and(|it| function.variable(owner).span.start < it.head.start)
        };
        let owner = owner.map(|owner| (owner, if comes_round(owner) { 0 } else { self.facts.position() }));
        self.sites.rooms.at_stake.push(Stake { site, ty: ty.remove_cvref(), object, owner });
    }

    /// `result` is returned or thrown.
    pub fn note_result(&mut self, result: &Node<'u>) {
        self.sites.constants.note_result(self.body, result, |variable| self.names.object_of(variable));
    }

    /// An rvalue is bound to something that takes its value, as an object of type `taken`.
    pub fn take(&mut self, value: Value, taken: Type<'u>, span: Span) {
        let (Some(at), Some(cast), Some(name)) = (value.at(), value.cast, value.name) else { return };
        self.sites.note_written_move(value.name, value.cast, taken);
        let parts = if value.is_base && self.types.shape(taken).family == Family::Class {
            let fields = taken.remove_cvref().fields();
            fields.into_iter().map(|field| (self.field(at, field, span), field.ty())).collect()
        } else {
            vec![(at, taken.remove_cvref())]
        };
        let types = self.types;
        for (at, ty) in
            parts.into_iter().filter(|&(_, ty)| !value.is_const && !ty.is_reference() && types.is_emptied_by_move(ty))
        {
            self.push(Op::Hint(Hint::Taken { at, ty: self.symbol(ty), cast }), name);
        }
    }

    /// A write that replaces the whole value of an object of type `ty`.
    pub fn refill(&mut self, target: Value, ty: Type<'u>, call: &Node<'u>) {
        let (Some(at), types) = (target.at(), self.types) else { return };
        let (shape, span) = (types.shape(ty), target.name.unwrap_or(self.span_of(call)));
        // A container that is cleared keeps its comparison; one with a hash also its buckets, and so its order.
        let policies =
            Vec::from_iter(ty.remove_cvref().template_arguments().into_iter().skip(1 + usize::from(shape.is_map())));
        let keeps_state = shape.is(Kind::Container)
            && !shape.is_recursive()
            && (policies.len() > 2 || policies.into_iter().any(|policy| types.is_cheaper_to_move(policy)));
        let is_certain = self.is_in_order() && self.is_spelled_out(call) && !self.may_be_walked(target);
        if is_certain && !keeps_state && !target.is_base && !types.traits(ty).is_custom() {
            self.sites.rooms.refills.extend(target.owner.map(|owner| (owner, self.facts.position())));
            self.push(Op::Refill { at, ty: self.symbol(ty) }, span);
        } else {
            self.write(at, ty, span);
        }
    }
}
