//! Conversions. libclang doesn't say which one a node is, so that follows from the two types.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::{Path, Pointer};

use crate::describe::{Category, Describer, Destination, Value};
use crate::tree::{CastTarget, Family, Node, Type};

impl<'u> Describer<'_, 'u> {
    pub fn implicit_cast(&mut self, node: &Node<'u>, inner: &Node<'u>, destination: Option<Destination>) -> Value {
        let (from, to) = (inner.ty(), node.ty());
        if inner.kind() == CXCursor_InitListExpr && from.is_void() {
            return self.braces(inner, to, destination);
        }
        let value = self.implicit_operand(node, inner, destination);
        self.convert(value, from, to, node)
    }

    pub fn explicit_cast(&mut self, node: &Node<'u>, inner: &Node<'u>, destination: Option<Destination>) -> Value {
        let (from, to, span) = (inner.ty(), node.ty(), self.span_of(node));
        let value = self.implicit_operand(node, inner, destination);
        // Memory that has just been allocated has no type yet.
        if to.is_data_pointer() && from.pointee().is_some_and(Type::is_void) && self.allocates(inner.unwrapped()) {
            return Value::address(self.rvalue(value, from, span));
        }
        if node.kind() == CXCursor_CXXDynamicCastExpr {
            self.may_throw();
        }
        let target = self.cast_target(node, inner);
        let may_be_reference = matches!(target, CastTarget::Lvalue | CastTarget::Rvalue)
            || (target == CastTarget::Other
                && node.kind() == CXCursor_CXXReinterpretCastExpr
                && !from.is_pointer()
                && !to.is_pointer());
        let is_reinterpreted = from.remove_cvref() != to.remove_cvref()
            && !to.is_void()
            && (may_be_reference
                || (from.is_class() && to.is_class())
                || (from.is_class() != to.is_class() && from.element().is_none()));
        let converted = match value.at() {
            Some(at) if is_reinterpreted => {
                let at = self.reinterpret(at, from, to, span);
                Value { category: Category::Object(at), is_base: true, ..value }
            }
            _ => self.convert(value, from, to, node),
        };
        if target == CastTarget::Rvalue && value.name.is_some() { converted.cast_at(span) } else { converted.unnamed() }
    }

    fn allocates(&self, call: &Node<'u>) -> bool {
        let model = call.callee().and_then(|callee| self.tree.model(callee, None, call.argument_count()));
        model.is_some_and(|model| model.sources().all(|source| source.operand == sysm_models::Operand::New))
    }

    fn implicit_operand(&mut self, node: &Node<'u>, inner: &Node<'u>, destination: Option<Destination>) -> Value {
        match inner.kind() {
            CXCursor_InitListExpr if inner.ty().is_void() => self.braces(inner, node.ty(), destination),
            _ if inner.ty().remove_cvref() == node.ty().remove_cvref() => self.expression(inner, destination),
            _ => self.operand(inner),
        }
    }

    fn convert(&mut self, value: Value, from: Type<'u>, to: Type<'u>, node: &Node<'u>) -> Value {
        let span = self.span_of(node);
        if from.remove_cvref() == to.remove_cvref()
            || from.is_void()
            || (from.element().is_some() && to.element().is_some())
        {
            return value;
        }
        if from.element().is_some() && to.is_class() {
            // An `initializer_list` of this array.
            let elements = self.rvalue(value, from, span);
            let list = self.temporary(to, span);
            self.store(list, elements, span);
            return Value::new_object(list);
        }
        if from.is_class() && to.is_class() {
            let at = self.address(value, from, span);
            let category = Category::Object(self.reinterpret(at, from, to, span));
            return Value { category, is_base: true, is_new: false, ..value };
        }
        if to.is_void() || (from.is_class() && to.kind() == CXType_Bool) {
            if let Some(at) = value.at()
                && !self.is_own_scalar(value)
            {
                self.may_use(at, span);
            }
            return Value::default();
        }
        let is_scalar = |ty: Type<'u>| matches!(self.types.shape(ty).family, Family::NoPointee | Family::Pointer);
        let is_va_list =
            from.pointee().and_then(Type::declaration).is_some_and(|class| class.name() == "__va_list_tag")
                && node.kind() == CXCursor_UnexposedExpr
                && to.pointee().map(Type::remove_cvref) != from.pointee().map(Type::remove_cvref);
        if is_va_list {
            // This is `va_arg`. An object of a class is passed by its address, and so is like a pointer here.
            let rest = self.rvalue(value, from, span).map(|list| self.load(list, span));
            return match rest {
                Some(rest) if to.is_class() => Value::object(rest),
                Some(rest) if to.is_data_pointer() => Value::address(Some(self.follow(rest, Path::Around, span))),
                _ => Value::address(None),
            };
        }
        if !(is_scalar(from) || from.element().is_some()) || !is_scalar(to) {
            self.unknown(value, span);
            return self.anything(to);
        }
        let address = self.rvalue(value, from, span);
        let old = from.element().or(from.pointee()).filter(|pointee| !pointee.is_function());
        let new = if to.is_data_pointer() { to.pointee() } else { None };
        match (old, new) {
            (Some(old), Some(new)) => Value::address(address.map(|at| self.reinterpret(at, old, new, span))),
            (Some(_), None) if to.kind() != CXType_Bool => {
                // Points-to sets don't follow integers, so the object escapes.
                self.escape(address, span);
                Value::default()
            }
            (None, Some(_)) if from.kind() != CXType_NullPtr && node.unwrapped().integer() != Some(0) => {
                Value::address(Some(self.world))
            }
            _ => Value::default(),
        }
    }

    /// The address `at` of an object of type `from`, as that of one of type `to`.
    pub fn reinterpret(&mut self, at: Pointer, from: Type<'u>, to: Type<'u>, span: Span) -> Pointer {
        let (types, from, to) = (self.types, from.remove_cvref(), to.remove_cvref());
        let is_alike = |one: Type<'u>, other: Type<'u>| one == other || (one.is_pointer() && other.is_pointer());
        if is_alike(from, to) || to.is_void() {
            return at;
        }
        if from.is_class() && to.is_class() {
            let (up, down) = (types.class_and_bases(from), types.class_and_bases(to));
            // If a base class occurs twice, a field doesn't identify its subobject.
            let is_library = |ty: Type<'u>| !self.tree.is_described(ty);
            if up.contains(&to) || (down.contains(&from) && !is_library(from)) {
                return if has_base_twice(&up) || has_base_twice(&down) { self.inside(at, span) } else { at };
            }
            if is_library(from) && is_library(to) || up.iter().any(|&base| is_library(base)) && is_library(to) {
                return self.inside(at, span);
            }
        }
        let (held, holds) = (from.is_void() || !types.is_leaf(from), !types.is_leaf(to));
        // The cast may lead from a field to its enclosing object.
        let at = self.follow(at, if to.is_class() { Path::Around } else { Path::Inside }, span);
        if held && !holds && !to.is_class() {
            self.expose_bytes(at, span);
        }
        // Points-to sets don't follow copies of raw bytes, so a pointer that is stored in them escapes.
        let is_raw = from.is_void() || !types.holds_pointers(from) && !from.is_class();
        if is_raw && holds && types.holds_pointers(to) { self.union([at, self.world], span) } else { at }
    }
}

pub(super) fn has_base_twice(class_and_bases: &[Type<'_>]) -> bool {
    (1..class_and_bases.len()).any(|index| class_and_bases[..index].contains(&class_and_bases[index]))
}
