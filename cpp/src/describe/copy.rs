//! Copies and moves: the sites that might be moves, and the moves that the text already has.

use clang_sys::*;
use sysm_calculus::Span;
use sysm_facts::{Hint, Op, Pointer, Reason, Site, SiteId, Symbol};
use sysm_models::Kind;

use super::Describer;
use super::value::Value;
use crate::body::{SiteText, WrittenMove};
use crate::clang::{Cursor, Node, Type};
use crate::implicit::Special;
use crate::types::Family;

/// Where a copy goes. That matters to a value with a share in something.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sink {
    /// Into something that lasts, with none of the program's code run on the way.
    Stored,
    /// To a function that only looks through it.
    Lent,
    Other,
    /// It may be no copy at all, or another one for an rvalue.
    Doubtful,
}

/// The trait of a unit that puts an object with a hand-written copy, move or destructor in a `std::function` or the like.
pub(super) fn erases_loud_type() -> Symbol {
    Symbol::named("erases a loud type")
}

impl<'u> Describer<'_, 'u> {
    /// Describes the source of a copy, and has `copy` describe the copy. Each arm of a `?:` is a source of its own.
    pub(super) fn copy_each_arm(
        &mut self,
        node: &Node<'u>,
        copy: &mut dyn FnMut(&mut Self, &Node<'u>, Value),
    ) -> Value {
        let inner = node.unwrapped();
        let is_plain = |arm: &Node<'u>| !arm.ty().is_const() && arm.ty() == node.ty().plain();
        if inner.kind() == CXCursor_ConditionalOperator
            && inner.children.len() == 3
            && inner.children[1..].iter().all(is_plain)
        {
            let [one, other] = self.choice(inner, |this, arm| this.copy_each_arm(arm, copy));
            return Value::object(self.union(one.at().into_iter().chain(other.at()), self.span_of(node)));
        }
        let value = self.operand(node);
        copy(self, node, value);
        value
    }

    /// Initialises or assigns the object at `to` from `value`, which `node` gave, as the compiler does it.
    pub(super) fn transfer(&mut self, node: &Node<'u>, value: Value, to: Pointer, is_move: bool, sink: Sink) {
        let (ty, span) = (node.ty(), self.span_of(node));
        let from = self.address(value, ty, span);
        self.run_transfers(from, to, &self.context.code(ty, Special::Transfer), span);
        if is_move && value.cast.is_none() && self.context.types.shape(ty).is(Kind::Text) {
            // No pointer into a text is valid once it has been returned, or moved from as a temporary.
            self.may_use(from, span);
            self.push(Op::Destroy { at: from, ty: self.symbol(ty) }, span);
        } else if is_move {
            self.take(value, ty, span);
            let has_pointers = self.context.types.holds_pointers(ty);
            self.push(Op::Move { from, to, ty: self.symbol(ty), has_pointers }, span);
        } else {
            self.copy(node, Value { form: super::value::Form::Object(from), ..value }, to, sink);
        }
    }

    /// The copy itself, without any code that it runs.
    pub(super) fn copy(&mut self, node: &Node<'u>, value: Value, to: Pointer, sink: Sink) {
        let (inner, ty, span) = (node.unwrapped(), node.ty(), self.span_of(node));
        let Some(from) = value.at() else { return };
        let is_whole = inner.ty().plain() == ty.plain() && ty.is_class() && !ty.is_plain_data();
        let site = value
            .name
            .filter(|_| is_whole && value.cast.is_none())
            .and_then(|name| self.site(value, name, inner.cursor, sink));
        match site {
            Some(site) if !self.is_spelled_out(inner) => {
                self.body.sites[site.index()].is_in_macro = true;
                self.facts.site_mut(site).hold_back(Reason::InMacro);
            }
            Some(_) => {}
            None => {
                self.note_trivial_copy(inner);
                self.need(value, ty, span);
            }
        }
        let has_pointers = sink != Sink::Lent && self.context.types.holds_pointers(ty);
        self.push(Op::Copy { from, to, site, has_pointers }, value.name.unwrap_or(span));
    }

    pub(super) fn note_trivial_copy(&mut self, name: &Node<'u>) {
        let variable = name.referenced().filter(|_| name.kind() == CXCursor_DeclRefExpr && self.is_wanted);
        let is_owned =
            variable.and_then(|variable| self.variables.get(&variable)).is_some_and(|value| value.owner.is_some());
        if is_owned && name.ty().is_plain_data() && self.context.index.instantiated.contains(&self.subject.cursor) {
            self.body.trivial_copies.push(self.span_of(name).start);
        }
    }

    /// The site of a copy from the variable or field that is spelled at `span`, with all that C++ has against a move.
    pub(super) fn site(&mut self, value: Value, span: Span, named: Cursor<'u>, sink: Sink) -> Option<SiteId> {
        if !self.is_wanted {
            return None;
        }
        let (types, ty, mut site) = (&self.context.types, named.ty().plain(), Site::new(span, &named.type_name()));
        let (traits, parameter) =
            (types.traits(ty), value.owner.and_then(|owner| self.lifetimes.parameters.get(&owner)));
        let may_release = |owner| match sink {
            Sink::Lent => !self.quiet_shares.contains(&owner),
            Sink::Stored => !self.dies_first(owner) || self.quiet_shares.contains(&owner),
            _ => true,
        };
        let obstacles = [
            (value.owner.is_none(), Reason::NotOwned),
            (value.is_const || named.ty().is_const(), Reason::Const),
            (!types.gains(ty), Reason::NoGain),
            (self.text.pragmas.keeps(span.start) || self.text.pragmas.keeps(span.end), Reason::Kept),
            (self.opaque > 0, Reason::UnknownCode),
            (self.context.standard < 11, Reason::OldStandard),
            (value.is_guarded, Reason::Destructor),
            (sink == Sink::Doubtful, Reason::Receiver),
            (parameter.is_some_and(|&(_, is_forwarding)| is_forwarding), Reason::Forwarding),
            // A caller that wasn't read may have tied the knot.
            (parameter.is_some_and(|&(whole, _)| types.may_point_into_itself(whole)), Reason::SelfPointing),
            (traits.shares && value.owner.is_some_and(may_release), Reason::Release),
        ];
        let reasons = obstacles.into_iter().filter_map(|(applies, reason)| applies.then_some(reason));
        reasons.chain(traits.obstacle).for_each(|reason| site.hold_back(reason));
        site.hazards.extend(traits.is_erased.then(|| (erases_loud_type(), Reason::HandWritten)));
        self.body.sites.push(SiteText { is_cheap: !types.gains(ty), ..SiteText::default() });
        let site = self.facts.site(site);
        self.subjects.extend(value.owner.map(|owner| (site, owner)));
        Some(site)
    }

    /// An rvalue is bound to something that takes its value, as an object of type `taken`.
    pub(super) fn take(&mut self, value: Value, taken: Type<'u>, span: Span) {
        let (Some(at), Some(cast), Some(name)) = (value.at(), value.cast, value.name) else { return };
        self.note_written_move(value, taken);
        let parts = match value.is_base && self.context.types.shape(taken).family == Family::Class {
            true => taken.plain().fields().into_iter().map(|field| (self.field(at, field, span), field.ty())).collect(),
            false => vec![(at, taken.plain())],
        };
        for (at, ty) in parts
            .into_iter()
            .filter(|&(_, ty)| !value.is_const && ty.referent().is_none() && self.context.types.is_emptied_by_move(ty))
        {
            self.facts.push(Op::Hint(Hint::Taken { at, ty: self.context.types.symbol(ty), cast }), name);
        }
    }

    pub(super) fn note_written_move(&mut self, value: Value, ty: Type<'u>) {
        let Some((cast, name)) = value.cast.zip(value.name).filter(|_| self.is_wanted) else { return };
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
            ty.plain()
                .template_arguments()
                .into_iter()
                .skip(1 + usize::from(shape.model.is_some_and(|model| model.is_map))),
        );
        let keeps_state =
            shape.is(Kind::Container) && (policies.len() > 2 || policies.into_iter().any(|policy| types.gains(policy)));
        let is_certain = self.unsequenced == 0 && self.opaque == 0 && self.is_spelled_out(call);
        if is_certain && !keeps_state && !target.is_base && types.traits(ty).obstacle.is_none() {
            self.refills.extend(target.owner.map(|owner| (self.facts.position(), owner)));
            self.push(Op::Refill { at, ty: self.symbol(ty) }, span);
        } else {
            self.write(at, ty, span);
        }
    }
}
