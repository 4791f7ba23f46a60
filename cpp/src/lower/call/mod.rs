//! Calls and constructions: the order of their operands, and what they do with each.

mod callbacks;
mod changes;
mod form;
mod library;
mod operands;
mod passing;
mod pointers;
mod receiver;

use clang_sys::*;
use sysm_calculus::Span;

use super::copy::Sink;
use super::memory::{Loc, Value};
use super::{Input, Lowering, Summary};
use crate::clang::{Cursor, Node, Type};
use crate::context::Callee;
use crate::reason::Reason;
use crate::syntax;
use form::Form;

struct Argument<'c, 'u> {
    input: Input<'u>,
    /// An implicit `this` has none.
    node: Option<&'c Node<'u>>,
    span: Span,
    /// The type of the object or value, as the callee sees it.
    ty: Type<'u>,
    /// The type of the parameter; `this` has none.
    parameter: Option<Type<'u>>,
    by_reference: bool,
    /// It is a reference through which the callee may write.
    is_mutable: bool,
    /// Where the callee copies it to, if it would move an rvalue there.
    sink: Option<Sink>,
    value: Value,
}

struct Call<'c, 'u> {
    node: &'c Node<'u>,
    span: Span,
    /// `None` for a call through a pointer.
    callee: Option<Cursor<'u>>,
    name: String,
    is_standard: bool,
    /// The object first, if there is one.
    arguments: Vec<Argument<'c, 'u>>,
}

impl<'c, 'u> Call<'c, 'u> {
    fn object(&self) -> Option<&Argument<'c, 'u>> {
        self.arguments.first().filter(|first| first.input == Input::This)
    }

    fn is(&self, test: impl Fn(Cursor<'u>) -> bool) -> bool {
        self.callee.is_some_and(test)
    }

    fn is_construction(&self) -> bool {
        self.is(|callee| callee.kind() == CXCursor_Constructor)
    }

    fn is_transfer(&self) -> bool {
        self.is(|callee| {
            callee.is_copy_constructor()
                || callee.is_move_constructor()
                || callee.is_copy_assignment()
                || callee.is_move_assignment()
        })
    }
}

impl<'c, 'u> Lowering<'c, 'u> {
    pub(super) fn call(&mut self, node: &'c Node<'u>) -> Value {
        let form = Form::of(node);
        let (span, callee) = (self.span_of(node), form.callee);
        let (name, is_standard) =
            (callee.map(Cursor::name).unwrap_or_default(), callee.is_some_and(Cursor::is_standard));
        match (&form.arguments[..], &*name) {
            // Before C++17 a temporary is still moved into place, by a construction that names no constructor.
            ([only], _) if callee.is_none() && form.function.is_none() => {
                return Value::pointing_to(self.evaluate_into(only, self.sink_of(node)).to);
            }
            ([only], "move" | "forward") if is_standard => {
                let is_rvalue = callee.is_some_and(|callee| callee.ty().result().is_rvalue_reference());
                let value = self.operand(only);
                return Value { moved_by: is_rvalue.then_some(span), is_direct: false, ..value };
            }
            _ => {}
        }
        let mut call = Call { node, span, callee, name, is_standard, arguments: self.arguments(&form, span) };
        self.find_sinks(&mut call);
        // Some built-in functions never evaluate their operands.
        let is_built_in = u32::from(call.name.starts_with("__builtin") && call.name != "__builtin_expect");
        self.walk.opaque += is_built_in;
        self.operands(&mut call, &form);
        self.walk.opaque -= is_built_in;
        let summary = self.summary_for(&call);
        for argument in call.arguments.iter().filter(|argument| argument.sink.is_none()) {
            let changed = argument.value.at.iter().filter(|_| argument.is_mutable).chain(&argument.value.to);
            for place in changed.map(|loc| &self.memory.places[loc.place]) {
                self.memory.roots[place.root].is_foreign |=
                    place.ty.is_some_and(|ty| self.context.types.may_point_into_itself(ty));
            }
        }
        let result = self.point(&call, summary.as_deref());
        // What the callee changes, it may change before it has finished with its arguments.
        if self.context.refs {
            self.note_changes(&call);
        }
        let copies = self.walk.copies.len();
        self.perform(&call, summary.as_deref());
        if self.context.refs
            && call.is(Cursor::is_copy_constructor)
            && let [source, ..] = &call.arguments[..]
        {
            let is_lasting = source.node.is_some_and(syntax::outlasts_statement);
            let made_by = self.walk.copies.get(copies).map(|copy| copy.site);
            let is_same_type = source.node.is_some_and(|source| source.unwrapped().ty().plain() == node.ty().plain());
            self.walk.last_copy =
                (is_lasting && is_same_type).then(|| (std::ptr::from_ref(node), source.value.at.clone(), made_by));
        }
        self.update_observations(&call);
        if !call.is_standard || call.name == "operator()" {
            self.may_refill_escaped(span);
        }
        if call.is(|callee| self.context.never_returns(callee)) {
            self.throw();
        }
        result
    }

    fn summary_for(&self, call: &Call<'c, 'u>) -> Option<std::rc::Rc<Summary<'u>>> {
        let callee = call
            .callee
            .filter(|_| !call.is_standard && !call.node.is_dynamic_call() && self.has_anything_to_lose(call))?;
        if let Callee::Seen(summary) = self.context.callee(callee) { Some(summary) } else { None }
    }

    /// The call itself, once its operands are ready.
    fn perform(&mut self, call: &Call<'c, 'u>, summary: Option<&Summary<'u>>) {
        let target = call.object().filter(|object| self.replaces(call, object));
        let is_target = |argument: &Argument<'c, 'u>| target.is_some() && argument.input == Input::This;
        let is_taken = |this: &Self, argument: &Argument<'c, 'u>| {
            argument.sink.is_some() || this.consumes(call, argument, summary)
        };
        let (taken, others): (Vec<_>, Vec<_>) =
            call.arguments.iter().filter(|each| !is_target(each)).partition(|each| is_taken(self, each));
        others.iter().for_each(|argument| self.pass(call, argument, summary));
        let stores_quietly = taken.iter().any(|argument| argument.sink == Some(Sink::Stored))
            || (call.is_transfer() && call.is_construction());
        let disturbs = !self.is_quiet(call);
        if disturbs && stores_quietly && !call.is_construction() {
            self.disturb_shares(call.span);
        }
        // A container that fails to take an element leaves it where it was.
        let is_all_or_nothing = call.is_standard || call.is_transfer();
        let throws = !call.is(Cursor::is_noexcept)
            && !call.is(|callee| callee.is_move_constructor() || callee.is_move_assignment());
        if throws && is_all_or_nothing {
            self.may_throw();
        }
        let copies = self.walk.copies.len();
        for argument in &taken {
            match (argument.sink, argument.node) {
                (Some(sink), Some(node)) => {
                    let overlaps = |other: &Argument<'c, 'u>| {
                        let meets =
                            |loc: &Loc| argument.value.at.iter().any(|own| self.memory.overlap(own.place, loc.place));
                        other.input != argument.input && other.value.at.iter().any(meets)
                    };
                    let is_into_temporary = call.object().is_some_and(|object| object.value.at.is_empty());
                    let sink = match sink {
                        _ if call.arguments.iter().any(overlaps) => Sink::Doubtful(Reason::Overlap),
                        Sink::Stored if is_into_temporary => Sink::Other,
                        _ => sink,
                    };
                    self.transfer(node, &Value { moved_by: None, ..argument.value.clone() }, sink);
                }
                _ => self.give_up(call, argument, summary),
            }
        }
        // The callee has its other arguments all the while.
        let has_sites = self.walk.copies.len() > copies;
        for argument in call.arguments.iter().filter(|_| has_sites) {
            self.may_use(&self.memory.reach(&argument.value.to), argument.span);
        }
        if disturbs && !stores_quietly {
            self.disturb_shares(call.span);
        }
        if throws && (has_sites || !is_all_or_nothing) {
            self.may_throw();
        }
        if let Some(target) = target {
            let is_plain = self.is_spelled_out(call.node) && self.context.types.facts(target.ty).obstacle.is_none();
            if is_plain {
                self.refill(&target.value, target.span)
            } else {
                self.may_refill(&target.value.at, target.span)
            }
            self.may_refill(&self.memory.reach(&target.value.to), target.span);
        }
    }
}
