//! Constructors, assignments and destructors that the compiler writes, or that follow from a type's model.

use clang_sys::*;
use sysm_base::Span;
use sysm_facts::{Argument, Hint, Op, Passing, Pointer, SiteId, Symbol};
use sysm_models::Kind;

use super::operands::Call;
use crate::describe::{Describer, Destination, Value};
use crate::eligible::{Sink, outlasts_parameters};
use crate::tree::{
    CallForm, Cursor, Family, ImplicitCode, Node, Receiver, Special, Type, field_initialiser, has_user_body,
    is_closure, object_named,
};

impl<'u> Describer<'_, 'u> {
    /// `None` if `callee` is a function like any other.
    pub fn special_member(
        &mut self,
        node: &Node<'u>,
        form: &CallForm<'_, 'u>,
        callee: Cursor<'u>,
        has_model: bool,
        destination: Option<Destination>,
    ) -> Option<Value> {
        let (class, span) = (callee.class()?, self.span_of(node));
        let shape = self.types.shape(class.ty());
        let is_partwise = match shape.family {
            Family::Modelled(_) => true,
            Family::Unknown => !has_model,
            _ => !has_user_body(callee) || shape.is_as_if_defaulted(callee),
        };
        let is_move = callee.is_move();
        match (callee.kind(), form.object, &form.arguments[..]) {
            (CXCursor_Destructor, Some(object), _) => {
                let value = self.object_value(object);
                let at = self.address(value, class.ty(), span);
                self.push(Op::Hint(Hint::MayRefill { at }), span);
                self.destroy_dynamically(at, class.ty(), span);
                Some(Value::default())
            }
            // A lambda with no captures converts to a function pointer.
            (CXCursor_ConversionFunction, Some(object), _) if is_closure(class) => {
                self.object_value(object);
                self.tree.call_operators(class.ty()).into_iter().for_each(|body| self.note_address_taken(body, span));
                Some(Value::default())
            }
            (CXCursor_Constructor, _, [source, ..]) if is_partwise && callee.is_copy_or_move() => {
                let Destination { at, sink } = self.place_for(destination, node.ty(), node);
                // Only what lasts is sure to stay a copy.
                if is_move && destination.is_some_and(|it| it.sink == Sink::Stored) {
                    self.note_taken_part(source, true);
                }
                let value = self.copy_each_arm(source, &mut |this, source, value| {
                    this.construct_from(source, value, at, is_move, sink)
                });
                let is_same_class = source.unwrapped().ty().remove_cvref() == node.ty().remove_cvref();
                let is_copy = !is_move && is_same_class && !value.is_new && value.at().is_some();
                self.pending.copy = is_copy.then_some((std::ptr::from_ref(node), value));
                self.note_construction(at, node.ty(), span);
                Some(Value::new_object(at))
            }
            (CXCursor_Constructor, _, []) if !has_user_body(callee) && !callee.is_standard() => {
                let at = self.place_for(destination, node.ty(), node).at;
                self.construct_by_default(at, class.ty(), span);
                Some(Value::new_object(at))
            }
            (CXCursor_CXXMethod, Some(object), [source]) if is_partwise && callee.is_copy_or_move() => {
                Some(self.assign(node, object, source, class.ty(), is_move))
            }
            _ => None,
        }
    }

    pub fn object_value(&mut self, object: Receiver<'_, 'u>) -> Value {
        match object {
            Receiver::Of(member) => self.object_of(member),
            Receiver::Operand(node) => self.operand(node),
        }
    }

    fn assign(
        &mut self,
        node: &Node<'u>,
        object: Receiver<'_, 'u>,
        source: &Node<'u>,
        class: Type<'u>,
        is_move: bool,
    ) -> Value {
        let (span, types) = (self.span_of(node), self.types);
        let first_alias = self.pending.aliases.len();
        self.pending.consumed.insert(source.unwrapped(), false);
        self.note_taken_part(source, false);
        let values = self.unsequenced(2, self.tree.standard < 17, |this, turn| {
            if turn == 0 { this.operand(source) } else { this.object_value(object) }
        });
        let (value, target) = (values[0], values[1]);
        let aliases = self.use_pending_aliases(first_alias, span);
        let at = self.address(target, class, span);
        if self.tree.code(class, Special::Destroy).may_read() || types.traits(class).shares {
            self.may_observe_shares(span);
        }
        self.destroy_old_value(at, class, span);
        if !is_move {
            self.may_run_out_of_memory();
        }
        let is_lasting = outlasts_parameters(object.node());
        // The source is read while the target changes, which matters if the one may lie in the other.
        if types.may_own_its_like(class) || types.traits(class).is_custom() {
            self.push(Op::Destroy { at, ty: self.symbol(class) }, span);
            aliases.into_iter().for_each(|alias| self.may_use(alias, span));
        }
        let site = self.site_count();
        self.copy_or_move(source, value, at, is_move, if is_lasting { Sink::Assigned } else { Sink::Other });
        if site < self.site_count() {
            self.note_stake(SiteId(site as u32), class, object.node().and_then(object_named), None);
            // The old value may be destroyed after the move.
            if self.tree.code(class, Special::Destroy).may_read() {
                self.may_use(self.world, span);
            }
        }
        // A self-move leaves an unspecified value, as any other move does.
        let is_same = || value.name.map(|it| self.spelling(it)) == target.name.map(|it| self.spelling(it));
        if let Some(node) = object.node().filter(|_| is_move && value.cast.is_some() && is_same()) {
            self.need_named(node.unwrapped());
        }
        if let Some(from) = value.at()
            && types.traits(class).direct_parts.iter().any(|&part| types.shape(part).has_reference)
        {
            // A tuple of references assigns to what they name.
            let [from, to] = [from, at].map(|tuple| self.load(tuple, span));
            self.push(Op::Write { at: to, ty: Symbol::ANY }, span);
            self.push(Op::Move { from, to, ty: Symbol::ANY, has_pointers: true }, span);
            self.destroy_all(to, class, span);
        }
        self.refill(Value { category: Value::object(at).category, ..target }, class, node);
        Value::object(at)
    }

    /// The object is assigned to, which may destroy what it owns.
    fn destroy_old_value(&mut self, at: Pointer, ty: Type<'u>, span: Span) {
        let code = self.tree.code_of_parts(ty, Special::Destroy);
        let is_class = self.types.shape(ty).family == Family::Class;
        if is_class { self.run_destructors(at, ty, &code, span) } else { self.destroy(at, ty, span) }
    }

    /// Destroys the objects at `at`, of any type that `ty` points to.
    pub fn destroy_all(&mut self, at: Pointer, ty: Type<'u>, span: Span) {
        let shape = self.types.shape(ty);
        for pointee in shape.pointees.iter().map(|pointee| pointee.pointee().unwrap_or(*pointee)) {
            if self.types.is(pointee, Kind::View) {
                self.destroy_all(at, pointee, span)
            } else {
                self.destroy(at, pointee, span)
            }
        }
    }

    /// An inherited constructor also initialises the members and the other bases of the class that inherits it.
    fn finish_inherited(&mut self, at: Pointer, class: Type<'u>, span: Span) {
        let (parts, bases) = (self.inside(at, span), self.types.shape(class).bases.clone());
        if bases.len() > 1 {
            bases.into_iter().for_each(|base| self.construct_by_default(at, base, span));
        }
        for field in class.fields() {
            match field_initialiser(field) {
                Some(_) => self.call_back(field, at, at, at, span),
                None => self.construct_by_default(parts, field.ty(), span),
            }
        }
    }

    /// What follows a constructor call: the other members are initialised if it was inherited, and the object's
    /// overriders escape to any library base.
    pub fn finish_construction(&mut self, call: &Call<'_, 'u>, at: Pointer) {
        let (class, span) = (call.node.ty().remove_cvref(), call.span);
        if call.callee.and_then(Cursor::parent).is_some_and(|own| own.ty().remove_cvref() != class) {
            self.finish_inherited(at, class, span);
        } else if call.model.is_some() {
            self.run_initialisers(at, &self.tree.code(class, Special::Default), span);
        }
        // Once the constructor that this one delegates to has returned, the object counts as made.
        let own = self.subject.parent().filter(|_| self.subject.is_constructor());
        if own.is_some_and(|own| own.ty().remove_cvref() == class) && self.names.this.and_then(Value::at) == Some(at) {
            self.may_abandon(at, class, true, span);
        }
        self.note_construction(at, class, span);
        if let [source] = call.arguments[..]
            && call.is(Cursor::is_copy_constructor)
            && source.node.is_some_and(|node| node.unwrapped().ty().remove_cvref() == class)
            && !source.value.is_new
            && source.value.at().is_some()
        {
            self.pending.copy = Some((std::ptr::from_ref(call.node), source.value));
        }
    }

    pub fn construct_by_default(&mut self, at: Pointer, ty: Type<'u>, span: Span) {
        let code = self.tree.code(ty, Special::Default);
        self.run_initialisers(at, &code, span);
        self.note_construction(at, ty, span);
    }

    pub fn run_initialisers(&mut self, at: Pointer, code: &ImplicitCode<'u>, span: Span) {
        for &function in &code.functions {
            let parts = self.inside(at, span);
            let mut arguments = vec![None, Some(Argument::new(parts, Passing::Mutable))];
            for (parameter, ty) in function.parameters().into_iter().zip(function.ty().parameters()) {
                let value = self.default_argument(parameter, ty, span);
                arguments.push(value.and_then(|at| self.argument(at, ty)));
            }
            self.push_call(self.context.callee(function, false), arguments, span);
            self.may_throw();
        }
        if code.is_unknown {
            self.push(Op::Unknown { at }, span);
        }
    }
}
