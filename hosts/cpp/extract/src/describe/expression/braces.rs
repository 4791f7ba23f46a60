//! Braced lists. libclang shows them as written, without the copies and conversions that they imply.

use clang_sys::*;
use sysm_facts::{Op, Path, Pointer};
use sysm_models::Kind;

use crate::describe::{Describer, Destination, Value};
use crate::eligible::Sink;
use crate::tree::{Cursor, Family, Node, Special, Type};

impl<'u> Describer<'_, 'u> {
    /// A list that initialises an object of type `ty`. Its elements run in order.
    pub fn braces(&mut self, node: &Node<'u>, ty: Type<'u>, destination: Option<Destination>) -> Value {
        let elements: Vec<&Node<'u>> = node.expressions().collect();
        let is_aggregate = ty.is_class() || ty.element().is_some();
        match elements[..] {
            _ if ty.is_void() => return self.opaque(node),
            [] if !is_aggregate => return Value::default(),
            [only] if ty.remove_cvref() == only.ty().remove_cvref() && only.kind() != CXCursor_InitListExpr => {
                return self.expression(only, destination).unnamed();
            }
            [only] if !is_aggregate && !only.ty().is_class() => return Value::address(self.scalar(only)),
            _ => {}
        }
        let (Destination { at, sink }, span) = (self.place_for(destination, ty, node), self.span_of(node));
        let parts = self.inside(at, span);
        let slots = self.slots(ty, elements.len());
        // Whether each element so far initialises the slot that has its index.
        let mut is_aligned = true;
        for (index, &element) in elements.iter().enumerate() {
            let (slot, element) = match (element.kind(), &element.children[..]) {
                (CXCursor_UnexposedExpr, [field, value]) if field.kind() == CXCursor_MemberRef => {
                    self.mark_visited(field);
                    is_aligned = false;
                    (field.referenced().map(Cursor::ty), value)
                }
                (CXCursor_UnexposedExpr, [.., value]) if element.children.len() > 1 && element.ty().is_void() => {
                    (None, value)
                }
                _ if is_aligned => (slots.get(index).copied(), element),
                _ => (None, element),
            };
            let fits = slot.is_some_and(|slot| slot.remove_cvref() == element.ty().remove_cvref());
            match slot {
                Some(slot) if element.kind() == CXCursor_InitListExpr && !slot.is_reference() => {
                    self.initialise(parts, slot, element, sink)
                }
                Some(slot) if fits && slot.is_class() => self.copy_element(element, parts, sink),
                Some(slot) if fits => self.initialise(parts, slot, element, sink),
                _ => {
                    // With brace elision, an inner aggregate takes any number of elements.
                    is_aligned &= slot
                        .is_some_and(|slot| self.slots(slot, 1).is_empty() || self.tree.is_named(slot, "std::pair"));
                    self.converted(element, slot.filter(|_| is_aligned).unwrap_or(ty), parts);
                }
            }
            self.may_throw();
        }
        // The members that the list leaves out are default-initialised.
        if !is_aligned
            || node.kind() == CXCursor_CXXParenListInitExpr
            || elements.len() < slots.len()
            || slots.is_empty()
            || ty.element().is_some()
            || self.types.is(ty, Kind::Wrapper)
        {
            self.run_initialisers(at, &self.tree.code(ty, Special::Default), span);
        }
        self.note_construction(at, ty, span);
        Value::new_object(at)
    }

    /// An element of the very class that it initialises. Whether that is a copy or a move doesn't show.
    fn copy_element(&mut self, element: &Node<'u>, to: Pointer, sink: Sink) {
        self.copy_each_arm(element, &mut |this, source, value| {
            let is_rvalue = value.is_new || value.cast.is_some() || gives_rvalue(source);
            this.as_parts(|this| this.construct_from(source, value, to, is_rvalue && !value.is_const, sink));
        });
    }

    /// The types of the first `count` things that a list initialises, where that is plain from the type.
    fn slots(&self, ty: Type<'u>, count: usize) -> Vec<Type<'u>> {
        let shape = self.types.shape(ty);

        match shape.family {
            Family::Array => shape.parts.repeat(count),
            Family::Modelled(Kind::Wrapper) if self.tree.is_named(ty, "std::pair") => {
                ty.remove_cvref().template_arguments()
            }
            Family::Modelled(Kind::Wrapper) if self.tree.is_named(ty, "std::array") => shape.parts.repeat(count),
            Family::Class if shape.bases.is_empty() && shape.constructors.is_empty() => {
                ty.remove_cvref().fields().into_iter().map(Cursor::ty).collect()
            }
            _ => Vec::new(),
        }
    }

    /// An element that goes through a conversion that can't be seen, into some part of an object of type `into`.
    fn converted(&mut self, element: &Node<'u>, into: Type<'u>, parts: Pointer) {
        if element.kind() == CXCursor_InitListExpr && element.ty().is_void() {
            return element.expressions().for_each(|inner| self.converted(inner, into, parts));
        }
        let (value, from, span, tree) = (self.operand(element), element.ty(), self.span_of(element), self.tree);
        self.need(value, from, span);
        let source = self.address(value, from, span);
        let held = (tree.types.holds_pointers(from) || from.element().is_some())
            .then(|| self.follow(source, if from.element().is_some() { Path::Inside } else { Path::Reach }, span));
        let reachable = tree.types.reachable(into);
        let borrows = into.is_reference() || tree.types.may_borrow(into);
        if borrows {
            let inside = self.inside(source, span);
            self.store(parts, Some(inside), span);
            if !value.is_const && reachable.iter().any(|&ty| tree.types.shape(ty).has_reference) {
                self.sites.note_mutable_use(&mut self.facts, value.owner);
            }
        }
        if held.is_some() && tree.types.holds_pointers(into) {
            let first = self.load(source, span);
            let contents = if from.element().is_some() { held } else { Some(self.reach(first, span)) };
            self.store(parts, contents, span);
        }
        if from.is_class() && (value.cast.is_some() || gives_rvalue(element) || value.is_new) {
            self.push(Op::Move { from: source, to: parts, ty: self.symbol(from), has_pointers: false }, span);
        }
        // Any constructor of the target's parts may run, and any conversion of the element's.
        let own = tree.methods_of(tree.types.traits(into).direct_parts.clone());
        let constructors = own.filter(|method| method.is_constructor() && !method.is_deleted());
        let others = tree.methods_of(tree.types.class_and_bases(from));
        let conversions = others.filter(|it| it.kind() == CXCursor_ConversionFunction);
        let code = Vec::from_iter(constructors.chain(conversions).chain(tree.callbacks_of_conversion(from, into)));
        if !code.is_empty() {
            self.sites.constants.keep(value.subject());
            let inside = self.inside(source, span);
            let pool = self.reach(inside, span);
            for function in code {
                self.call_back(function, if function.is_constructor() { parts } else { pool }, pool, parts, span);
            }
            self.may_observe_shares(span);
        }
        self.note_adoption(into, from, Some(element));
        self.convert_into_library_type(source, from, into, parts, span);
    }
}

/// Whether some call within `node` returns an rvalue reference.
fn gives_rvalue(node: &Node<'_>) -> bool {
    node.any(&|part| {
        part.kind() == CXCursor_CallExpr
            && part.referenced().is_some_and(|callee| callee.ty().result().is_rvalue_reference())
    })
}
