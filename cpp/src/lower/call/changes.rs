//! What a call may change, for the variables that might become aliases.

use super::{Argument, Call};
use crate::context::Callee;
use crate::lower::memory::{WORLD, outside};
use crate::lower::{Input, Lowering};
use crate::types::Family;

/// The library's methods and functions that only give access, even to an object that isn't const.
const ACCESSORS: &[&str] = &[
    "begin",
    "end",
    "rbegin",
    "rend",
    "front",
    "back",
    "at",
    "data",
    "find",
    "lower_bound",
    "upper_bound",
    "equal_range",
    "top",
    "value",
    "get",
    "operator*",
    "operator->",
    "operator[]",
];

impl<'c, 'u> Lowering<'c, 'u> {
    pub(super) fn note_changes(&mut self, call: &Call<'c, 'u>) {
        let types = &self.context.types;
        let inserts = call.name == "operator[]"
            && call.object().is_some_and(|object| {
                types.shape(object.ty).standard_name.as_ref().is_some_and(|name| name.ends_with("map"))
            });
        let only_looks = call.is_standard && ACCESSORS.contains(&&*call.name) && !inserts;
        let is_iterator = |argument: &Argument<'c, 'u>| {
            types.shape(argument.ty).standard_name.as_ref().is_some_and(|name| name.to_lowercase().contains("iter"))
        };
        let is_stepping = call.is_standard
            && (call.is_transfer() || call.name.starts_with("operator"))
            && call.arguments.first().is_some_and(is_iterator);
        for argument in call.arguments.iter().filter(|_| !only_looks) {
            if argument.is_mutable && (argument.sink.is_none() || !call.is_standard) {
                let is_known = !types.shape(argument.ty).is_open;
                self.change(&argument.value.at, is_known.then_some(argument.ty), argument.span);
            }
            let is_view = types.shape(argument.ty).standard_name.as_deref() == Some("basic_string_view");
            let is_stream = types.shape(argument.ty).family == Family::Stream;
            let is_held = call.is_standard && matches!(types.shape(argument.ty).family, Family::Owner);
            if !is_stepping
                && !is_view
                && !is_stream
                && !is_held
                && !call.is_transfer()
                && !argument.ty.pointee().is_some_and(|pointee| pointee.is_const())
            {
                let reached = self.memory.reach(&argument.value.to);
                // A summary says better what a visible function changes outside.
                let own = reached.into_iter().filter(|&loc| call.is_standard || !self.memory.is_exposed(loc)).collect();
                self.change(&own, None, argument.span);
            }
        }
        let runs_own_code = |argument: &Argument<'c, 'u>| {
            let (shape, facts) = (types.shape(argument.ty), types.facts(argument.ty));
            let is_callable = matches!(shape.family, Family::Closure | Family::Erased)
                || argument.ty.pointee().unwrap_or(argument.ty).is_function();
            is_callable
                || facts.has_loud_destructor
                || facts.obstacle.is_some()
                || (facts.shares && argument.is_mutable)
        };
        let synchronises = ["lock", "wait", "sleep", "yield"].iter().any(|word| call.name.contains(word));
        let callee = call.callee.filter(|_| !call.node.is_dynamic_call());
        let changed = match callee.map(|callee| (callee, !call.is_standard)) {
            _ if types.facts(call.node.ty()).has_loud_destructor && call.is_construction() => vec![None],
            Some((_, false)) if only_looks || is_stepping => Vec::new(),
            Some((_, false)) => {
                Vec::from_iter((synchronises || call.arguments.iter().any(runs_own_code)).then_some(None))
            }
            Some((callee, true))
                if callee.is_defaulted() && types.facts(call.node.ty()).obstacle.is_none() && call.is_transfer() =>
            {
                Vec::new()
            }
            Some((callee, true)) => match self.context.callee(callee) {
                Callee::Seen(summary) => {
                    // A `mutable` member can change through a reference to const.
                    for argument in call
                        .arguments
                        .iter()
                        .filter(|argument| summary.usages.get(&argument.input).is_some_and(|usage| usage.writes))
                    {
                        self.change(
                            &argument.value.at,
                            Some(argument.ty).filter(|_| argument.input != Input::This),
                            argument.span,
                        );
                    }
                    summary.changed_outside.clone()
                }
                _ if callee.is_in_system_header() && matches!(&*call.name, "printf" | "puts" | "strlen" | "strcmp") => {
                    Vec::new()
                }
                _ => vec![None],
            },
            None => vec![None],
        };
        changed.into_iter().for_each(|ty| self.change(&outside(WORLD), ty, call.span));
    }
}
