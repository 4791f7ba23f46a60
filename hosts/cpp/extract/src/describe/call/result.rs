//! Where the result of a call goes, and what it would refer to if the callee returned a reference.

use sysm_facts::{Object, Pointer, Storage};

use super::operands::Call;
use crate::body::{Crossing, Origin, Referents};
use crate::describe::Describer;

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
