//! What a call has to do with shared ownership.

use clang_sys::*;
use sysm_facts::{OwnershipFact, Symbol};
use sysm_models::{Calls, FunctionModel, Kind, Operand as Named};

use super::operands::Call;
use crate::describe::Describer;
use crate::tree::Cursor;

impl<'u> Describer<'_, 'u> {
    pub fn note_shares(&mut self, call: &Call<'_, 'u>, model: &FunctionModel) {
        let (context, types) = (self.context, self.types);
        let holder = call.holder();
        let (shape, operands) = (types.shape(holder), || call.operands().map(|operand| operand.parameter));
        if model.counts_shares || model.watches_shares {
            let fact = if model.counts_shares { OwnershipFact::Counted } else { OwnershipFact::Noticed };
            let watched = [holder, call.result_type].map(|ty| ty.remove_cvref().template_arguments().first().copied());
            watched.into_iter().flatten().for_each(|ty| context.add_object_fact(ty, fact));
        }
        let is_factory = model.flows.iter().any(|flow| flow.target.operand == Named::New);
        // A factory such as `make_shared` forwards its arguments to the new object.
        let made = shape.parts.first().copied().filter(|_| is_factory).unwrap_or(holder);
        call.spelled().for_each(|operand| self.note_adoption(made, operand.parameter, operand.node));
        // With a pointer to a member, the library looks into a share itself.
        if operands().any(|ty| types.reachable(ty).iter().any(|part| part.kind() == CXType_MemberPointer)) {
            operands().for_each(|ty| context.add_payload_facts(ty, OwnershipFact::Noticed));
        }
        match shape.parts.first() {
            Some(&payload) if shape.is(Kind::Shared) && is_factory => context.adopt_new(payload),
            Some(&payload) if shape.is(Kind::Shared) && model.calls == Some(Calls::Later) => {
                context.add_pointee_fact(payload, OwnershipFact::Noticed)
            }
            _ => self.mark_result(call),
        }
    }

    /// A raw pointer that is obtained from a share may point into what that owns.
    fn mark_result(&mut self, call: &Call<'_, 'u>) {
        let Some((result, pointee)) = call.result.zip(call.result_type.pointee()) else { return };
        if self.tree.lent_payload(self.subject.cursor).is_some() {
            return;
        }
        for share in
            call.operands().map(|operand| operand.parameter.remove_cvref()).filter(|&ty| ty != pointee.remove_cvref())
        {
            let shape = self.types.shape(share);
            if shape.is(Kind::Shared)
                && let Some(&payload) = shape.parts.first()
            {
                let mark = self.pointer_into_share(payload, call.span);
                self.store(result, Some(mark), call.span);
            }
        }
    }

    /// A getter leaves it to its callers to mark the pointer that it gives.
    pub fn mark_lent_result(&mut self, call: &Call<'_, 'u>) {
        if let Some((result, payload)) = call.result.zip(call.callee.and_then(|it| self.tree.lent_payload(it))) {
            let mark = self.pointer_into_share(payload, call.span);
            self.store(result, Some(mark), call.span);
        }
    }

    /// A function that no unit defines may observe the shares that it is passed, and may return any share.
    pub fn expose_shares(&self, call: &Call<'_, 'u>, key: Symbol) {
        let is_open = call.is_virtual && call.is(Cursor::is_in_system_header);
        let fact = if is_open { OwnershipFact::Noticed } else { OwnershipFact::SeenBy(key) };
        for ty in call.types() {
            self.context.add_payload_facts(ty, fact);
            if ty == call.result_type || ty.pointee().is_some_and(|pointee| !pointee.is_const()) {
                self.context.add_erased_fact(ty, || fact);
            }
        }
    }
}
