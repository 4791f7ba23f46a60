//! Where the result of a call goes, and what it would refer to if the callee returned a reference.

use clang_sys::*;
use sysm_facts::{Object, Pointer, Storage};
use sysm_models::Kind;

use super::operands::Call;
use crate::body::{Crossing, Origin, Referents};
use crate::describe::Describer;
use crate::tree::{CallForm, Node};

impl<'u> Describer<'_, 'u> {
    /// Records what becomes of the result of the call at `op`. `temporary` is the result, unless that is made in place.
    pub fn note_result_use(&mut self, call: &Call<'_, 'u>, op: u32, temporary: Option<Object>) {
        if !call.is(|callee| self.context.eligibility.may_be_getter(callee)) {
            return;
        }
        let may_be_wrapped = self.pending.consumed.get(&std::ptr::from_ref(call.node)).copied();
        let origin = match temporary {
            // A wrapper may own an rvalue and only refer to an lvalue, as the views of ranges do.
            _ if self.has_generic_code() || may_be_wrapped == Some(true) => Origin::Fixed,
            Some(_) if may_be_wrapped.is_some() => {
                let (referents, at) = self.momentary_referents(call);
                self.pending.aliases.push(at);
                Origin::Borrowed(referents)
            }
            Some(temporary) => Origin::Borrowed(self.referents(call, temporary)),
            None if call.result == Some(Pointer(0)) && self.sites.report.is_getter => {
                let (referents, at) = self.momentary_referents(call);
                self.pending.returned = Some((std::ptr::from_ref(call.node), at));
                Origin::Returned(referents)
            }
            None => match self.variable_made_by(call) {
                Some(variable) => Origin::Kept(self.referents(call, variable)),
                None => Origin::New { by: Vec::new() },
            },
        };
        self.pending.borrows_results = true;
        self.sites.add_crossing(call.callee, Crossing { op, slot: 0, origin });
    }

    /// `source` is about to be moved from. If it is a part of a call's result, a reference would have just that copied.
    /// Unless the copy `is_immediate`, the way to the part must make no call.
    pub fn note_taken_part(&mut self, source: &Node<'u>, is_immediate: bool) {
        let root = std::iter::successors(Some(source.unwrapped()), |part| self.whole_of(part, is_immediate)).last();
        if let Some(root) = root.filter(|it| it.callee().is_some_and(|it| self.context.eligibility.may_be_getter(it))) {
            self.pending.consumed.insert(root, false);
        }
    }

    /// The object that `part` is a field of, or that an accessor of a wrapper gives it from.
    fn whole_of<'n>(&self, part: &'n Node<'u>, with_calls: bool) -> Option<&'n Node<'u>> {
        let Some((callee, form)) = CallForm::of_direct_call(part) else {
            let is_field = part.referenced().is_some_and(|it| it.kind() == CXCursor_FieldDecl && it.ty().is_class());
            let object = part.expressions().next().filter(|it| is_field && it.ty().is_class());
            return object.filter(|_| part.kind() == CXCursor_MemberRefExpr).map(Node::unwrapped);
        };
        let [whole] = Vec::from_iter(form.object_node().into_iter().chain(form.arguments.iter().copied()))[..] else {
            return None;
        };
        let shape = self.types.shape(whole.ty());
        let is_accessor = callee.ty().result().is_rvalue_reference()
            && self.tree.model_of_call(&form).is_some_and(|model| model.only_reads() && !model.casts);
        (with_calls && is_accessor && shape.is(Kind::Wrapper) && !shape.has_reference).then(|| whole.unwrapped())
    }

    /// The local variable that the result of `call` is made in.
    fn variable_made_by(&self, call: &Call<'_, 'u>) -> Option<Object> {
        let own = self.names.variables.values().filter(|value| value.at() == call.result);
        own.filter_map(|value| value.owner).min().filter(|_| self.sites.are_wanted)
    }

    fn momentary_referents(&mut self, call: &Call<'_, 'u>) -> (Referents, Pointer) {
        let (object, at) = self.allocate_object(self.symbol(call.result_type), Storage::Temporary, call.span);
        (self.referents(call, object), at)
    }

    /// The sites that ask whether `object` could be a reference to what `call` returns a copy of.
    fn referents(&mut self, call: &Call<'_, 'u>, object: Object) -> Referents {
        let span = call.span;
        let own = match call.object.and_then(|object| object.at) {
            Some(at) => self.inside(at, span),
            None => self.facts.pointer(),
        };
        let behind = self.reach(own, span);
        // What is passed by value ends with the call, and no result may lie in it or behind it.
        let lent = call.arguments.iter().filter(|it| !it.parameter.is_class()).filter_map(|it| it.at);
        let given = self.union(lent.chain([own]), span);
        let given = self.inside(given, span);
        let operands = self.reach(given, span);
        let anything = self.union([operands, self.world], span);
        Referents([own, behind, operands, anything].map(|it| self.hidden_alias(object, call.result_type, it, span)))
    }
}
