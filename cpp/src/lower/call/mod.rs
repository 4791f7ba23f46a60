//! Calls and constructions: the order of their operands, and what they do with each.

mod changes;
mod form;
mod library;
mod pointers;
mod receiver;

use clang_sys::*;
use sysm_calculus::Span;
use sysm_calculus::flow::Effect;

use super::copy::Sink;
use super::memory::{Fit, Loc, Locs, Value};
use super::{Input, Lowering, Summary};
use crate::clang::{Cursor, Node, Type};
use crate::context::Callee;
use crate::reason::Reason;
use crate::types::Family;
use form::Form;

/// Methods of the program's own classes that are taken to give a moved-from object a value again.
const REFILLING_VERBS: &[&str] =
    &["clear", "reset", "assign", "swap", "init", "set", "emplace", "open", "load", "read", "parse", "operator="];

/// Whether `node` is what a range-for loop's iterator refers to.
fn is_loop_element(node: &Node<'_>) -> bool {
    let iterator = node.unwrapped().children.first().and_then(|first| first.unwrapped().referenced());
    iterator.is_some_and(|iterator| iterator.name().starts_with("__begin"))
}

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
        self.operands(&mut call, &form);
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
            let is_lasting = source.value.name.is_some() || source.node.is_some_and(is_loop_element);
            let made_by = self.walk.copies.get(copies).map(|copy| copy.site);
            let is_same_type = source.node.is_some_and(|source| source.unwrapped().ty().plain() == node.ty().plain());
            self.walk.last_copy =
                (is_lasting && is_same_type).then(|| (std::ptr::from_ref(node), source.value.at.clone(), made_by));
        }
        if call.is(|callee| self.context.never_returns(callee)) {
            self.throw();
        }
        result
    }

    fn arguments(&mut self, form: &Form<'c, 'u>, span: Span) -> Vec<Argument<'c, 'u>> {
        let parameters = form.parameters();
        let object = form.object.map(|object| {
            let node = object.node();
            let class = form.callee.and_then(Cursor::parent).map(Cursor::ty);
            // A method of a base class is called on the whole object.
            let ty = node
                .map(|node| node.unwrapped().ty())
                .map(|ty| ty.pointee().unwrap_or(ty))
                .or(class)
                .unwrap_or(self.function.ty());
            (Input::This, node, ty, None, true, !form.callee.is_some_and(Cursor::is_const_method))
        });
        let others = form.arguments.iter().enumerate().map(|(index, &node)| {
            let parameter = parameters.get(index).copied();
            let referent = parameter.and_then(Type::referent);
            let by_reference = referent.is_some() || (form.callee.is_none() && parameters.is_empty());
            (
                Input::Parameter(index),
                Some(node),
                node.ty(),
                parameter,
                by_reference,
                by_reference && !referent.is_some_and(Type::is_const),
            )
        });
        let argument =
            |(input, node, ty, parameter, by_reference, is_mutable): (_, Option<&'c Node<'u>>, _, _, _, _)| {
                let span = node.map_or(span, |node| self.span_of(node));
                Argument {
                    input,
                    node,
                    span,
                    ty,
                    parameter,
                    by_reference,
                    is_mutable,
                    sink: None,
                    value: Value::default(),
                }
            };
        object.into_iter().chain(others).map(argument).collect()
    }

    fn operands(&mut self, call: &mut Call<'c, 'u>, form: &Form<'c, 'u>) {
        let is_modern = self.context.standard >= 17;
        let (span, callee) = (call.span, call.callee);
        let mut order: Vec<usize> = (0..call.arguments.len()).collect();
        let is_assignment = form.is_operator
            && call.name.ends_with('=')
            && !["==", "!=", "<=", ">="].contains(&&call.name["operator".len()..]);
        if is_assignment {
            order.reverse();
        }
        let is_ordered = form.is_operator
            && (is_assignment || ["<<", ">>", "[]", ",", "&&", "||"].contains(&&call.name["operator".len()..]));
        let is_braced =
            call.is_construction() && self.text.within(span).last().is_some_and(|last| self.text.of(last) == "}");
        let mut lower = |this: &mut Self, index: usize| {
            let argument = &mut call.arguments[index];
            argument.value = match (argument.input, argument.node, argument.sink) {
                (Input::This, _, _) if let Some(form::Object::Of(member)) = form.object => this.object_of(member),
                (_, Some(node), Some(sink)) => this.copy_source(node, sink),
                (Input::Parameter(index), Some(node), None) if !argument.by_reference => {
                    let value = this.evaluate_into(node, this.lending(callee, index, node.ty()));
                    this.mention(&value, argument.span);
                    Value::pointing_to(value.to)
                }
                (_, Some(node), None) => this.operand(node),
                (_, None, _) => Value::default(),
            };
        };
        // Since C++17, what is called is evaluated before any argument.
        if is_modern && matches!(form.object, Some(form::Object::Of(_))) {
            lower(self, order.remove(0));
        }
        let count = order.len() + usize::from(form.function.is_some());
        let is_undefined = !(is_braced || (is_ordered && is_modern));
        let mut function = Value::default();
        self.unsequenced(count, is_undefined, |this, turn| match (order.get(turn), form.function) {
            (Some(&index), _) => lower(this, index),
            (None, Some(node)) => function = this.evaluate(node),
            (None, None) => {}
        });
        // What is called through a pointer or in a generic lambda may be an object with state of its own.
        if let Some(node) = form.function {
            let (input, ty, span) = (Input::EnclosingThis, node.ty(), self.span_of(node));
            call.arguments.push(Argument {
                input,
                node: Some(node),
                span,
                ty,
                parameter: None,
                by_reference: true,
                is_mutable: true,
                sink: None,
                value: function,
            });
        }
    }

    fn lending(&self, callee: Option<Cursor<'u>>, index: usize, ty: Type<'u>) -> Sink {
        let callee = callee.filter(|callee| {
            self.context.types.shape(ty).family == Family::Shared && !callee.is_virtual() && !callee.is_standard()
        });
        match callee.map(|callee| self.context.callee(callee)) {
            Some(Callee::Seen(summary)) if summary.only_dereferenced.contains(&index) => Sink::Lent,
            _ => Sink::Other,
        }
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
                    let sink = if call.arguments.iter().any(overlaps) { Sink::Doubtful(Reason::Overlap) } else { sink };
                    self.transfer(node, &Value { moved_by: None, ..argument.value.clone() }, sink);
                }
                _ => self.consume(&argument.value, argument.ty, argument.span),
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

    /// Whether the callee takes the value of an argument that was cast to an rvalue.
    fn consumes(&self, call: &Call<'c, 'u>, argument: &Argument<'c, 'u>, summary: Option<&Summary<'u>>) -> bool {
        if argument.value.moved_by.is_none()
            || !argument.is_mutable
            || !argument.parameter.is_some_and(Type::is_rvalue_reference)
        {
            return false;
        }
        let leaves_alone = |summary: &Summary<'u>| summary.usages.get(&argument.input).is_none_or(|usage| !usage.moves);
        let only_looks = !call.is_transfer() && summary.is_some_and(leaves_alone);
        if let (true, Some(callee), Input::Parameter(index)) = (only_looks, call.callee, argument.input)
            && self.may_be_used_again(argument)
        {
            self.context.lent_parameters.borrow_mut().insert((callee.canonical(), index));
        }
        !(only_looks || (call.is_standard && call.name == "try_emplace"))
    }

    fn may_be_used_again(&self, argument: &Argument<'c, 'u>) -> bool {
        let root = argument.value.only().map(|loc| &self.memory.roots[self.memory.root_of(loc)]);
        let Some(root) = root.filter(|root| root.is_owned && root.slot.is_none()) else { return true };
        let is_held = self.memory.roots.iter().any(|other| {
            other
                .holds
                .iter()
                .chain(other.binding.iter().flat_map(|bound| &bound.at))
                .any(|loc| self.memory.overlap(loc.place, root.place))
        });
        let later = Span::new(argument.span.end, self.span.end.max(argument.span.end));
        is_held
            || !self.walk.continues.is_empty()
            || !self.walk.labels.is_empty()
            || self.text.words(later).any(|word| word == root.name)
    }

    /// An argument that the callee neither takes nor replaces.
    fn pass(&mut self, call: &Call<'c, 'u>, argument: &Argument<'c, 'u>, summary: Option<&Summary<'u>>) {
        let (value, span) = (&argument.value, argument.value.name.unwrap_or(argument.span));
        let is_object = argument.input == Input::This;
        let family = self.context.types.shape(argument.ty).family;
        match summary {
            _ if call.is_standard => self.pass_to_library(call, argument),
            _ if call.is_transfer() && !is_object => self.read(value, span),
            Some(summary) if is_object && family == Family::Closure => {
                return self.call_closure(summary, argument, call.span);
            }
            Some(summary) => self.apply_usage(summary, argument.input, value, span),
            None if argument.is_mutable
                && (!is_object || REFILLING_VERBS.iter().any(|verb| call.name.to_lowercase().contains(verb))) =>
            {
                self.may_refill(&value.at, span);
            }
            None => {
                value.only().into_iter().for_each(|loc| self.read_at(Loc { fit: Fit::Base, ..loc }, span));
                // A method may refill the fields that were moved from one by one.
                if argument.is_mutable {
                    self.may_refill(&value.at, span);
                }
            }
        }
        self.mention(value, span);
        // What a pointer or a closure leads to may be refilled, but not by writing to something inside it.
        if !argument.ty.pointee().is_some_and(Type::is_const) {
            let shape = self.context.types.shape(argument.ty);
            let is_tied = matches!(shape.standard_name.as_deref(), Some("tuple" | "pair" | "reference_wrapper"));
            let whole = self
                .memory
                .reach(&value.to)
                .into_iter()
                .filter(|loc| loc.fit != Fit::Inside || is_tied || family == Family::Class);
            self.may_refill(&whole.collect(), span);
        }
    }

    fn apply_usage(&mut self, summary: &Summary<'u>, input: Input<'u>, value: &Value, span: Span) {
        let usage = summary.usages.get(&input);
        let writes = usage.is_some_and(|usage| usage.writes);
        if let Some(loc) = value.only() {
            for path in usage.iter().flat_map(|usage| &usage.reads) {
                let place = path.iter().fold(loc.place, |place, &field| self.memory.field(place, field));
                self.read_at(Loc { place, fit: if path.is_empty() { loc.fit } else { Fit::Whole } }, span);
            }
            if !writes && input == Input::This {
                self.read_at(Loc { fit: Fit::Base, ..loc }, span);
            }
        }
        if writes || usage.is_some_and(|usage| usage.moves) {
            self.may_refill(&value.at, span);
        }
    }

    /// A call of a lambda does to the variables that it holds by reference what its body does.
    fn call_closure(&mut self, summary: &Summary<'u>, closure: &Argument<'c, 'u>, span: Span) {
        self.mention(&closure.value, span);
        let reached = self.memory.reach(&closure.value.to);
        let mut others: Locs = reached.clone();
        for root in self.walk.scope.clone() {
            let (whole, Some(variable)) = (self.memory.whole(root), self.memory.roots[root].declaration) else {
                continue;
            };
            let Some(usage) = summary.usages.get(&Input::Capture(variable)).filter(|_| others.remove(&whole)) else {
                continue;
            };
            let value = Value { at: Locs::from([whole]), name: Some(span), moved_by: Some(span), ..Value::default() };
            self.apply_usage(summary, Input::Capture(variable), &value, span);
            if usage.moves_all && !usage.writes {
                self.consume(&value, variable.ty(), span);
            }
        }
        others.iter().for_each(|loc| self.touch(Effect::MaySupply, loc.place, span));
    }
}
