//! What a type allows: whether it can hold a pointer, and whether moving it saves anything and means the same.

mod boxed;
mod contents;
pub(super) mod memberwise;
pub(super) mod shape;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};
use sysm_facts::Symbol;
use sysm_models::{Kind, Models};

use crate::tree::{Cursor, Family, Memo, Shape, Type};

/// What holds of a type with all its parts.
#[derive(Default)]
pub(crate) struct Traits<'u> {
    /// Some part has neither a model nor a definition.
    pub is_unknown: bool,
    /// The parts that have a hand-written copy, move or destructor.
    pub hand_written: Vec<Type<'u>>,
    /// It isn't built of types alone that are known to hold no pointer.
    pub holds_pointers: bool,
    /// It has a share in something, whose release a move may bring forward.
    pub shares: bool,
    /// It holds a value of any type, as `std::function` does.
    pub is_erased: bool,
    /// Its destructor may have side effects: it runs the program's code, unknown code, or a guard's.
    pub destructor_has_side_effects: bool,
    /// It may own objects whose types aren't among its parts.
    pub is_opaque: bool,
    /// It has a part whose hand-written copy duplicates what it points to, which a `const` method may then change.
    pub has_owner: bool,
    /// It has a pointer or a smart pointer that lies in no such part.
    pub has_bare_pointers: bool,
    /// It has a `unique_ptr` that lies in no such part.
    pub is_move_only: bool,
    /// Itself, and everything that it owns, in a fixed order.
    pub parts: Vec<Type<'u>>,
    /// Its parts, without what lies behind a smart pointer.
    pub direct_parts: Vec<Type<'u>>,
}

impl Traits<'_> {
    /// Whether a move may not mean the same as a copy.
    pub fn is_custom(&self) -> bool {
        self.is_unknown || !self.hand_written.is_empty()
    }
}

pub(crate) struct Types<'u> {
    /// See [`super::Macros::varying`].
    pub(super) varying_macros: FxHashMap<String, bool>,
    models: &'u Models,
    shapes: Memo<Type<'u>, Rc<Shape<'u>>>,
    traits: Memo<Type<'u>, Rc<Traits<'u>>>,
    reachable: Memo<Type<'u>, Rc<[Type<'u>]>>,
    smart: Memo<Type<'u>, bool>,
    symbols: Memo<Type<'u>, Symbol>,
    described: RefCell<FxHashSet<Type<'u>>>,
}

impl<'u> Types<'u> {
    pub fn new(models: &'u Models, varying_macros: FxHashMap<String, bool>) -> Self {
        let (shapes, traits, reachable, smart, symbols, described) = Default::default();
        Types { varying_macros, models, shapes, traits, reachable, smart, symbols, described }
    }

    pub fn shape(&self, ty: Type<'u>) -> Rc<Shape<'u>> {
        self.shapes.of_object(ty, |ty| Rc::new(Shape::of(ty, self.models, &self.varying_macros)))
    }

    pub fn is(&self, ty: Type<'u>, kind: Kind) -> bool {
        self.shape(ty).is(kind)
    }

    pub fn is_any(&self, ty: Type<'u>, kinds: &[Kind]) -> bool {
        self.shape(ty).is_any(kinds)
    }

    pub fn traits(&self, ty: Type<'u>) -> Rc<Traits<'u>> {
        self.traits.of_object(ty, |ty| Rc::new(self.gather(ty)))
    }

    fn gather(&self, ty: Type<'u>) -> Traits<'u> {
        let mut traits = Traits::default();
        let (mut pending, mut seen) = (vec![(ty, true, false)], FxHashSet::default());
        while let Some((ty, is_direct, is_owned)) = pending.pop() {
            if !seen.insert((ty, is_direct, is_owned)) {
                continue;
            }
            let shape = self.shape(ty);
            let is_owning = is_owned || shape.is_owner;
            let are_direct = is_direct && !shape.is_smart_pointer();
            pending.extend(shape.parts.iter().map(|part| (part.remove_cvref(), are_direct, is_owning)));
            let pointee = ty.pointee().filter(|_| is_owned && shape.family == Family::Pointer);
            pending.extend(pointee.map(|pointee| (pointee.remove_cvref(), false, true)));
            traits.parts.push(ty);
            let is_open = shape.is_incomplete || (!is_direct && (shape.is_polymorphic || ty.is_void()));
            traits.is_opaque |=
                is_open || shape.is_opaque() || shape.family == Family::Unknown || shape.is(Kind::Erased);
            traits.destructor_has_side_effects |=
                is_open || shape.has_destructor || shape.is(Kind::Guard) || shape.family == Family::Unknown;
            if !is_direct {
                continue;
            }
            traits.direct_parts.push(ty);
            let is_pointer = shape.family == Family::Pointer || shape.is_smart_pointer();
            traits.has_owner |= !shape.boxes.is_empty() || (is_owned && is_pointer);
            traits.has_bare_pointers |= !is_owned && is_pointer;
            traits.is_move_only |= !is_owned && shape.is(Kind::Unique);
            let is_pointer_free = match shape.family {
                Family::NoPointee | Family::Array | Family::Class => true,
                // What it captures by copy might be captured by reference instead.
                Family::Closure => shape.parts.iter().all(|part| part.is_pod()),
                Family::Modelled(kind) => matches!(kind, Kind::Plain | Kind::Text | Kind::Container | Kind::Wrapper),
                Family::Pointer | Family::Unknown => false,
            };
            traits.holds_pointers |=
                !is_pointer_free || shape.has_reference || shape.is_incomplete || shape.is_declared_view;
            traits.shares |= shape.is_any(&[Kind::Shared, Kind::Erased]);
            traits.is_erased |= shape.is(Kind::Erased);
            let is_bare_union = || {
                ty.declaration().is_some_and(|it| it.kind() == CXCursor_UnionDecl)
                    && shape.written.is_empty()
                    && !shape.has_destructor
            };
            if shape.family == Family::Unknown || shape.is_incomplete {
                traits.is_unknown = true;
            } else if is_owned && is_bare_union() {
                // Its owner's code copies and destroys it.
                traits.has_owner = true;
            } else if shape.has_destructor || shape.has_user_copy_or_move {
                traits.hand_written.push(ty);
            }
        }
        traits
    }

    pub fn holds_pointers(&self, ty: Type<'u>) -> bool {
        self.traits(ty).holds_pointers
    }

    /// Whether what the pointers in a `ty` point to has pointers in turn, which no owner among its parts accounts for.
    pub fn leads_to_bare_pointers(&self, ty: Type<'u>) -> bool {
        let pointee = |&part: &Type<'u>| {
            let shape = self.shape(part);
            part.pointee().or(shape.parts.first().copied().filter(|_| shape.is_smart_pointer()))
        };
        self.traits(ty).direct_parts.iter().filter_map(pointee).any(|it| self.traits(it).has_bare_pointers)
    }

    /// Whether no object that a reference to `ty` can name holds a pointer. One of a derived class might.
    pub fn is_leaf(&self, ty: Type<'u>) -> bool {
        !ty.remove_cvref().is_void() && !self.holds_pointers(ty) && self.shape(ty).family != Family::Class
    }

    /// Every type that its name or its fields lead to, through pointers too.
    pub fn reachable(&self, ty: Type<'u>) -> Rc<[Type<'u>]> {
        self.reachable.of_object(ty, |ty| {
            let (mut found, mut seen, mut next) = (vec![ty], FxHashSet::default(), 0);
            while let Some(&ty) = found.get(next) {
                let shape = self.shape(ty);
                // Only a user-defined class's own methods follow its pointers, and those are described by themselves.
                let pointees =
                    if matches!(shape.family, Family::Class | Family::Closure) { &[][..] } else { &shape.pointees };
                let arguments = if shape.is(Kind::Plain) { ty.template_arguments() } else { Vec::new() };
                let led_to = shape.parts.iter().chain(pointees).chain(&arguments).map(|ty| ty.remove_cvref());
                found.extend(led_to.filter(|&ty| seen.insert(ty)));
                next += 1;
            }
            found.into()
        })
    }

    pub fn leads_to_smart_pointer(&self, ty: Type<'u>) -> bool {
        self.smart.get(ty, || self.reachable(ty).iter().any(|&part| self.shape(part).is_smart_pointer()))
    }

    /// Whether a variable of type `ty` may point to the characters of a string.
    pub fn may_point_to_text(&self, ty: Type<'u>) -> bool {
        // libclang has no kind for `char8_t`.
        let is_character = |ty: Type<'u>| {
            ty.is_void()
                || ty.is_byte()
                || matches!(ty.kind(), CXType_WChar | CXType_Char16 | CXType_Char32 | CXType_Unexposed)
        };
        let points = |&part: &Type<'u>| {
            let shape = self.shape(part);
            shape.family == Family::Unknown || shape.pointees.iter().map(|it| it.remove_cvref()).any(is_character)
        };
        ty.referent().map(Type::remove_cvref).is_some_and(is_character) || self.reachable(ty).iter().any(points)
    }

    /// Whether an implicit conversion to `ty`, or to a part of it, may make a view of its operand.
    pub fn may_borrow(&self, ty: Type<'u>) -> bool {
        let (mut pending, mut seen) = (vec![ty.remove_cvref()], FxHashSet::default());
        while let Some(shape) = pending.pop().map(|ty| self.shape(ty)) {
            // A user-defined constructor is described as a call, whose summary says what it keeps.
            if shape.family == Family::Class && !shape.constructors.is_empty() && !shape.is_declared_view {
                continue;
            }
            // A reference-counted view points where its operand points, and not to the operand.
            let is_view = shape.is_declared_view || (shape.is(Kind::View) && !shape.is_nullable());
            if shape.has_reference || is_view || shape.family == Family::Unknown {
                return true;
            }
            pending.extend(shape.parts.iter().map(|part| part.remove_cvref()).filter(|&part| seen.insert(part)));
        }
        false
    }

    /// Whether the class or one of its bases has a destructor that may read its fields.
    pub fn has_own_destructor(&self, ty: Type<'u>) -> bool {
        self.class_or_base(ty, |shape| shape.has_destructor || shape.family == Family::Unknown)
    }

    /// The class and all its bases. One that it has twice comes twice.
    pub fn class_and_bases(&self, ty: Type<'u>) -> Vec<Type<'u>> {
        let (mut classes, mut next) = (vec![ty.remove_cvref()], 0);
        while let Some(&class) = classes.get(next) {
            // A template may derive from another instantiation of itself, which shows the same bases.
            if !classes[..next].contains(&class) {
                classes.extend(self.shape(class).bases.iter().map(|base| base.remove_cvref()));
            }
            next += 1;
        }
        classes
    }

    fn class_or_base(&self, ty: Type<'u>, test: impl Fn(&Shape<'u>) -> bool) -> bool {
        self.class_and_bases(ty).into_iter().any(|class| test(&self.shape(class)))
    }

    /// Whether moving a value is cheaper than copying it.
    pub fn is_cheaper_to_move(&self, ty: Type<'u>) -> bool {
        let shape = self.shape(ty);
        let any_part = || shape.parts.iter().any(|&part| !part.is_const() && self.is_cheaper_to_move(part));
        match shape.family {
            Family::Modelled(Kind::Text | Kind::Container | Kind::Unique | Kind::Shared | Kind::Erased) => true,
            Family::Modelled(Kind::Wrapper) | Family::Array => any_part(),
            Family::Modelled(Kind::View) => shape.is_nullable(),
            Family::Class => shape.has_move && (shape.has_user_copy_or_move || any_part()),
            _ => false,
        }
    }

    /// Whether it is copyable, and a copy allocates or updates a reference count.
    pub fn is_costly(&self, ty: Type<'u>) -> bool {
        let traits = self.traits(ty);
        let has = |kinds| traits.direct_parts.iter().any(|&part| self.is_any(part, kinds));
        let allocates = traits.has_owner || has(&[Kind::Text, Kind::Container]);
        ty.remove_cvref().is_class() && !traits.is_move_only && (traits.shares || allocates)
    }

    /// Whether the library makes a `to` from an rvalue `from` by moving, as it would from one of the same type.
    pub fn converts_by_move(&self, from: Type<'u>, to: Type<'u>) -> bool {
        let (one, other) = (self.shape(from), self.shape(to));
        let template = |ty: Type<'u>| ty.remove_cvref().declaration().map(Cursor::qualified_name);
        let has_like_parts = || {
            one.parts.len() == other.parts.len()
                && !one.has_reference
                && !other.has_reference
                && one.parts.iter().zip(&other.parts).all(|(&from, &to)| self.converts_by_move(from, to))
        };
        from.remove_cvref() == to.remove_cvref()
            || (one.model.is_some()
                && template(from) == template(to)
                && (one.is(Kind::Shared) || (one.is(Kind::Wrapper) && has_like_parts())))
    }

    /// Whether a value could hold a pointer to one of its own parts, which its copy would then share.
    pub fn may_point_into_itself(&self, ty: Type<'u>) -> bool {
        self.leads_into_itself(ty, |_, _| true)
    }

    /// Whether such a pointer could be written through.
    pub fn may_write_into_itself(&self, ty: Type<'u>) -> bool {
        let is_text_view = |class: Cursor<'u>| class.is_standard() && class.name() == "basic_string_view";
        self.leads_into_itself(ty, |holder, pointee| {
            !pointee.is_const() && !holder.declaration().is_some_and(is_text_view)
        })
    }

    fn leads_into_itself(&self, ty: Type<'u>, counts: impl Fn(Type<'u>, Type<'u>) -> bool) -> bool {
        let traits = self.traits(ty);
        let pointees = traits.direct_parts.iter().flat_map(|&part| {
            Vec::from_iter(
                self.shape(part).pointees.iter().map(|it| it.pointee_or_self()).filter(|&it| counts(part, it)),
            )
        });
        pointees.map(Type::remove_cvref).any(|pointee| {
            traits.direct_parts.contains(&pointee)
                && self.shape(pointee).model.is_none_or(|model| model.kind != Kind::Plain)
        })
    }

    pub fn has_part(&self, ty: Type<'u>, kind: Kind) -> bool {
        self.traits(ty).parts.iter().any(|&part| self.is(part, kind))
    }

    pub fn is_polymorphic(&self, ty: Type<'u>) -> bool {
        self.class_or_base(ty, |shape| shape.is_polymorphic || shape.is(Kind::Stream))
    }

    pub fn has_mutable_field(&self, ty: Type<'u>) -> bool {
        let traits = self.traits(ty);
        let mut classes = traits.direct_parts.iter().filter(|&&part| self.shape(part).family == Family::Class);
        classes.any(|class| class.fields().into_iter().any(Cursor::is_mutable_field))
    }

    /// Whether it has a hash table whose copy may be in another order. Only libstdc++ is known to keep the order.
    pub fn is_reordered_by_copy(&self, ty: Type<'u>) -> bool {
        let is_reordered = |class: Cursor<'u>| {
            class.is_standard()
                && class.name().starts_with("unordered_")
                && class.parent().is_some_and(Cursor::is_inline_namespace)
        };
        self.traits(ty).direct_parts.iter().any(|&part| {
            part.declaration().is_some_and(is_reordered)
                || self.shape(part).model.is_some_and(|model| model.is_reordered)
        })
    }

    /// Whether an object of this type may own another, so that one may be assigned a part of itself.
    pub fn may_own_its_like(&self, ty: Type<'u>) -> bool {
        self.traits(ty).is_opaque
            || self.shape(ty).parts.iter().any(|&part| self.traits(part).parts.contains(&ty.remove_cvref()))
    }

    /// Whether a pointer into an object of this type may stay valid when that is moved from.
    pub fn has_stable_parts(&self, ty: Type<'u>) -> bool {
        self.traits(ty).direct_parts.iter().map(|&part| self.shape(part)).any(|shape| {
            shape.is_any(&[Kind::Container, Kind::Erased])
                || shape.is_declared_owner
                || shape.is_owner
                || shape.family == Family::Unknown
        })
    }

    /// Whether a move leaves an object of this type without its value.
    pub fn is_emptied_by_move(&self, ty: Type<'u>) -> bool {
        let is_opaque = matches!(self.shape(ty).family, Family::Modelled(Kind::Stream | Kind::Guard) | Family::Unknown);
        self.is_cheaper_to_move(ty) || (is_opaque && ty.is_non_pod_class())
    }

    /// What the facts call it. Types that may alias each other have one symbol.
    pub fn symbol(&self, ty: Type<'u>) -> Symbol {
        let ty = ty.remove_cvref();
        self.described.borrow_mut().insert(ty);
        self.name(ty)
    }

    fn name(&self, ty: Type<'u>) -> Symbol {
        self.symbols.get(ty, || {
            if ty.is_pointer() {
                Symbol::named("*")
            } else if ty.is_integer() {
                Symbol::named(ty.name().replace("unsigned ", ""))
            } else {
                // Local classes may have one name, and libclang's unique name leaves out some of a template's arguments.

                Symbol::named((ty.name(), ty.innermost().declaration().map(Cursor::unique_name)))
            }
        })
    }

    /// The symbol for the type of a write. A write of bytes may alias any object.
    pub fn written(&self, ty: Type<'u>) -> Symbol {
        let element = ty.remove_cvref().innermost();
        // A proxy may be a base class of what it stands for.
        let is_proxy = self.shape(element).model.is_some_and(|model| model.is_proxy);
        if element.is_byte() || element.is_void() || is_proxy { Symbol::ANY } else { self.symbol(ty) }
    }

    /// Each type that has been given a symbol, and each part of one.
    pub fn described_with_parts(&self) -> Vec<Type<'u>> {
        let described = Vec::from_iter(self.described.borrow().iter().copied());
        FxHashSet::from_iter(described.into_iter().flat_map(|ty| self.traits(ty).parts.clone())).into_iter().collect()
    }

    /// The facts of each type that has been given a symbol.
    pub fn table(&self) -> BTreeMap<Symbol, sysm_facts::Type> {
        let describe = |&ty: &Type<'u>| {
            let (traits, mut facts) = (self.traits(ty), sysm_facts::Type::default());
            let parts = traits.parts.iter().filter(|&&part| part != ty || self.may_own_its_like(ty));
            facts.parts = parts.map(|&part| self.name(part)).collect();
            facts.is_opaque = traits.is_opaque;
            facts.has_stable_parts = self.has_stable_parts(ty);
            facts.is_emptied_by_move = self.is_emptied_by_move(ty);
            facts.is_nullable = self.shape(ty).is_nullable();
            (self.name(ty), facts)
        };
        let mut table = BTreeMap::<Symbol, sysm_facts::Type>::new();
        for (symbol, facts) in self.described.borrow().iter().map(describe) {
            table.entry(symbol).or_default().merge(facts);
        }
        table
    }
}
