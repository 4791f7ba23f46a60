//! Bid sites: the copies that might be moves, and the moves that the text already has.

use clang_sys::*;
use sysm_calculus::Span;
use sysm_calculus::flow::{Bid, Effect, Need, Site, SiteId};

use super::Lowering;
use super::memory::{Fit, Loc, Value, WORLD};
use super::touch::Touch;
use crate::body::WrittenMove;
use crate::clang::{Cursor, Node, Type};
use crate::reason::Reason;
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
    Doubtful(Reason),
}

pub(super) struct Copied<'u> {
    pub site: SiteId,
    pub place: usize,
    /// What rules the move out, as far as is known on the spot.
    pub reasons: Vec<Reason>,
    /// The expression or the variable, for the name of its type.
    pub named: Cursor<'u>,
    pub is_capture: bool,
}

impl<'c, 'u> Lowering<'c, 'u> {
    /// Lowers `node`, whose result goes to `sink`.
    pub(super) fn evaluate_into(&mut self, node: &'c Node<'u>, sink: Sink) -> Value {
        let inner = node.unwrapped();
        if inner.kind() == CXCursor_DeclRefExpr && !node.ty().is_class() {
            self.note_trivial_copy(inner);
        }
        let outer = self.walk.destination.replace((inner, sink));
        let value = self.operand(node);
        self.walk.destination = outer;
        value
    }

    pub(super) fn sink_of(&self, node: &Node<'u>) -> Sink {
        self.walk
            .destination
            .filter(|&(expected, _)| std::ptr::eq(expected, node))
            .map_or(Sink::Other, |(_, sink)| sink)
    }

    fn note_trivial_copy(&mut self, name: &Node<'u>) {
        let root = name.referenced().and_then(|variable| self.memory.variables.get(&variable));
        if root.is_some_and(|&root| self.memory.roots[root].is_owned) && name.ty().is_plain_data() {
            self.walk.trivial_copies.push(self.span_of(name).start);
        }
    }

    /// Lowers the source of a copy, up to but without the copy itself. Each arm of a `?:` is a source of its own.
    pub(super) fn copy_source(&mut self, node: &'c Node<'u>, sink: Sink) -> Value {
        let inner = node.unwrapped();
        match &inner.children[..] {
            [_, one, other]
                if inner.kind() == CXCursor_ConditionalOperator
                    && [one, other].iter().all(|arm| !arm.ty().is_const() && arm.ty() == node.ty().plain()) =>
            {
                let value = self.choice(inner, |this, arm| {
                    let value = this.copy_source(arm, sink);
                    this.transfer(arm, &value, sink);
                    value
                });
                Value::pointing_to(value.to)
            }
            _ => self.operand(node),
        }
    }

    /// Initialises or assigns something from `value`, which `node` gave.
    pub(super) fn transfer(&mut self, node: &Node<'u>, value: &Value, sink: Sink) {
        let (inner, span) = (node.unwrapped(), self.span_of(node));
        if value.moved_by.is_some()
            && !inner.ty().is_const()
            && value.followed().is_some_and(|loc| !self.is_const(loc.place))
            && self.is_rvalue_cast(inner)
        {
            if value.only().is_none() {
                self.mention(value, span);
            }
            return self.consume(value, node.ty(), span);
        }
        match value.name.filter(|_| inner.ty().plain() == node.ty().plain()) {
            Some(name) if inner.ty().is_class() && !inner.ty().is_plain_data() => {
                let reasons = Vec::from_iter((!self.is_spelled_out(inner)).then_some(Reason::InMacro));
                self.copy(value, name, inner.cursor, sink, reasons);
            }
            _ => {
                self.note_trivial_copy(inner);
                self.read_or_take(node, value);
            }
        }
    }

    /// A use by a construction that the tree doesn't show, which is a move if `node` is an rvalue.
    pub(super) fn read_or_take(&mut self, node: &Node<'u>, value: &Value) {
        let gives_rvalue = |part: &Node<'u>| {
            part.kind() == CXCursor_CallExpr
                && part.referenced().is_some_and(|callee| callee.ty().result().is_rvalue_reference())
        };
        if !value.at.is_empty() && (value.moved_by.is_some() || node.any(&gives_rvalue)) {
            self.memory.relocate(&value.at, node.ty());
            self.change(&value.at, Some(node.ty()), self.span_of(node));
        }
        self.read(value, self.span_of(node));
    }

    /// `std::forward` of an lvalue isn't one.
    fn is_rvalue_cast(&self, node: &Node<'u>) -> bool {
        node.kind() != CXCursor_CallExpr
            || node.referenced().is_some_and(|callee| callee.ty().result().is_rvalue_reference())
    }

    fn is_const(&self, place: usize) -> bool {
        let types = self.memory.ancestry(place).filter_map(|place| self.memory.places[place].ty);
        types.into_iter().any(|ty| ty.is_const() || ty.is_volatile())
    }

    /// Adds the site of a copy from the variable or field that is spelled at `span`.
    pub(super) fn copy(&mut self, value: &Value, span: Span, named: Cursor<'u>, sink: Sink, mut reasons: Vec<Reason>) {
        let (context, ty) = (self.context, named.ty().plain());
        let loc = value.only().filter(|loc| loc.fit == Fit::Whole);
        let place = loc.map_or(WORLD, |loc| loc.place);
        let root = self.memory.places[place].root;
        let mut rule_out = |applies: bool, reason| reasons.extend(applies.then_some(reason));
        rule_out(!value.is_direct || !self.memory.roots[root].is_owned, Reason::NotOwned);
        rule_out(self.is_const(place), Reason::Const);
        rule_out(!context.types.gains(ty), Reason::NoGain);
        rule_out(self.text.pragmas.keeps(span.start) || self.text.pragmas.keeps(span.end), Reason::Kept);
        rule_out(self.walk.opaque > 0, Reason::UnknownCode);
        rule_out(context.standard < 11, Reason::OldStandard);
        for owner in self.memory.ancestry(place).skip(1).filter_map(|owner| self.memory.places[owner].ty) {
            rule_out(context.types.has_own_destructor(owner), Reason::Destructor);
        }
        if let Sink::Doubtful(reason) = sink {
            rule_out(true, reason);
        }
        if context.types.facts(ty).shares {
            let is_lent = sink == Sink::Lent && place == self.memory.roots[root].place;
            self.memory.roots[root].uses.through += u32::from(is_lent);
            let is_safe =
                (is_lent && self.memory.roots[root].is_quiet_share) || (sink == Sink::Stored && self.dies_first(root));
            rule_out(!is_safe, Reason::Release);
        }
        let (site, may_move) = (self.take(place, span, Bid::Copy), reasons.iter().all(|reason| reason.is_doubt()));
        self.walk.copies.push(Copied { site, place, reasons, named, is_capture: false });
        if loc.is_none() {
            self.may_use(&value.at, span);
        }
        self.demand_for_guards(place);
        if may_move {
            self.may_be_emptied(place, span);
        }
    }

    /// Whether no variable that is destroyed before `root` could release or count what it shares.
    fn dies_first(&self, root: usize) -> bool {
        let parameters = self.parameters().count();
        let position = self.walk.scope.iter().position(|&other| other == root).unwrap_or(0);
        let others = self
            .walk
            .scope
            .iter()
            .enumerate()
            .filter(|&(at, _)| at > position || (at < parameters && position < parameters));
        others.filter(|&(_, &other)| other != root).all(|(at, &other)| {
            let other = &self.memory.roots[other];
            let facts = other
                .ty
                .filter(|_| other.binding.is_none() && other.slot.is_none())
                .map(|ty| (ty, self.context.types.facts(ty)));
            // A share that a parameter holds is released at the same moment either way.
            facts.is_none_or(|(ty, facts)| match facts.shares {
                true => at < parameters && !self.context.types.has_own_destructor(ty),
                false => !facts.has_loud_destructor,
            })
        })
    }

    /// The destructor of any variable in scope, or of any temporary, reads all that it can reach.
    fn demand_for_guards(&mut self, place: usize) {
        let is_guard = |&&root: &&usize| {
            let facts = self.memory.roots[root].ty.map(|ty| self.context.types.facts(ty));
            facts.is_some_and(|facts| facts.has_loud_destructor || facts.is_erased)
        };
        let guards = self.walk.scope.iter().filter(|&&root| !self.memory.roots[root].holds.is_empty()).filter(is_guard);
        let guards = guards.map(|&root| (&self.memory.roots[root].holds, self.memory.roots[root].declared));
        let temporaries = (&self.walk.guarded, self.walk.touches.last().map_or(self.span, |touch| touch.span));
        let reaches = |(held, _): &(&super::Locs, Span)| {
            self.memory.reach(held).iter().any(|loc| self.memory.overlap(loc.place, place))
        };
        let reader = guards.chain([temporaries]).find(reaches).map(|(_, span)| span);
        if let Some(span) = reader {
            self.touch(Effect::Demand(Need::Destructor), place, span);
        }
    }

    /// An rvalue is bound to something that takes its value, as an object of type `taken`.
    pub(super) fn consume(&mut self, value: &Value, taken: Type<'u>, span: Span) {
        self.memory.relocate(&value.at, taken);
        self.change(&value.at, Some(taken), span);
        let (Some(Loc { place, fit }), Some(cast), Some(name)) = (value.followed(), value.moved_by, value.name) else {
            return self.may_refill(&value.at, span);
        };
        if value.only().is_none() {
            // To a caller this is a write, though it refills no other element.
            self.may_use(&value.at, span);
            value.at.iter().for_each(|loc| self.record(Effect::MaySupply, loc.place, span));
        }
        let parts = match fit {
            Fit::Base => taken.plain().fields().into_iter().map(|field| self.memory.field(place, field)).collect(),
            _ => vec![place],
        };
        self.may_use(&value.at, name);
        for part in parts {
            if let Some(ty) = self.memory.places[part].ty.filter(|&ty| self.is_emptied_by_move(ty)) {
                self.take(part, name, Bid::Move);
                let facts = self.context.types.facts(ty);
                let is_unique = |&part: &Type<'u>| self.context.types.shape(part).family == Family::Unique;
                let can_be_copy = facts.obstacle.is_none()
                    && !facts.parts.iter().any(is_unique)
                    && self.text.words(cast).take(4).eq(["std", "::", "move", "("]);
                self.walk.moves.push(WrittenMove { name, cast, can_be_copy });
            }
        }
    }

    fn take(&mut self, place: usize, span: Span, bid: Bid) -> SiteId {
        let id = self.place_id(place);
        // Taking a smart pointer that was moved from only passes on a null.
        if self.is_smart_pointer(place) {
            self.walk.graph.push(Effect::MaySupply, id, span);
        }
        let site = self.walk.graph.take(Site::new(id, span, bid));
        self.walk.touches.push(Touch { effect: Effect::Take(site), place, span });
        site
    }
}
