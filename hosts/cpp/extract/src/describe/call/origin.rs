//! Where the arguments of a call come from. A change to the callee's signature needs its own proof at each call, and
//! these hidden sites are what is proved.

use sysm_base::Span;
use sysm_facts::{Object, Op, Pointer, SiteId, Symbol};

use super::operands::{Call, Operand};
use crate::body::{Crossing, FIRST_PARAMETER, Mutable, Origin};
use crate::describe::{Describer, Value};
use crate::eligible::Sink;
use crate::tree::{Cursor, Node, Type, may_be_xvalue, new_object, symbol_of};

impl<'u> Describer<'_, 'u> {
    pub fn may_change(&self, call: &Call<'_, 'u>, position: usize) -> bool {
        call.is(|callee| {
            self.context.eligibility.may_pass_otherwise(callee, position, call.arguments[position].parameter)
        })
    }

    /// An argument that has just been made in `object`, for a parameter by value. The sites from `first` on are its own.
    pub fn origin_of_value(&mut self, call: &Call<'_, 'u>, position: usize, object: Object, first: usize) -> Origin {
        let Some(node) = call.arguments[position].node.map(Node::unwrapped) else { return Origin::Unknown };
        let (ty, span) = (node.ty(), self.span_of(node));
        if let Some((_, source)) = self.pending.copy.take().filter(|&(copy, _)| std::ptr::eq(copy, node)) {
            let own_ops = self.facts.function().ops.iter().rev().take_while(|(_, own)| span.covers(*own));
            let sites = own_ops.filter_map(|(op, _)| match *op {
                Op::Copy { site, to, .. } if Some(to) == call.arguments[position].at => site,
                _ => None,
            });
            let copies = sites.filter(|site| site.index() >= first).collect();
            let Some(from) = source.at() else { return Origin::Unknown };
            let during = self.hidden_alias(object, ty, from, span);
            self.note_constructions(during.index(), ty);
            let is_mutable = node.expressions().all(|it| !it.unwrapped().ty().is_const() && !may_be_xvalue(it));
            let mutable = is_mutable.then_some(Mutable { owner: source.subject() });
            return Origin::Named { copies, during, before: self.read_before_call(call, position, from), mutable };
        }
        match new_object(node) {
            Some(made) => Origin::New { by: makers(made) },
            // Any other way to make it from a named object, such as a cast or a conversion to a base, isn't analysed.
            None => Origin::Fixed,
        }
    }

    /// An argument for a const reference, which might become a value or lose its `const`.
    pub fn origin_of_reference(&mut self, call: &Call<'_, 'u>, position: usize) -> Origin {
        let operand = call.arguments[position];
        match operand.at {
            _ if operand.value.is_new => Origin::New { by: operand.node.map(makers).unwrap_or_default() },
            Some(at) if operand.node.is_some() => Origin::Lent {
                during: Some(self.read_after_call(operand, at)),
                before: self.read_before_call(call, position, at),
                is_offered: operand.node.is_some_and(|node| self.may_be_rvalue(call, operand.value, node)),
                as_move: None,
            },
            _ => Origin::Unknown,
        }
    }

    /// Whether a parameter by value might move from the argument `node`. The language itself offers a variable to the
    /// constructor that converts it in a `return` or a `throw`.
    fn may_be_rvalue(&self, call: &Call<'_, 'u>, value: Value, node: &Node<'u>) -> bool {
        let is_conversion = call.is_construction() && self.span_of(node).covers(call.span);
        let is_result = self.follows_return_or_throw(call.span) || !self.is_spelled_out(node);
        value.cast.is_some() || may_be_xvalue(node) || (is_conversion && is_result)
    }

    /// A reference to `source` that is used just before the call, if another operand may have effects.
    fn read_before_call(&mut self, call: &Call<'_, 'u>, position: usize, source: Pointer) -> Option<SiteId> {
        let own = call.arguments[position];
        let is_harmless =
            |node: &Node<'u>| own.node.is_some_and(|own| std::ptr::eq(own, node)) || self.tree.only_reads(node, false);
        let others_only_read = call.operands().filter_map(|other| other.node).all(is_harmless);
        (!others_only_read).then(|| {
            let (site, at) = self.momentary_alias(own.parameter, source, own.span);
            self.pending.aliases.push(at);
            site
        })
    }

    /// A reference to `source` that is used once the call has returned.
    fn read_after_call(&mut self, own: Operand<'_, 'u>, source: Pointer) -> SiteId {
        let (site, at) = self.momentary_alias(own.parameter, source, own.span);
        self.sites.overlook_state(&mut self.facts, site);
        self.pending.lent.insert(site, at);
        site
    }

    /// Uses the hidden references that have to stay valid until the call, from the `first` on, and gives them.
    pub fn use_pending_aliases(&mut self, first: usize, span: Span) -> Vec<Pointer> {
        let aliases = self.pending.aliases.split_off(first);
        aliases.iter().for_each(|&at| self.may_use(at, span));
        aliases
    }

    /// Records the origins of the arguments of the call at `op`, which has just been described.
    pub fn note_crossings(&mut self, call: &mut Call<'_, 'u>, op: u32) {
        for (slot, mut origin) in std::mem::take(&mut call.origins) {
            let operand = call.arguments[slot - FIRST_PARAMETER];
            if let (Origin::Lent { during, as_move, .. }, Some(node)) = (&mut origin, operand.node) {
                if let Some(at) = during.and_then(|site| self.pending.lent.remove(&site)) {
                    self.may_use(at, call.span);
                }
                *as_move = self.move_after_call(call, op, operand.value, node);
                self.note_forwarded(operand, (op, slot));
            }
            self.sites.add_crossing(call.callee, Crossing { op, slot, origin });
        }
    }

    /// The site of the move that the callee at `op` would make, while its other arguments are live.
    fn move_after_call(&mut self, call: &Call<'_, 'u>, op: u32, value: Value, node: &Node<'u>) -> Option<SiteId> {
        if value.is_const || value.is_base {
            return None;
        }
        let (at, owner) = match (value.at(), value.owner, value.shadow) {
            (Some(at), Some(owner), _) => (at, owner),
            (_, _, Some(shadow)) if value.cast.is_some() => (shadow.at, shadow.owner?),
            _ => return None,
        };
        let span = value.name?;
        let (source, to) = (Value { owner: Some(owner), cast: None, shadow: None, ..value }, self.scratch(span));
        let site = self.site(source, span, node.unwrapped().cursor, Sink::Other)?;
        self.sites.as_supposed(site);
        self.push(Op::Copy { from: at, to, site: Some(site), has_pointers: false }, span);
        let others = call.operands().filter(|other| other.node.is_none_or(|other| !std::ptr::eq(other, node)));
        for at in others.filter_map(|other| other.at) {
            let reached = self.reach(at, span);
            self.may_use(reached, span);
        }
        // A parameter by value is made among the other operands, in any order.
        if self.may_be_rvalue(call, value, node) {
            self.repeat_reads(op, self.span_of(node), span);
        }
        self.may_throw();
        Some(site)
    }

    /// Uses again what this statement has read before the operation `end`, outside the text `own`.
    fn repeat_reads(&mut self, end: u32, own: Span, span: Span) {
        let (function, mut read) = (self.facts.function(), Vec::new());
        let start = function.statements.last().map_or(0, |&(first, _)| first.min(end));
        for (op, _) in function.ops[start as usize..end as usize].iter().filter(|(_, at)| !own.covers(*at)) {
            match op {
                Op::Read { at, .. } | Op::Copy { from: at, .. } | Op::Move { from: at, .. } => read.push((*at, false)),
                Op::Call(call) => read.extend(call.given().map(|(_, argument)| (argument.at, true))),
                _ => {}
            }
        }
        for (at, is_argument) in read {
            let at = if is_argument { self.reach(at, span) } else { at };
            self.may_use(at, span);
        }
    }

    /// The move that would hand on `operand`, if it is a parameter that the function has no later use for.
    fn note_forwarded(&mut self, operand: Operand<'_, 'u>, to: (u32, usize)) -> Option<()> {
        let node = operand.node?.unwrapped();
        if self.sites.storable_at(node).is_none() || operand.value.is_base || !self.is_spelled_out(node) {
            return None;
        }
        let (span, from) = (self.span_of(node), operand.value.at()?);
        let (site, into) = (self.site(operand.value, span, node.cursor, Sink::Other)?, self.scratch(span));
        self.sites.as_supposed(site);
        self.sites.note_stored(site, node, Sink::Passed, Some(to));
        self.push(Op::Copy { from, to: into, site: Some(site), has_pointers: false }, span);
        Some(())
    }

    /// Records the origins of the `operands` that a library hands on to `constructor`, whose call has just been described.
    pub(super) fn note_emplaced(&mut self, constructor: Cursor<'u>, operands: &[Operand<'_, 'u>]) {
        let (key, parameters) = (self.context.callee(constructor, false), constructor.ty().parameters());
        let Some((op, _)) = self.facts.function().calls().filter(|(_, call)| call.callee == key).last() else { return };
        let is_moved = |it: &Operand<'_, 'u>| it.parameter.is_rvalue_reference() && !it.value.is_new;
        // A parameter by value is made among the others, in any order.
        let is_inert = |(operand, &ty): (&Operand<'_, 'u>, &Type<'u>)| {
            let [from, to] = [operand.parameter, ty].map(Type::remove_cvref);
            let runs_program = |ty: Type<'u>| ty.is_class() && self.tree.involves_program(ty);
            (from == to && ty.is_reference()) || !(runs_program(from) || runs_program(to) || is_moved(operand))
        };
        let are_inert = operands.len() == parameters.len() && operands.iter().zip(&parameters).all(is_inert);
        for (position, (&operand, &ty)) in operands.iter().zip(&parameters).enumerate() {
            if !ty.is_reference() || !self.context.eligibility.may_pass_otherwise(constructor, position, ty) {
                continue;
            }
            let (from, op, slot) = (operand.parameter.remove_cvref(), op as u32, FIRST_PARAMETER + position);
            let origin = if !from.is_class() || (from == ty.remove_cvref() && operand.value.is_new) {
                Origin::New { by: operand.node.map(makers).unwrap_or_default() }
            } else if from == ty.remove_cvref() && are_inert && !is_moved(&operand) {
                self.note_forwarded(operand, (op, slot));
                Origin::Lent { during: None, before: None, is_offered: false, as_move: None }
            } else {
                continue;
            };
            self.sites.add_crossing(Some(constructor), Crossing { op, slot, origin });
        }
    }
}

/// The functions whose result `node` may be.
fn makers(node: &Node<'_>) -> Vec<Symbol> {
    let node = node.unwrapped();
    match node.callee() {
        Some(callee) if !callee.is_copy_or_move() => vec![symbol_of(callee)],
        _ => node.expressions().flat_map(makers).collect(),
    }
}
