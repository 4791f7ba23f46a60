//! What a call may change, for the variables that might become aliases.

use clang_sys::*;

use super::{Argument, Call};
use crate::clang::{Cursor, Node, Type};
use crate::context::Callee;
use crate::lower::memory::{WORLD, outside};
use crate::lower::{Input, Lowering};
use crate::syntax::{self, ACCESSORS};
use crate::types::Family;

impl<'c, 'u> Lowering<'c, 'u> {
    pub(super) fn note_changes(&mut self, call: &Call<'c, 'u>) {
        let (only_looks, is_stepping) = (self.only_looks(call), self.is_stepping(call));
        for argument in call.arguments.iter().filter(|_| !only_looks) {
            self.note_changes_to(argument, call, is_stepping);
        }
        let types = &self.context.types;
        let result = call.node.ty();
        let changed = match call.callee.filter(|_| !call.node.is_dynamic_call()) {
            _ if call.is_construction() && types.facts(result).has_loud_destructor => vec![None],
            Some(_) if call.is_standard => {
                let runs_code = !is_stepping && self.library_runs_own_code(call, only_looks);
                Vec::from_iter(runs_code.then_some(None))
            }
            Some(callee) if callee.is_defaulted() && types.facts(result).obstacle.is_none() && call.is_transfer() => {
                Vec::new()
            }
            Some(_) if call.is_construction() && self.context.builds_with_hidden_code(result) => vec![None],
            Some(callee) => self.changed_by(callee, call),
            None => vec![None],
        };
        changed.into_iter().for_each(|ty| self.change(&outside(WORLD), ty, call.span));
    }

    pub(super) fn only_looks(&self, call: &Call<'c, 'u>) -> bool {
        let Some(shape) = call.arguments.first().map(|first| self.context.types.shape(first.ty)) else { return false };
        let inserts =
            call.name == "operator[]" && shape.standard_name.as_ref().is_some_and(|name| name.ends_with("map"));
        call.is_standard
            && ACCESSORS.contains(&&*call.name)
            && !inserts
            && !matches!(shape.family, Family::Stream | Family::Unknown)
    }

    /// Whether the call moves, copies or compares an iterator. An inserter's assignment does more.
    fn is_stepping(&self, call: &Call<'c, 'u>) -> bool {
        call.is_standard
            && (call.is_transfer() || (call.name.starts_with("operator") && call.name != "operator="))
            && call.arguments.first().is_some_and(|first| self.context.types.shape(first.ty).is_iterator())
    }

    fn note_changes_to(&mut self, argument: &Argument<'c, 'u>, call: &Call<'c, 'u>, is_stepping: bool) {
        let (types, ty) = (&self.context.types, argument.ty);
        let (shape, facts) = (types.shape(ty), types.facts(ty));
        let is_writable = argument.is_mutable && (argument.sink.is_none() || !call.is_standard);
        if is_writable || (!call.is_standard && types.has_mutable_field(ty)) {
            self.change(&argument.value.at, (!shape.is_open).then_some(ty), argument.span);
        }
        // Assigning to a tuple of references assigns to what they name.
        let is_tie =
            |&part: &Type<'u>| types.shape(part).family == Family::Wrapper && !types.shape(part).pointees.is_empty();
        let only_holds = is_stepping
            || shape.standard_name.as_deref() == Some("basic_string_view")
            || shape.family == Family::Stream
            || (call.is_standard && shape.family == Family::Owner)
            || call.is_transfer();
        if only_holds && !(is_writable && facts.parts.iter().any(is_tie)) {
            return;
        }
        let first = match ty.pointee().filter(|pointee| pointee.is_const() && !types.has_mutable_field(*pointee)) {
            Some(pointee) if self.may_hold_pointers(pointee) => self.memory.contents(&argument.value.to),
            Some(_) => return,
            None => argument.value.to.clone(),
        };
        // A summary says better what a visible function changes outside.
        let is_unsummarised = call.is_standard || call.is_transfer();
        let reached =
            self.memory.reach(&first).into_iter().filter(|&loc| is_unsummarised || !self.memory.is_exposed(loc));
        self.change(&reached.collect(), None, argument.span);
    }

    /// Whether a library call may run code of the program's, or let another thread do so.
    fn library_runs_own_code(&self, call: &Call<'c, 'u>, only_looks: bool) -> bool {
        let (context, types) = (self.context, &self.context.types);
        let has_code = |ty: Type<'u>| !call.is_transfer() && context.has_own_code(types.iterated(ty).unwrap_or(ty));
        let compares_own_keys = |argument: &Argument<'c, 'u>| {
            let name = types.shape(argument.ty).standard_name.clone().unwrap_or_default();
            let mut keys = argument.ty.plain().template_arguments();
            if name.ends_with("map") && keys.len() > 1 {
                keys.remove(1);
                keys.pop();
            }
            (name.ends_with("map") || name.ends_with("set"))
                && call.arguments.len() > 1
                && keys.iter().any(|&key| {
                    key.is_pointer() || types.has_part(key, &[Family::Class, Family::Closure, Family::Erased])
                })
        };
        if call.arguments.iter().any(compares_own_keys) {
            return true;
        }
        if only_looks {
            return call.name == "find"
                && call.object().is_none()
                && call.arguments.iter().any(|each| has_code(each.ty));
        }
        let is_question = call.arguments.len() == 1 && call.is(Cursor::is_const_method);
        let has_own_buffer = || {
            ["overflow", "xsputn", "sync", "underflow"]
                .iter()
                .any(|name| context.index().overriders.contains_key(*name))
        };
        let runs_code = |argument: &Argument<'c, 'u>| {
            let (ty, family, facts) = (argument.ty, types.shape(argument.ty).family, types.facts(argument.ty));
            let is_own_function = ty.pointee().unwrap_or(ty).is_function()
                && !(call.name == "operator<<"
                    && argument.node.and_then(|node| node.unwrapped().referenced()).is_some_and(Cursor::is_standard));
            matches!(family, Family::Closure | Family::Erased)
                || is_own_function
                || ty.kind() == CXType_MemberPointer
                || facts.has_loud_destructor
                || facts.obstacle.is_some()
                || (facts.shares && argument.is_mutable)
                || (family == Family::Stream && has_own_buffer())
                || (!is_question && has_code(ty))
                || (call.name == "operator()" && facts.holds_pointers())
        };
        ["lock", "wait", "sleep", "yield", "fence"].iter().any(|word| call.name.contains(word))
            || call.arguments.iter().any(runs_code)
            || (!is_question && has_code(call.node.ty()))
    }

    /// The types outside that a function of the program's may change; `None` for any.
    fn changed_by(&mut self, callee: Cursor<'u>, call: &Call<'c, 'u>) -> Vec<Option<Type<'u>>> {
        let summary = match self.context.callee(callee) {
            Callee::Seen(summary) => summary,
            _ if callee.is_in_system_header() && matches!(&*call.name, "printf" | "puts" | "strlen" | "strcmp") => {
                return Vec::new();
            }
            _ => return vec![None],
        };
        self.walk.sees_through_const |= summary.sees_through_const;
        for argument in &call.arguments {
            if summary.sees_through_const {
                self.change(&self.memory.reach(&argument.value.sources()), None, argument.span);
            } else if summary.usages.get(&argument.input).is_some_and(|usage| usage.writes) {
                let ty = Some(argument.ty).filter(|_| argument.input != Input::This);
                self.change(&argument.value.at, ty, argument.span);
            }
        }
        let has_busy_default = |declaration: Cursor<'u>| {
            let mut parameters = declaration.children().into_iter().filter(|child| child.kind() == CXCursor_ParmDecl);
            parameters.any(|parameter| !syntax::only_reads(&Node::new(parameter)))
        };
        let uses_default = call.arguments.iter().filter_map(|argument| argument.node).any(Node::is_default_argument);
        if uses_default && [callee, callee.canonical()].into_iter().any(has_busy_default) {
            return vec![None];
        }
        summary.changed_outside.clone()
    }
}
