//! Braced lists. libclang shows them as written, without the copies and conversions that they imply.

use clang_sys::*;
use sysm_facts::{Op, Path, Pointer};
use sysm_models::Kind;

use super::Destination;
use crate::describe::Describer;
use crate::describe::copy::Sink;
use crate::describe::value::Value;
use crate::tree::implicit::Special;
use crate::tree::types::Family;
use crate::tree::{Cursor, Node, Type};

impl<'u> Describer<'_, 'u> {
    /// A list that initialises an object of type `ty`. Its elements run in order.
    pub(in crate::describe) fn braces(
        &mut self,
        node: &Node<'u>,
        ty: Type<'u>,
        destination: Option<Destination>,
    ) -> Value {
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
        let parts = self.follow(at, Path::Inside, span);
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
                Some(slot) if element.kind() == CXCursor_InitListExpr && slot.referent().is_none() => {
                    self.initialise(parts, slot, element, sink)
                }
                Some(slot) if fits && slot.is_class() => self.copy_element(element, parts, sink),
                Some(slot) if fits => self.initialise(parts, slot, element, sink),
                _ => {
                    // With brace elision, an inner aggregate takes any number of elements.
                    is_aligned &= slot.is_some_and(|slot| self.slots(slot, 1).is_empty() || self.is_pair(slot));
                    let into = match slot {
                        Some(slot) if is_aligned => slot,
                        _ => ty,
                    };
                    self.converted(element, into, parts);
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
            || self.context.types.shape(ty).is(Kind::Wrapper)
        {
            self.run_initialisers(at, &self.context.code(ty, Special::Default), span);
        }
        self.note_construction(at, ty, span);
        Value::new_object(at)
    }

    /// An element of the very class that it initialises. Whether that is a copy or a move doesn't show.
    fn copy_element(&mut self, element: &Node<'u>, to: Pointer, sink: Sink) {
        self.copy_each_arm(element, &mut |this, source, value| {
            let is_rvalue = value.is_new || value.cast.is_some() || gives_rvalue(source);
            this.as_parts(|this| this.copy_or_move(source, value, to, is_rvalue && !value.is_const, sink));
        });
    }

    pub(in crate::describe) fn is_pair(&self, ty: Type<'u>) -> bool {
        ty.remove_cvref()
            .declaration()
            .is_some_and(|class| ty.remove_cvref().is_class() && &*self.context.qualified_name(class) == "std::pair")
    }

    /// The types of the first `count` things that a list initialises, where that is plain from the type.
    fn slots(&self, ty: Type<'u>, count: usize) -> Vec<Type<'u>> {
        let shape = self.context.types.shape(ty);
        let is_array = || {
            ty.remove_cvref().declaration().is_some_and(|class| &*self.context.qualified_name(class) == "std::array")
        };
        match shape.family {
            Family::Array => shape.parts.repeat(count),
            Family::Modelled(Kind::Wrapper) if self.is_pair(ty) => ty.remove_cvref().template_arguments(),
            Family::Modelled(Kind::Wrapper) if is_array() => shape.parts.repeat(count),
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
        let (value, from, span, context) = (self.operand(element), element.ty(), self.span_of(element), self.context);
        self.need(value, from, span);
        let source = self.address(value, from, span);
        let held = (context.types.holds_pointers(from) || from.element().is_some())
            .then(|| self.follow(source, if from.element().is_some() { Path::Inside } else { Path::Reach }, span));
        let reachable = context.types.reachable(into);
        let borrows = into.referent().is_some() || context.types.may_borrow(into);
        if borrows {
            let inside = self.follow(source, Path::Inside, span);
            self.store(parts, Some(inside), span);
            if !value.is_const && reachable.iter().any(|&ty| context.types.shape(ty).has_reference) {
                self.note_mutable_use(value.owner);
            }
        }
        if held.is_some() && context.types.holds_pointers(into) {
            let first = self.load(source, span);
            let contents = if from.element().is_some() { held } else { Some(self.follow(first, Path::Reach, span)) };
            self.store(parts, contents, span);
        }
        if from.is_class() && (value.cast.is_some() || gives_rvalue(element) || value.is_new) {
            self.push(Op::Move { from: source, to: parts, ty: self.symbol(from), has_pointers: false }, span);
        }
        // Any constructor of the target's parts may run, and any conversion of the element's.
        let made = context.types.traits(into).direct_parts.clone();
        let constructors =
            made.iter().filter(|&&part| context.is_described(part)).flat_map(|&part| context.index.methods(part));
        let constructors = constructors.filter(|method| method.kind() == CXCursor_Constructor && !method.is_deleted());
        let conversions = context
            .types
            .class_and_bases(from)
            .into_iter()
            .filter(|&class| context.is_described(class))
            .flat_map(|class| context.index.methods(class));
        let code: Vec<_> =
            constructors.chain(conversions.filter(|method| method.kind() == CXCursor_ConversionFunction)).collect();
        if !code.is_empty() {
            self.keep_const(value.subject());
            let inside = self.follow(source, Path::Inside, span);
            let pool = self.follow(inside, Path::Reach, span);
            for function in code {
                self.call_back(
                    function,
                    if function.kind() == CXCursor_Constructor { parts } else { pool },
                    pool,
                    parts,
                    span,
                );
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
