//! What a call may leave pointing to its arguments.

use clang_sys::*;

use super::library::{forwards, is_forgetful};
use super::{Argument, Call};
use crate::clang::{Cursor, Type};
use crate::context::Callee;
use crate::linkage::Reliance;
use crate::lower::memory::{HIDDEN, Loc, Locs, UNSEEN, Value, WORLD, inside, outside};
use crate::lower::{Input, Lowering, Slot, Summary};
use crate::types::{Family, Reach};

fn is_text(ty: Type<'_>) -> bool {
    ty.pointee().is_some_and(|pointee| pointee.is_const() && pointee.is_integer())
}

impl<'c, 'u> Lowering<'c, 'u> {
    /// Whether the call is given any of this function's objects, or gives it a container that may be pointed into.
    pub(super) fn has_anything_to_lose(&self, call: &Call<'c, 'u>) -> bool {
        let result = call.node.ty();
        if !call.is_standard && result.is_class() && self.context.types.may_trade_elements(result, result) {
            return true;
        }
        call.arguments.iter().flat_map(|argument| argument.value.sources()).any(|loc| self.memory.root_of(loc) > HIDDEN)
    }

    /// Records the pointers that the call may store, and gives its result.
    pub(super) fn point(&mut self, call: &Call<'c, 'u>, summary: Option<&Summary<'u>>) -> Value {
        let result =
            call.callee.filter(|_| !call.is_construction()).map_or(call.node.ty(), |callee| callee.ty().result());
        let mut returned = Locs::new();
        if call.is_standard && !call.is_transfer() {
            self.build_out_of_sight(call);
            self.change_owners(call);
        }
        match call.callee {
            _ if !self.has_anything_to_lose(call) => {}
            Some(_) if call.is_transfer() => {
                returned.extend(call.arguments.iter().flat_map(|argument| &argument.value.to));
                if let Some(target) = call.object() {
                    self.store(&target.value.at, &returned);
                    returned.extend(&target.value.at);
                }
                summary.iter().for_each(|summary| returned.extend(self.apply(call, summary)));
            }
            Some(_) if call.is_standard && self.invokes_unknown_code(call) => returned = self.keep_all(call, UNSEEN),
            Some(callee)
                if call.is_standard
                    || (callee.is_in_system_header() || call.name.starts_with("__builtin"))
                        && is_forgetful(&call.name) =>
            {
                returned = self.library(call, result);
            }
            Some(callee) => {
                let is_dynamic = call.node.is_dynamic_call();
                let overriders = self.context.index().overriders.get(&call.name).filter(|_| is_dynamic);
                let count = callee.ty().parameters().len();
                let bodies = overriders
                    .into_iter()
                    .flatten()
                    .copied()
                    .filter(|other| other.ty().parameters().len() == count)
                    .chain([callee]);
                let mut is_unseen = is_dynamic;
                self.keep_unsummarised(call, callee);
                if is_dynamic && self.context.index().template_overriders.contains(&call.name) {
                    returned.extend(self.keep_all(call, UNSEEN));
                }
                for body in bodies {
                    match self.context.callee(body) {
                        Callee::Seen(summary) => returned.extend(self.apply(call, &summary)),
                        Callee::Pending => returned.extend(self.keep_all(call, WORLD)),
                        Callee::Unseen => is_unseen = true,
                    }
                }
                if is_unseen {
                    returned.extend(self.unseen(call, callee, result));
                }
            }
            None => returned = self.keep_all(call, UNSEEN),
        }
        let is_from_outside = !call.is_standard && !call.is_construction() && !call.is_transfer();
        if is_from_outside || (returned.is_empty() && !call.is_construction()) {
            returned.extend(outside(WORLD));
        }
        if result.referent().is_some() || (call.callee.is_none() && call.node.ty().is_class()) {
            let mut value = self.dereference(inside(returned.clone()), call.node.ty());
            value.to.extend(returned.into_iter().filter(|_| self.may_hold_pointers(call.node.ty())));
            return value;
        }
        returned.retain(|_| self.may_hold_pointers(result));
        self.guard_temporary(Some(result), &returned, call.span);
        Value::pointing_to(returned)
    }

    /// Containers trade elements, and a smart pointer adopts an address and a deleter, which no type shows.
    fn change_owners(&mut self, call: &Call<'c, 'u>) {
        let types = &self.context.types;
        let is_smart = |ty: Type<'u>| matches!(types.shape(ty).family, Family::Unique | Family::Shared);
        let adopts = match call.object() {
            Some(object) => call.name == "reset" && is_smart(object.ty),
            None => call.is_construction() && is_smart(call.node.ty()),
        };
        let trades = ["swap", "splice", "merge", "extract", "exchange"].iter().any(|verb| call.name.contains(verb));
        let trades_pointees = trades || call.name.contains("move");
        for argument in &call.arguments {
            if trades && argument.is_mutable {
                self.memory.relocate(&argument.value.at, argument.ty);
            }
            if let Some(range) = types.iterated(argument.ty).filter(|_| trades_pointees && call.object().is_none()) {
                self.memory.relocate(&argument.value.to, range);
            }
            if adopts && !is_smart(argument.ty) {
                self.escape(WORLD, &self.memory.reach(&argument.value.to));
            }
        }
    }

    /// What the callee can reach from an argument.
    pub(super) fn given(&self, argument: &Argument<'c, 'u>) -> Locs {
        self.memory.reach(&if argument.by_reference { argument.value.sources() } else { argument.value.to.clone() })
    }

    fn keep_all(&mut self, call: &Call<'c, 'u>, keeper: usize) -> Locs {
        let mut all = Locs::new();
        for argument in &call.arguments {
            // Calling a closure doesn't give it away, and what its body gives away is known already.
            let is_called = argument.input == Input::This && call.name == "operator()" && call.is_standard;
            let given = self.given(argument);
            self.escape(keeper, &given.iter().copied().filter(|_| !is_called).collect());
            all.extend(given);
        }
        &inside(all) | &outside(WORLD)
    }

    /// No summary tells of the arguments after an ellipsis, or of those of an inherited constructor.
    fn keep_unsummarised(&mut self, call: &Call<'c, 'u>, callee: Cursor<'u>) {
        if call.is_construction() {
            let declared = &self.context.types.shape(call.node.ty()).constructors;
            let is_inherited = declared.iter().any(|each| each.kind() == CXCursor_UsingDeclaration)
                && declared.iter().all(|each| each.canonical() != callee.canonical());
            if is_inherited {
                self.keep_all(call, UNSEEN);
            }
        }
        for argument in call.arguments.iter().filter(|each| each.parameter.is_none() && each.input != Input::This) {
            if !is_text(argument.ty) {
                self.escape(UNSEEN, &self.given(argument));
            }
        }
    }

    /// Follows a summary, and gives what the result may point to.
    fn apply(&mut self, call: &Call<'c, 'u>, summary: &Summary<'u>) -> Locs {
        let meaning = |this: &Self, slot: Slot<'u>| {
            let (Slot::Referent(input) | Slot::Beyond(input)) = slot else { return outside(slot.as_escape()) };
            if matches!(input, Input::Capture(_) | Input::EnclosingThis) {
                return this.captured(slot, &call.object().map(|closure| closure.value.to.clone()).unwrap_or_default());
            }
            match (call.arguments.iter().find(|argument| argument.input == input), slot) {
                (Some(argument), Slot::Referent(_)) if !argument.value.at.is_empty() => {
                    inside(argument.value.at.clone())
                }
                // A temporary stands for what it holds.
                (Some(argument), _) => inside(this.memory.reach(&argument.value.to)),
                (None, _) => Locs::new(),
            }
        };
        let mut returned: Locs = summary.returns.iter().flat_map(|&slot| meaning(self, slot)).collect();
        for &(keeper, kept) in &summary.stores {
            let kept = meaning(self, kept);
            let is_temporary =
                |argument: &Argument<'c, 'u>| keeper == Slot::Referent(argument.input) && argument.value.at.is_empty();
            if keeper == Slot::Referent(Input::This) && call.is_construction() {
                returned.extend(kept);
            } else if call.arguments.iter().any(is_temporary) {
                self.escape(WORLD, &kept);
            } else {
                self.store(&meaning(self, keeper), &kept);
            }
        }
        for &input in &summary.relinked {
            let beyond = meaning(self, Slot::Beyond(input));
            self.relink(&beyond);
        }
        for &(slot, ty) in &summary.relocated {
            self.memory.relocate(&slot.map_or(outside(HIDDEN), |slot| meaning(self, slot)), ty);
        }
        for &(reliance, given) in &summary.handovers {
            let is_new_object =
                call.is_construction() && matches!(given, Slot::Referent(Input::This) | Slot::Beyond(Input::This));
            self.memory.hand_over(reliance, &if is_new_object { returned.clone() } else { meaning(self, given) });
        }
        // A constructor that gives its object away gives away all that the object holds.
        let gives_itself =
            |&(_, kept): &(Slot<'u>, Slot<'u>)| matches!(kept, Slot::Referent(Input::This) | Slot::Beyond(Input::This));
        if call.is_construction() && summary.stores.iter().any(gives_itself) {
            self.escape(WORLD, &returned);
        }
        returned
    }

    fn fitting(&self, holder: Type<'u>, locs: &Locs, reach: Reach) -> Locs {
        let fits = |loc: &&Loc| self.context.types.may_point_into(holder, self.memory.places[loc.place].ty, reach);
        inside(locs.iter().filter(fits).copied())
    }

    /// The objects that the callee may write through `argument`.
    fn writable(&self, argument: &Argument<'c, 'u>) -> Option<Locs> {
        let pointee = argument.ty.pointee();
        let is_stream = pointee.is_some_and(|pointee| pointee.plain().name().ends_with("FILE"));
        let is_read_only = pointee.is_some_and(|pointee| pointee.is_const() && !self.may_hold_pointers(pointee));
        let mut locs = if is_read_only || is_stream { Locs::new() } else { self.memory.reach(&argument.value.to) };
        locs.extend(argument.value.at.iter().filter(|_| argument.is_mutable));
        Some(locs).filter(|locs| !locs.is_empty())
    }

    /// A function in another file is assumed to keep a reference or a view only where a declared type
    /// could hold it. Of any other pointer that has to be shown, by its body in some other unit.
    fn unseen(&mut self, call: &Call<'c, 'u>, callee: Cursor<'u>, result: Type<'u>) -> Locs {
        let (types, function, mut returned) = (&self.context.types, callee.identity(), Locs::new());
        for argument in &call.arguments {
            let reach = if call.is_construction() { Reach::Declared } else { Reach::Conceivable };
            returned.extend(self.fitting(result, &self.given(argument), reach));
            if argument.is_mutable {
                self.memory.relocate(&argument.value.at, argument.ty);
            }
            let shape = types.shape(argument.ty);
            let is_view = shape.family == Family::Plain
                && shape.standard_name.as_deref().is_some_and(|name| name != "reference_wrapper");
            let referred = if argument.by_reference { argument.value.at.clone() } else { Locs::new() };
            for (is_deep, given) in [(false, referred), (true, self.memory.reach(&argument.value.to))] {
                let mut doubted = Locs::new();
                if is_deep && !is_text(argument.ty) && !is_view && argument.input != Input::This {
                    doubted.extend(&given);
                }
                for other in call
                    .arguments
                    .iter()
                    .filter(|other| other.input != argument.input && self.writable(other).is_some())
                {
                    let is_handle = other
                        .ty
                        .pointee()
                        .is_some_and(|pointee| types.shape(pointee).is_open && pointee.plain().fields().is_empty());
                    doubted.extend(self.fitting(
                        other.ty,
                        &given,
                        if is_handle { Reach::Conceivable } else { Reach::Declared },
                    ));
                }
                // No one body answers for a virtual call, or for the arguments after an ellipsis.
                let has_one_body =
                    !call.node.is_dynamic_call() && (argument.parameter.is_some() || argument.input == Input::This);
                match argument.input.handover(function, is_deep) {
                    Some(handover) if has_one_body => {
                        self.memory.hand_over(Reliance { handover, is_assumed: true }, &given);
                        self.memory.hand_over(Reliance { handover, is_assumed: false }, &doubted);
                    }
                    _ => self.escape(UNSEEN, &doubted),
                }
            }
        }
        returned
    }

    /// The library keeps a pointer only in its result or in another argument, where the type allows.
    fn library(&mut self, call: &Call<'c, 'u>, result: Type<'u>) -> Locs {
        let family = call.object().map(|object| self.context.types.shape(object.ty).family);
        let mut returned = Locs::new();
        for argument in &call.arguments {
            let (is_object, held) = (argument.input == Input::This, self.memory.reach(&argument.value.to));
            // A container copies what it is given, unless it builds something else from it.
            let is_copied = argument.sink.is_some()
                || (family == Some(Family::Owner) && !forwards(&call.name) && call.name != "insert");
            let referred = if argument.by_reference && (is_object || !is_copied) {
                argument.value.at.clone()
            } else {
                Locs::new()
            };
            returned.extend(if is_object {
                inside(referred.clone())
            } else {
                self.fitting(result, &referred, Reach::Own)
            });
            returned.extend(inside(held.clone()));
            // Bytes may carry a pointer.
            if call.name.ends_with("memcpy") || call.name.ends_with("memmove") {
                self.escape(WORLD, &self.memory.contents(&argument.value.to));
            }
            for other in call.arguments.iter().filter(|other| other.input != argument.input) {
                let Some(targets) = self.writable(other) else { continue };
                let mut kept = self.fitting(other.ty, &held, Reach::Conceivable);
                kept.extend(self.fitting(other.ty, &referred, Reach::Own).into_iter().filter(|_| !is_object));
                // No standard object is made to point into itself.
                kept.retain(|&loc| {
                    matches!(self.memory.roots[self.memory.root_of(loc)].slot, Some(Slot::Beyond(_)))
                        || targets.iter().all(|&target| self.memory.root_of(target) != self.memory.root_of(loc))
                });
                self.store(&targets, &kept);
            }
        }
        if matches!(family, Some(Family::Shared | Family::Unknown | Family::Erased)) || call.name == "pword" {
            returned.extend(outside(WORLD));
        }
        returned
    }
}
