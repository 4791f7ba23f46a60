//! Braced lists. libclang shows them as written, without the copies and conversions that they imply.

use clang_sys::*;
use sysm_calculus::Span;

use crate::clang::{Node, Type};
use crate::lower::Lowering;
use crate::lower::copy::Sink;
use crate::lower::memory::{Locs, Value, WORLD, inside, outside};
use crate::types::{Family, Reach};

impl<'c, 'u> Lowering<'c, 'u> {
    /// A list that initialises an object of type `ty`. Its elements run in order.
    pub(super) fn braces(&mut self, node: &'c Node<'u>, ty: Option<Type<'u>>, sink: Sink) -> Value {
        let ty = ty.filter(|ty| ty.kind() != CXType_Void);
        if let [only] = &node.children[..]
            && ty.is_some_and(|ty| ty.plain() == only.ty().plain() || !(ty.is_class() || ty.element().is_some()))
        {
            let value = self.operand(only);
            self.read_or_take(only, &value);
            return Value {
                to: if only.ty().element().is_some() { value.sources() } else { value.to },
                at: value.at,
                ..Value::default()
            };
        }
        let (mut held, mut is_aligned) = (Locs::new(), true);
        let slots = ty.map(|ty| self.slots(ty, node.children.len())).unwrap_or_default();
        for (index, element) in node.children.iter().enumerate() {
            let (slot, element) = match (element.kind(), &element.children[..]) {
                (CXCursor_UnexposedExpr, [field, value]) if field.kind() == CXCursor_MemberRef => {
                    self.meet(field);
                    is_aligned = false;
                    (field.referenced().map(|field| field.ty()), value)
                }
                _ => (slots.get(index).copied().filter(|_| is_aligned), element),
            };
            let fits = slot.is_some_and(|slot| slot.plain() == element.ty().plain());
            if element.kind() == CXCursor_InitListExpr && slot.is_none_or(|slot| slot.referent().is_none()) {
                held.extend(self.braces(element, slot, sink).to);
            } else if fits && slot.is_some_and(|slot| slot.referent().is_none()) {
                let value = self.copy_source(element, sink);
                self.transfer(element, &value, sink);
                held.extend(value.to);
            } else {
                // An inner aggregate without braces of its own takes any number of elements.
                is_aligned &= slot.is_some_and(|slot| fits || self.slots(slot, 1).is_empty() || self.is_pair(slot));
                held.extend(self.converted(element, slot.filter(|_| is_aligned || fits).or(ty), fits));
            }
            self.may_throw();
        }
        if let Some(ty) = ty {
            // Default member initialisers run too.
            if !held.is_empty() && self.context.registers_itself(ty) {
                self.escape(WORLD, &held);
            }
            if self.context.refs && self.context.builds_with_hidden_code(ty) {
                self.change_anything(self.span_of(node));
            }
        }
        self.guard_temporary(ty, &held, self.span_of(node));
        Value::pointing_to(held)
    }

    fn is_pair(&self, ty: Type<'u>) -> bool {
        self.context.types.shape(ty).standard_name.as_deref() == Some("pair")
    }

    /// The types of the first `count` things that a list initialises, where that is plain from the type.
    fn slots(&self, ty: Type<'u>, count: usize) -> Vec<Type<'u>> {
        let shape = self.context.types.shape(ty);
        match (shape.family, shape.standard_name.as_deref()) {
            (Family::Wrapper, None | Some("array")) => {
                shape.parts.first().map(|&element| vec![element; count]).unwrap_or_default()
            }
            (Family::Wrapper, Some("pair")) => ty.plain().template_arguments(),
            (Family::Class, _) if shape.bases.is_empty() && shape.constructors.is_empty() => {
                ty.plain().fields().iter().map(|field| field.ty()).collect()
            }
            _ => Vec::new(),
        }
    }

    /// An element that is bound to a reference, or goes through a conversion that can't be seen.
    fn converted(&mut self, element: &'c Node<'u>, into: Option<Type<'u>>, is_bound: bool) -> Locs {
        let (value, span, types) = (self.operand(element), self.span_of(element), &self.context.types);
        let sources = &inside(value.at.clone()) | &value.to;
        if is_bound {
            self.change(&value.at, None, span);
            self.may_refill(&value.at, span);
            return sources;
        }
        self.read_or_take(element, &value);
        let has_own_code = |ty: Type<'u>| {
            let runs_code = |&part: &Type<'u>| {
                types.shape(part).family == Family::Unknown || !types.shape(part).constructors.is_empty()
            };
            types.facts(ty).parts.iter().any(runs_code)
        };
        let Some(into) = into.filter(|&into| !has_own_code(into) && types.shape(element.ty()).family != Family::Class)
        else {
            self.escape(WORLD, &sources);
            self.disturb_shares(span);
            self.change_anything(span);
            return Locs::new();
        };
        sources
            .into_iter()
            .filter(|loc| types.may_point_into(into, self.memory.places[loc.place].ty, Reach::Conceivable))
            .collect()
    }

    /// A new object may read what it holds when it is destroyed, which for a temporary is at the end of the statement.
    pub(in crate::lower) fn guard_temporary(&mut self, ty: Option<Type<'u>>, held: &Locs, span: Span) {
        let Some(ty) = ty.filter(|_| self.context.refs || !held.is_empty()) else { return };
        let facts = self.context.types.facts(ty);
        if facts.has_loud_destructor || facts.is_erased {
            self.walk.guarded.extend(held);
        }
        if facts.has_loud_destructor {
            self.give_to_destructor(ty, held);
            self.change(&(&self.memory.reach(held) | &outside(WORLD)), None, span);
        }
    }
}
