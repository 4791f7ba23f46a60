//! Whether a callee takes, reads or refills each argument.

use clang_sys::*;
use sysm_calculus::Span;
use sysm_calculus::flow::{Effect, Linear};

use super::{Argument, Call};
use crate::clang::Type;
use crate::lower::memory::{Fit, Loc, Locs, Value};
use crate::lower::summary::Usage;
use crate::lower::{Input, Lowering, Summary};
use crate::types::Family;

/// Methods of the program's own classes that are taken to give a moved-from object a value again.
const REFILLING_VERBS: &[&str] =
    &["clear", "reset", "assign", "swap", "init", "set", "emplace", "open", "load", "read", "parse", "operator="];

/// The library's functions that leave an rvalue argument usable, or take no more than a part of it.
const SPARING: &[&str] =
    &["get", "forward_as_tuple", "splice", "splice_after", "merge", "operator<<", "operator>>", "getline"];

impl<'c, 'u> Lowering<'c, 'u> {
    /// Whether the callee takes the value of an argument that was cast to an rvalue.
    pub(super) fn consumes(
        &self,
        call: &Call<'c, 'u>,
        argument: &Argument<'c, 'u>,
        summary: Option<&Summary<'u>>,
    ) -> bool {
        if argument.value.moved_by.is_none()
            || !argument.is_mutable
            || !argument.parameter.is_some_and(Type::is_rvalue_reference)
        {
            return false;
        }
        let usage = summary.map(|summary| summary.usages.get(&argument.input));
        // A function that answers yes or no may leave what it refuses, as `try_push` does.
        let answers = !call.is_standard && call.is(|callee| callee.ty().result().is_integer());
        let leaves_usable = !call.is_transfer()
            && match usage {
                Some(Some(usage)) => !usage.moves || usage.restores || (answers && usage.may_decline),
                Some(None) => true,
                None => answers,
            };
        if let (Some(callee), Input::Parameter(index)) = (call.callee, argument.input)
            && !call.is_standard
            && self.may_be_used_again(argument)
        {
            let overriders = self.context.index().overriders.get(&call.name).filter(|_| callee.is_virtual());
            let bodies = overriders.into_iter().flatten().chain([&callee]);
            self.context.lent_parameters.borrow_mut().extend(bodies.map(|body| (body.canonical(), index)));
        }
        !(leaves_usable || (call.is_standard && SPARING.contains(&&*call.name)))
    }

    /// Moves from an argument, or from the fields of it that the callee is seen to take.
    pub(super) fn give_up(&mut self, call: &Call<'c, 'u>, argument: &Argument<'c, 'u>, summary: Option<&Summary<'u>>) {
        let usage = summary.and_then(|summary| summary.usages.get(&argument.input));
        let Some((usage, loc)) =
            usage.filter(|usage| !usage.moves_all && !call.is_transfer()).zip(argument.value.followed())
        else {
            self.consume(&argument.value, argument.ty, argument.span);
            // It takes nothing if the key is there already.
            if call.is_standard && call.name == "try_emplace" {
                self.may_refill(&argument.value.at, argument.span);
            }
            return;
        };
        self.mention(&argument.value, argument.span);
        if argument.value.only().is_none() {
            self.consume(&Value { stand_in: None, ..argument.value.clone() }, argument.ty, argument.span);
        }
        for path in &usage.moved_fields {
            let place = path.iter().fold(loc.place, |place, &field| self.memory.field(place, field));
            let (part, whole) = (Loc { place, fit: Fit::Whole }, argument.value.clone());
            let field = match whole.only() {
                Some(_) => Value { at: Locs::from([part]), ..whole },
                None => Value { stand_in: Some(part), ..whole },
            };
            self.consume(&field, path.last().map_or(argument.ty, |field| field.ty()), argument.span);
        }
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
    pub(super) fn pass(&mut self, call: &Call<'c, 'u>, argument: &Argument<'c, 'u>, summary: Option<&Summary<'u>>) {
        let (value, span) = (&argument.value, argument.value.name.unwrap_or(argument.span));
        let is_object = argument.input == Input::This;
        let family = self.context.types.shape(argument.ty).family;
        if value.moved_by.is_some() && argument.is_mutable {
            self.memory.relocate(&value.at, argument.ty);
        }
        // A class that has its own move says what is left, and such a question is how to find out.
        let asks_state = is_object
            && call.arguments.len() == 1
            && call.is(|callee| callee.is_const_method() && callee.ty().result().kind() == CXType_Bool)
            && (family == Family::Unknown || self.context.types.shape(argument.ty).has_written_transfer);
        match summary {
            _ if asks_state => self.may_refill(&value.at, span),
            _ if call.is_standard => self.pass_to_library(call, argument),
            _ if call.is_transfer() && !is_object => self.read(value, span),
            Some(summary) if is_object && family == Family::Closure => {
                return self.call_closure(summary, argument, call.span);
            }
            Some(summary) => {
                self.apply_usage(summary, argument.input, value, span);
                // `std::move(builder).build()` gives up what the method takes.
                let takes = |usage: &Usage<'u>| usage.moves && !usage.writes && !usage.may_decline;
                if is_object && value.moved_by.is_some() && summary.usages.get(&Input::This).is_some_and(takes) {
                    self.give_up(call, argument, Some(summary));
                }
            }
            None if argument.is_mutable
                && (!is_object || REFILLING_VERBS.iter().any(|verb| call.name.to_lowercase().contains(verb))) =>
            {
                self.may_refill(&value.at, span);
            }
            None => {
                value.followed().into_iter().for_each(|loc| self.read_at(Loc { fit: Fit::Base, ..loc }, span));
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
            let reached = self.memory.reach(&value.to);
            reached.iter().for_each(|loc| self.refill_elements(loc.place, span));
            let whole = reached
                .into_iter()
                .filter(|loc| loc.fit != Fit::Inside || is_tied || matches!(family, Family::Class | Family::Erased));
            self.may_refill(&whole.collect(), span);
        }
    }

    fn apply_usage(&mut self, summary: &Summary<'u>, input: Input<'u>, value: &Value, span: Span) {
        let usage = summary.usages.get(&input);
        let writes = usage.is_some_and(|usage| usage.writes);
        if let Some(loc) = value.followed() {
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

    /// What conditions have said of the objects that the call may change no longer holds.
    pub(super) fn update_observations(&mut self, call: &Call<'c, 'u>) {
        if self.observations.is_empty() || self.only_looks(call) {
            return;
        }
        if let Some(iterator) = call
            .object()
            .filter(|object| call.name == "operator++" && self.context.types.shape(object.ty).is_iterator())
        {
            return self.observe_change(iterator.span, |position| position.plus(1));
        }
        for argument in &call.arguments {
            let changed = argument.value.at.iter().filter(|_| argument.is_mutable).chain(&argument.value.to);
            changed.filter(|loc| loc.fit != Fit::Inside).for_each(|loc| self.forget_observations(loc.place, call.span));
        }
        if let [target, source] = &call.arguments[..]
            && matches!(&*call.name, "operator=" | "emplace")
            && self.context.types.shape(target.ty).standard_name.as_deref() == Some("optional")
            && target.ty.plain().template_arguments() == [source.ty.plain()]
        {
            self.observe_change(target.span, |_| Linear::default().plus(1));
        }
    }
}
