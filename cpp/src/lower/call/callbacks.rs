//! The program's own code that the standard library runs, where the tree doesn't show it.

use clang_sys::*;

use super::library::forwards;
use super::{Argument, Call};
use crate::clang::{Cursor, Type};
use crate::context::Callee;
use crate::linkage::Reliance;
use crate::lower::copy::Sink;
use crate::lower::memory::{UNSEEN, WORLD};
use crate::lower::{Input, Lowering, Slot};
use crate::types::Family;

/// The library functions that hand their arguments to another thread, to a stream or to a handler.
const KEEPERS: &[&str] = &[
    "thread",
    "jthread",
    "async",
    "packaged_task",
    "pubsetbuf",
    "rdbuf",
    "set_value",
    "locale",
    "throw_with_nested",
    "make_exception_ptr",
];

impl<'c, 'u> Lowering<'c, 'u> {
    /// Whether the library will run code of the program's that may keep what it is passed.
    pub(super) fn invokes_unknown_code(&self, call: &Call<'c, 'u>) -> bool {
        let keeps_arguments = |function: Cursor<'u>| match self.context.callee(function) {
            Callee::Seen(summary) => {
                let is_parameter = |slot: &Slot<'u>| {
                    matches!(slot, Slot::Referent(Input::Parameter(_)) | Slot::Beyond(Input::Parameter(_)))
                };
                summary.kept().any(|kept| is_parameter(&kept))
            }
            Callee::Unseen => false,
            Callee::Pending => true,
        };
        let is_stored = call.is_construction()
            || call.object().is_some_and(|object| self.context.types.shape(object.ty).family != Family::Erased)
            || call.name == "operator=";
        let is_unknown = |argument: &Argument<'c, 'u>| match self.context.types.shape(argument.ty).family {
            Family::Erased => {
                matches!(&*call.name, "operator()" | "invoke")
                    || call.object().is_none()
                        && !is_stored
                        && !call.name.starts_with("operator")
                        && !forwards(&call.name)
            }
            Family::Closure => {
                !is_stored
                    && self
                        .context
                        .index()
                        .lambdas
                        .get(&argument.ty.plain())
                        .is_none_or(|&lambda| keeps_arguments(lambda))
            }
            Family::Class => !is_stored && self.context.declares(argument.ty, &["operator()", "operator*"]),
            _ if argument.ty.kind() == CXType_MemberPointer => !is_stored,
            // A wrapper of some other callable, as `std::ref` and `std::bind` make.
            _ if argument.input == Input::This && call.name == "operator()" => {
                self.context.types.facts(argument.ty).holds_pointers()
            }
            _ if argument.ty.pointee().unwrap_or(argument.ty).is_function() && !is_stored => {
                let named =
                    argument.node.and_then(|node| node.unwrapped().referenced()).filter(|named| named.is_function());
                named.is_none_or(|named| !named.is_standard() && keeps_arguments(named))
            }
            _ => false,
        };
        KEEPERS.contains(&&*call.name) || call.arguments.iter().any(is_unknown)
    }

    /// The library may run any constructor of a class that it builds.
    pub(super) fn build_out_of_sight(&mut self, call: &Call<'c, 'u>) {
        let given: Vec<_> = call.arguments.iter().filter(|argument| argument.input != Input::This).collect();
        // An algorithm converts the elements of one range to those of another.
        let ranges: Vec<_> = given.iter().filter_map(|each| self.context.types.iterated(each.ty)).collect();
        for &range in ranges.iter().filter(|&&range| range != ranges[0] && !call.name.starts_with("operator")) {
            self.give_to_constructors(range, &given);
        }
        let holder = call.object().map_or(call.node.ty(), |object| object.ty);
        let is_only_copy = self
            .built_by(call, given.len())
            .iter()
            .all(|&(target, count)| count == 1 && given.iter().any(|argument| argument.ty.plain() == target));
        let may_convert =
            forwards(&call.name) || call.is_construction() || matches!(&*call.name, "operator=" | "insert" | "assign");
        if !may_convert
            || (is_only_copy && !self.built_by(call, given.len()).is_empty())
            || given.iter().all(|argument| {
                self.context.types.facts(holder).parts.contains(&argument.ty.plain())
                    && given.len() == 1
                    && !forwards(&call.name)
            })
        {
            return;
        }
        self.give_to_constructors(holder, &given);
    }

    fn give_to_constructors(&mut self, holder: Type<'u>, given: &[&Argument<'c, 'u>]) {
        let (context, facts) = (self.context, self.context.types.facts(holder));
        let mut keepers = Vec::new();
        for &class in facts.parts.iter().filter(|&&part| context.types.shape(part).family == Family::Class) {
            for &constructor in &context.types.shape(class).constructors {
                let pattern = constructor.parent().filter(|class| !class.is_class());
                context.built_out_of_sight.borrow_mut().extend(
                    pattern.into_iter().chain((constructor.kind() != CXCursor_Constructor).then_some(constructor)),
                );
                match context.callee(constructor) {
                    _ if pattern.is_some() || constructor.kind() != CXCursor_Constructor => keepers.push((WORLD, true)),
                    Callee::Seen(summary) => {
                        let is_unproved = |(reliance, _): &&(Reliance, _)| !reliance.is_assumed;
                        keepers.extend(summary.handovers.iter().find(is_unproved).map(|_| (UNSEEN, true)));
                        keepers.extend(summary.stores.iter().filter_map(|&(keeper, kept)| match kept {
                            Slot::Referent(Input::Parameter(_)) => Some((keeper.as_escape(), true)),
                            Slot::Beyond(_) | Slot::Referent(_) => Some((keeper.as_escape(), false)),
                            _ => None,
                        }))
                    }
                    Callee::Pending => keepers.push((WORLD, true)),
                    Callee::Unseen => keepers.push((UNSEEN, false)),
                }
            }
        }
        for argument in given {
            for &(keeper, keeps_referent) in &keepers {
                let is_copied = argument.sink.is_some_and(|sink| !matches!(sink, Sink::Doubtful(_)));
                self.escape(
                    keeper,
                    &if keeps_referent && !is_copied { self.given(argument) } else { argument.value.to.clone() },
                );
            }
        }
    }
}
