//! Calls that give a part of an operand. Any lvalue that a call gives may be moved from, if the analysis finds where it
//! lies. A model or a body may tell more: the variable that it is in, or which part it is.

use clang_sys::*;
use sysm_facts::{Op, Pointer};
use sysm_models::{End, Kind, Operand as Named, Reach};

use super::operands::{Call, Operand};
use crate::describe::{Category, Describer, Portion, Shadow, Value};
use crate::eligible::Sink;
use crate::tree::{Cursor, Type};

impl<'u> Describer<'_, 'u> {
    /// The reference or the pointer that `call` gives, which is `at`. `None` if nothing more is known of it.
    pub(super) fn accessed(&mut self, call: &Call<'_, 'u>, at: Pointer) -> Option<Value> {
        let ty = call.result_type.pointee().filter(|ty| ty.is_non_pod_class())?;
        // A conversion has no text of its own.
        let is_lvalue = call.result_type.kind() == CXType_LValueReference
            && !call.is(|callee| callee.kind() == CXCursor_ConversionFunction);
        let name = is_lvalue.then_some(call.span);
        if let Some((end, whole)) = self.end_given(call) {
            let part = self.part(whole.at()?, Portion::End(end), ty, call.span);
            let shadow = match whole.shadow {
                Some(shadow) => self.part(shadow.at, Portion::End(end), ty, call.span),
                None => part,
            };
            // The front and the back may be the same element, so only a move uses the separate part.
            let element = part_of(whole, if end == End::Only { part } else { at }, shadow, ty);
            return Some(match whole.cast.filter(|_| call.result_type.is_rvalue_reference()) {
                _ if call.name == "operator->" => Value { category: Category::Address(part), ..element },
                _ if call.result_type.is_pointer() => Value::address(element.at()),
                Some(cast) => Value { name: whole.name, cast: Some(cast), ..element },
                None => Value { name: Some(call.span), ..element },
            });
        }
        if is_lvalue && let Some(whole) = self.whole_given(call, ty) {
            let [at, shadow] = [whole.at()?, whole.stand_in()?.at].map(|at| self.inside(at, call.span));
            return Some(Value { name, ..part_of(whole, at, shadow, ty) });
        }
        self.field_given(call).or(is_lvalue.then_some(Value { name, ..Value::object(at) }))
    }

    /// The end that `call` gives the element at, and its container, if that element might be moved from.
    fn end_given(&self, call: &Call<'_, 'u>) -> Option<(End, Value)> {
        let (end, whole, ty) = (call.model?.gives?, call.object?.value, call.result_type.pointee()?);
        (whole.name.is_some() && self.sites.are_wanted && self.types.is_cheaper_to_move(ty)).then_some((end, whole))
    }

    /// To give its only element, a wrapper reads nothing but whether it has one. `None` for any other call.
    pub(super) fn open_wrapper(&mut self, call: &Call<'_, 'u>) -> Option<()> {
        let (_, wrapper) = self.end_given(call).filter(|&(end, _)| end == End::Only)?;
        let state = self.part(wrapper.at()?, Portion::Rest, call.result_type.pointee()?, call.span);
        self.may_use(state, call.span);
        Some(())
    }

    /// The operand that the model of `call` says its result, of type `ty`, is a part of.
    fn whole_given(&self, call: &Call<'_, 'u>, ty: Type<'u>) -> Option<Value> {
        let flows = call.model?.flows.iter().filter(|flow| flow.target.operand == Named::Result);
        let sources = Vec::from_iter(flows.flat_map(|flow| &flow.sources));
        let named = sources.iter().find(|source| source.reach == Reach::Address)?.operand;
        let whole = match named {
            Named::This => call.object?,
            Named::Argument(position) => *call.arguments.get(position).filter(|it| it.parameter.is_reference())?,
            _ => return None,
        };
        let shape = self.types.shape(whole.parameter);
        // `std::get` gives what a tuple holds only where that is a reference.
        let stays_within = |reach| reach == Reach::Address || (reach == Reach::Object && call.is(Cursor::is_standard));
        let is_part = shape.is_any(&[Kind::Container, Kind::Wrapper])
            && !shape.has_reference
            && shape.parts.iter().any(|part| part.remove_cvref() == ty.remove_cvref())
            && sources.iter().all(|source| source.operand == named && stays_within(source.reach));
        is_part.then_some(whole.value)
    }

    /// The field that `call` gives as const, and would give as an rvalue if its object were one.
    fn field_given(&mut self, call: &Call<'_, 'u>) -> Option<Value> {
        let object = self.spelled_object(call)?;
        self.note_moved_object(call, object.value);
        let class = object.node.filter(|_| object.value.cast.is_none())?.unwrapped().ty();
        let field = self.context.eligibility.field_of_accessor_pair(call.callee?, class)?;
        let value = self.member_of(object.value, object.parameter, field, call.span);
        let accessed = object.value.name.filter(|_| !value.is_const);
        Some(Value { name: Some(call.span), accessed, is_const: true, is_const_field: true, ..value })
    }

    /// The site of a call that copies the element of its object into its result.
    pub(super) fn copy_from_object(&mut self, call: &Call<'_, 'u>) -> Option<()> {
        let Operand { value, node, .. } =
            self.spelled_object(call).filter(|_| call.model.is_some_and(|it| it.yields))?;
        self.note_moved_object(call, value);
        let (ty, span, to) = (call.result_type, value.name.filter(|_| value.cast.is_none())?, call.result?);
        if !self.types.is_cheaper_to_move(ty) || call.is(|callee| callee.ty().is_rvalue_qualified()) {
            return None;
        }
        let from = self.part(value.stand_in()?.at, Portion::End(End::Only), ty, span);
        let is_const = value.is_const || node?.unwrapped().ty().is_const();
        let shadow = Some(Shadow { at: from, owner: value.subject() });
        let site = self.site(Value { shadow, is_const, ..value }, span, call.node.cursor, Sink::Other)?;
        self.sites.as_expression(&mut self.facts, site, node?.unwrapped(), Sink::Other);
        self.note_copy(span, ty, to, false);
        self.push(Op::Copy { from, to, site: Some(site), has_pointers: false }, span);
        self.may_throw();
        Some(())
    }

    /// The object of `call`, if an lvalue before a dot names it.
    fn spelled_object<'n>(&self, call: &Call<'n, 'u>) -> Option<Operand<'n, 'u>> {
        let is_named = |object: &Operand<'n, 'u>| {
            object.node.is_some_and(|node| node.ty().is_class()) && object.value.name.is_some()
        };
        call.object.filter(|object| self.sites.are_wanted && is_named(object) && !call.is(Cursor::is_operator))
    }

    fn note_moved_object(&mut self, call: &Call<'_, 'u>, object: Value) {
        if call.is(|callee| callee.ty().is_rvalue_qualified() && !callee.is_const_method()) {
            self.sites.note_moved_object(object.name, object.cast);
        }
    }
}

/// The part of `whole`, of type `ty`, that is at `at`. A move from it is recorded against `shadow`.
fn part_of(whole: Value, at: Pointer, shadow: Pointer, ty: Type<'_>) -> Value {
    Value {
        shadow: Some(Shadow { at: shadow, owner: whole.subject() }),
        is_const: ty.is_const(),
        is_const_field: ty.is_const() && (whole.is_const_field || !whole.is_const),
        is_read_by_destructor: whole.is_read_by_destructor,
        ..Value::object(at)
    }
}
