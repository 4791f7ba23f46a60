//! Copies and moves: the sites that might be moves, and the moves that the text already has.

use clang_sys::*;
use sysm_base::{Code, Diagnostic, Reason, Span};
use sysm_facts::{Hint, Op, Pointer, Share, Site, SiteId, Symbol};
use sysm_models::Kind;

use super::Describer;
use super::value::Value;
use crate::body::{CopyText, SiteText, WrittenMove};
use crate::tree::implicit::Special;
use crate::tree::types::Family;
use crate::tree::unread::Unread;
use crate::tree::{Cursor, Node, Type, usual_name};

/// Where a copy goes. For a share, that decides when a move would release it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sink {
    /// Into something that lasts, with none of the program's code run on the way.
    Stored,
    /// The same, over an older value.
    Assigned,
    /// Into a parameter.
    Passed,
    Other,
    /// It may be no copy at all, or another one for an rvalue.
    Doubtful,
}

/// The trait of a unit that type-erases an object with a hand-written copy, move or destructor.
pub(super) fn erases_hand_written_type() -> Symbol {
    Symbol::named("erases a loud type")
}

/// The trait of a unit that puts in a `holder` a function object that a call may change.
pub(super) fn erases_state(holder: Symbol) -> Symbol {
    Symbol::named(("erases state", holder))
}

impl<'u> Describer<'_, 'u> {
    /// Describes the source of a copy, and has `copy` describe the copy. Each arm of a `?:` is a source of its own.
    pub(super) fn copy_each_arm(
        &mut self,
        node: &Node<'u>,
        copy: &mut dyn FnMut(&mut Self, &Node<'u>, Value),
    ) -> Value {
        let inner = node.unwrapped();
        let is_plain = |arm: &Node<'u>| !arm.ty().is_const() && arm.ty() == node.ty().remove_cvref();
        if inner.kind() == CXCursor_ConditionalOperator
            && inner.children.len() == 3
            && inner.children[1..].iter().all(is_plain)
        {
            let [one, other] = self.conditional_arms(inner, |this, arm| this.copy_each_arm(arm, copy));
            return Value::object(self.union(one.at().into_iter().chain(other.at()), self.span_of(node)));
        }
        let value = self.operand(node);
        copy(self, node, value);
        value
    }

    /// Initialises or assigns the object at `to` from `value`, which `node` gave, as the compiler does it.
    pub(super) fn copy_or_move(&mut self, node: &Node<'u>, value: Value, to: Pointer, is_move: bool, sink: Sink) {
        let (ty, span) = (node.ty(), self.span_of(node));
        let from = self.address(value, ty, span);
        self.run_copies_and_moves(from, to, &self.context.code(ty, Special::CopyOrMove), span);
        if is_move {
            // A `return` or a `throw` moves from a variable with no cast.
            if value.cast.is_none() && value.name.is_some() {
                self.need(value, ty, span);
            }
            self.take(value, ty, span);
            let has_pointers = self.context.types.holds_pointers(ty);
            self.push(Op::Move { from, to, ty: self.symbol(ty), has_pointers }, span);
        } else {
            self.note_copy(value.name.unwrap_or(span), ty, to, true);
            self.copy(node, Value { form: super::value::Form::Object(from), ..value }, to, sink);
        }
    }

    /// The copy itself, without any code that it runs.
    pub(super) fn copy(&mut self, node: &Node<'u>, value: Value, to: Pointer, sink: Sink) {
        let (inner, ty, span) = (node.unwrapped(), node.ty(), self.span_of(node));
        let Some(from) = value.at() else { return };
        let is_whole = inner.ty().remove_cvref() == ty.remove_cvref() && ty.is_class() && !ty.is_pod();
        let name = if is_whole && value.cast.is_none() { value.name } else { None };
        let is_overwritten = name.is_some() && self.is_wanted && self.is_overwritten_soon(inner);
        let site = name.and_then(|name| self.site_of(value, name, inner.cursor, sink, is_overwritten));
        if let Some(site) = site.filter(|_| value.shadow.is_none()) {
            self.note_room_at_stake(site, ty, Some(inner), value.owner);
        }
        match site {
            Some(site) if !self.is_spelled_out(inner) => {
                self.body.sites[site.index()].is_in_macro = true;
                self.facts.site_mut(site).hold_back(Reason::InMacro);
            }
            // A range-based `for` over an array or a list dereferences a pointer whose only text is the colon.
            Some(site) if name.is_some_and(|name| self.text.source.slice(name) == ":") => {
                self.body.sites[site.index()].is_hidden = true;
            }
            Some(site) => self.note_store(inner, site, sink),
            None => self.note_trivial_copy(inner),
        }
        if is_whole && (value.cast.is_some() || value.is_new) {
            self.advise_on_copy(value, ty);
        }
        let (has_pointers, span) = (self.context.types.holds_pointers(ty), value.name.unwrap_or(span));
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
    pub(super) fn note_copy(&mut self, span: Span, ty: Type<'u>, to: Pointer, is_direct: bool) {
        let ty = ty.remove_cvref();
        if self.is_wanted
            && ty.is_class()
            && !ty.is_pod()
            && let Some(class) = ty.declaration()
        {
            self.body.copies.push(CopyText { span, class: class.name(), is_direct, is_part: false, to });
        }
    }

    /// Says that the copies that `describe` lists make parts of a closure or of a braced list.
    pub(super) fn as_parts(&mut self, describe: impl FnOnce(&mut Self)) {
        let first = self.body.copies.len();
        describe(self);
        self.body.copies[first..].iter_mut().for_each(|copy| copy.is_part = true);
    }

    /// An rvalue is copied.
    fn advise_on_copy(&mut self, value: Value, ty: Type<'u>) {
        self.context.advise_on_class(ty, false);
        let is_generic = self.context.index.instantiated.contains(&self.subject.cursor);
        let is_move = |cast: &Span| self.text.words(*cast).take(4).eq(["std", "::", "move", "("]);
        let Some((file, cast)) = self.file.zip(value.cast.filter(is_move)) else { return };
        if self.is_wanted && !is_generic && self.context.types.is_costly(ty) {
            let (name, is_const) = (usual_name(ty.remove_cvref().name()), value.is_const);
            let why = if is_const { "its argument is const".into() } else { format!("`{name}` has no move for this") };
            let help = if is_const { "drop the `const`, or the `std::move`" } else { "give the class move operations" };
            let advice = Diagnostic::new(Code::CopyingMove, cast, format!("this `std::move` copies, since {why}"));
            self.context.add_advice(file, advice.with_help(help));
        }
    }

    pub(super) fn note_trivial_copy(&mut self, name: &Node<'u>) {
        if name.kind() != CXCursor_DeclRefExpr || !self.is_wanted {
            return;
        }
        let is_owned = name
            .referenced()
            .and_then(|variable| self.variables.get(&variable))
            .is_some_and(|value| value.owner.is_some());
        if is_owned && name.ty().is_pod() && self.context.index.instantiated.contains(&self.subject.cursor) {
            self.body.trivial_copies.push(self.span_of(name).start);
        }
    }

    /// The site of a copy from the variable or field that is spelled at `span`, with each obstacle that C++ puts to a
    /// move.
    pub(super) fn site(&mut self, value: Value, span: Span, named: Cursor<'u>, sink: Sink) -> Option<SiteId> {
        self.site_of(value, span, named, sink, false)
    }

    fn site_of(
        &mut self,
        value: Value,
        span: Span,
        named: Cursor<'u>,
        sink: Sink,
        is_refilled_unobserved: bool,
    ) -> Option<SiteId> {
        if !self.is_wanted {
            return None;
        }
        let (types, ty, owner) = (&self.context.types, named.ty().remove_cvref(), value.subject());
        let (mut site, parameter) =
            (self.typed_site(span, named), owner.and_then(|it| self.lifetimes.parameters.get(&it)));
        let obstacles = [
            (owner.is_none() && !is_refilled_unobserved, Reason::NotOwned),
            (!types.is_cheaper_to_move(ty), Reason::NoGain),
            (self.text.pragmas.keeps(span.start) || self.text.pragmas.keeps(span.end), Reason::Kept),
            (self.opaque_depth > 0, Reason::UnknownCode),
            (self.context.standard < 11, Reason::OldStandard),
            (value.is_read_by_destructor && owner.is_some(), Reason::Destructor),
            (sink == Sink::Doubtful, Reason::Receiver),
            (parameter.is_some_and(|&(_, is_forwarding)| is_forwarding), Reason::Forwarding),
            // A caller that wasn't read may have made the argument point into itself.
            (parameter.is_some_and(|&(whole, _)| types.may_point_into_itself(whole)), Reason::SelfPointing),
        ];
        obstacles.into_iter().filter(|&(applies, _)| applies).for_each(|(_, reason)| site.hold_back(reason));
        let cover = self.cover(if value.shadow.is_none() { value.owner } else { None }, ty, sink);
        if let Some(share) = site.share {
            let variable = if named.kind() == CXCursor_DeclRefExpr { named.referenced() } else { None };
            let unwatched = variable.and_then(|it| self.unwatched_payload(it)).map(|it| self.context.pointed_into(it));
            site.share = Some(Share::new(unwatched.unwrap_or(share.ty), cover));
        }
        site.needs.extend(owner.and_then(|owner| self.container_sites.get(&owner)));
        site.is_refilled_unobserved = is_refilled_unobserved;
        self.body.sites.push(SiteText { is_cheap: !types.is_cheaper_to_move(ty), ..SiteText::default() });
        let site = self.facts.site(site);
        self.subjects.extend(owner.map(|owner| (site, owner)));
        if (value.is_const || named.ty().is_const()) && (value.is_const_field || !self.drop_const(owner, site)) {
            self.facts.site_mut(site).hold_back(Reason::Const);
        }
        Some(site)
    }

    /// A reference shares whatever a call of a `const` function object changes, and a copy doesn't.
    pub(super) fn doubt_callable_state(&self, site: &mut Site, ty: Type<'u>) {
        let types = &self.context.types;
        for &holder in types.traits(ty).direct_parts.iter().filter(|&&part| types.shape(part).is(Kind::Erased)) {
            site.hold_back_if([erases_state(self.symbol(holder))], Reason::CallableState);
            site.hold_back_if([Unread::UsesHeaders.symbol()], Reason::CallableState);
            site.hold_back_if([Unread::Names("mutable").symbol()], Reason::CallableState);
        }
    }

    /// A site with the obstacles that the type of `named` puts to any edit.
    pub(super) fn typed_site(&self, span: Span, named: Cursor<'u>) -> Site {
        self.site_for_type(span, named.ty().remove_cvref(), &named.type_name())
    }

    pub(super) fn site_for_type(&self, span: Span, ty: Type<'u>, name: &str) -> Site {
        let (context, traits, mut site) = (self.context, self.context.types.traits(ty), Site::new(span, name));
        let named = |reason| move |ty: Type<'u>| (reason, usual_name(ty.name()));
        site.obstacles.extend(traits.obstacle);
        // What is unknown may have a share in something, too.
        if traits.obstacle == Some(Reason::UnknownType) {
            site.obstacles.extend([Reason::HandWritten, Reason::Release]);
        }
        if traits.is_erased {
            site.hold_back_if([erases_hand_written_type()], Reason::HandWritten);
        }
        if context.types.is_reordered_by_copy(ty) {
            site.hold_back(Reason::HashOrder);
        }
        site.culprits.extend(traits.hand_written.iter().copied().map(named(Reason::HandWritten)));
        if traits.shares {
            site.share = Some(Share::new(context.add_part_facts(ty), sysm_facts::Cover::Lent));
            let shares = traits.direct_parts.iter().map(|&part| (part, context.types.shape(part)));
            let shares = shares.filter(|(_, shape)| shape.is(Kind::Shared) || shape.is(Kind::Erased));
            let owned = shares.map(|(part, shape)| shape.parts.first().map_or(part, |payload| payload.remove_cvref()));
            site.culprits.extend(owned.map(named(Reason::Release)));
        }
        // What is erased may be of any type.
        if traits.is_erased {
            site.culprits.push((Reason::HandWritten, usual_name(ty.name())));
        }
        site
    }

    /// An rvalue is bound to something that takes its value, as an object of type `taken`.
    pub(super) fn take(&mut self, value: Value, taken: Type<'u>, span: Span) {
        let (Some(at), Some(cast), Some(name)) = (value.at(), value.cast, value.name) else { return };
        self.note_written_move(value, taken);
        let parts = if value.is_base && self.context.types.shape(taken).family == Family::Class {
            let fields = taken.remove_cvref().fields();
            fields.into_iter().map(|field| (self.field(at, field, span), field.ty())).collect()
        } else {
            vec![(at, taken.remove_cvref())]
        };
        for (at, ty) in parts
            .into_iter()
            .filter(|&(_, ty)| !value.is_const && ty.referent().is_none() && self.context.types.is_emptied_by_move(ty))
        {
            self.facts.push(Op::Hint(Hint::Taken { at, ty: self.context.types.symbol(ty), cast }), name);
        }
    }

    pub(super) fn note_written_move(&mut self, value: Value, ty: Type<'u>) {
        if !self.is_wanted {
            return;
        }
        let (Some(cast), Some(name)) = (value.cast, value.name) else { return };
        let types = &self.context.types;
        let can_be_copy = types.traits(ty).obstacle.is_none()
            && ![Kind::Unique, Kind::Stream, Kind::Guard].into_iter().any(|kind| types.has_part(ty, kind))
            && self.text.words(cast).take(4).eq(["std", "::", "move", "("]);
        self.body.moves.push(WrittenMove { name, cast, can_be_copy });
    }

    /// A write that replaces the whole value of an object of type `ty`.
    pub(super) fn refill(&mut self, target: Value, ty: Type<'u>, call: &Node<'u>) {
        let (Some(at), types) = (target.at(), &self.context.types) else { return };
        let (shape, span) = (types.shape(ty), target.name.unwrap_or(self.span_of(call)));
        // A container that is cleared keeps its comparison; one with a hash also its buckets, and so its order.
        let policies = Vec::from_iter(
            ty.remove_cvref()
                .template_arguments()
                .into_iter()
                .skip(1 + usize::from(shape.model.is_some_and(|model| model.is_map))),
        );
        let keeps_state = shape.is(Kind::Container)
            && (policies.len() > 2 || policies.into_iter().any(|policy| types.is_cheaper_to_move(policy)));
        let is_certain = self.unsequenced_depth == 0 && self.opaque_depth == 0 && self.is_spelled_out(call);
        if is_certain && !keeps_state && !target.is_base && types.traits(ty).obstacle.is_none() {
            self.rooms.refills.extend(target.owner.map(|owner| (owner, self.facts.position())));
            self.push(Op::Refill { at, ty: self.symbol(ty) }, span);
        } else {
            self.write(at, ty, span);
        }
    }
}
