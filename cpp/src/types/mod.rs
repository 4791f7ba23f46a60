//! What a type allows: whether moving it saves anything, means the same as copying it, and what it can point to.

mod shape;

use std::cell::RefCell;
use std::rc::Rc;

use clang_sys::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::clang::Type;
use crate::reason::Reason;
pub(crate) use shape::{Family, Shape, members};

/// What holds of a type with all its parts.
#[derive(Default)]
pub(crate) struct Facts<'u> {
    /// Why a move may not mean the same as a copy.
    pub obstacle: Option<Reason>,
    /// It has a share in something, whose release a move may bring forward.
    pub shares: bool,
    /// It holds a value of any type, as `std::function` does.
    pub is_erased: bool,
    /// Destroying it may run the program's own code.
    pub has_loud_destructor: bool,
    /// It may hold a pointer of any type.
    pub points_anywhere: bool,
    /// It leads to an object whose fields aren't known.
    pub points_opaquely: bool,
    /// Itself, and everything that it owns.
    pub parts: FxHashSet<Type<'u>>,
    /// What its own pointers, references and views lead to.
    near: FxHashSet<Type<'u>>,
    /// The same, followed as far as they go.
    far: FxHashSet<Type<'u>>,
    has_unknown_part: bool,
}

impl Facts<'_> {
    pub fn holds_pointers(&self) -> bool {
        self.points_anywhere || !self.far.is_empty()
    }
}

/// Which pointers count as ways to reach an object.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reach {
    /// The holder's own, where their type fits.
    Own,
    /// Also those of the objects that it leads to.
    Declared,
    /// Also `void*`, pointers to base classes, and whatever else might fit.
    Conceivable,
}

#[derive(Default)]
pub(crate) struct Types<'u> {
    shapes: RefCell<FxHashMap<Type<'u>, Rc<Shape<'u>>>>,
    facts: RefCell<FxHashMap<Type<'u>, Rc<Facts<'u>>>>,
}

impl<'u> Types<'u> {
    pub fn shape(&self, ty: Type<'u>) -> Rc<Shape<'u>> {
        let ty = ty.plain();
        self.shapes.borrow_mut().entry(ty).or_insert_with(|| Rc::new(Shape::of(ty))).clone()
    }

    pub fn facts(&self, ty: Type<'u>) -> Rc<Facts<'u>> {
        let ty = ty.plain();
        self.facts.borrow_mut().entry(ty).or_insert_with(|| Rc::new(self.gather(ty))).clone()
    }

    fn gather(&self, ty: Type<'u>) -> Facts<'u> {
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        enum Way {
            Copied,
            Shared,
            PointedTo,
        }
        let mut facts = Facts::default();
        let (mut pending, mut seen) = (vec![(ty, Way::Copied)], FxHashSet::default());
        while let Some((ty, way)) = pending.pop() {
            if !seen.insert((ty, way)) {
                continue;
            }
            let shape = self.shape(ty);
            let is_shared = shape.family == Family::Shared;
            let is_unknown = matches!(shape.family, Family::Erased | Family::Unknown);
            facts.points_anywhere |= shape.points_anywhere;
            facts.points_opaquely |= way != Way::Copied && shape.is_open;
            facts.far.extend(&shape.pointees);
            pending.extend(shape.pointees.iter().map(|&pointee| (pointee, Way::PointedTo)));
            pending.extend(
                shape.parts.iter().map(|part| (part.plain(), if is_shared { way.max(Way::Shared) } else { way })),
            );
            if way != Way::PointedTo {
                facts.parts.insert(ty);
                facts.near.extend(&shape.pointees);
                facts.has_unknown_part |= is_unknown || shape.is_open;
                let owns_derived = way == Way::Shared && shape.is_open;
                facts.has_loud_destructor |= shape.has_destructor || owns_derived;
            }
            if way == Way::Copied {
                facts.shares |= is_shared || shape.family == Family::Erased;
                facts.is_erased |= shape.family == Family::Erased;
                let obstacle = match shape.family {
                    Family::Unknown => Some(Reason::UnknownType),
                    _ => (shape.has_destructor || shape.has_written_transfer).then_some(Reason::HandWritten),
                };
                facts.obstacle = facts.obstacle.into_iter().chain(obstacle).min();
            }
        }
        facts
    }

    /// Whether the class or one of its bases has a destructor that may read its fields.
    pub fn has_own_destructor(&self, ty: Type<'u>) -> bool {
        let shape = self.shape(ty);
        shape.has_destructor || shape.bases.iter().any(|&base| self.has_own_destructor(base))
    }

    /// Whether moving a value is cheaper than copying it.
    pub fn gains(&self, ty: Type<'u>) -> bool {
        let shape = self.shape(ty);
        let any_part = || shape.parts.iter().any(|&part| !part.is_const() && self.gains(part));
        match shape.family {
            Family::Owner | Family::Unique | Family::Shared | Family::Erased => true,
            Family::Wrapper => any_part(),
            Family::Class => shape.has_move && (shape.has_written_transfer || any_part()),
            Family::Plain | Family::Stream | Family::Closure | Family::Unknown => false,
        }
    }

    /// Whether a `holder`, which may be a reference, could lead into an `object` of a known or unknown type.
    pub fn may_point_into(&self, holder: Type<'u>, object: Option<Type<'u>>, reach: Reach) -> bool {
        let (facts, target) = (self.facts(holder), holder.referent().map(Type::plain));
        let can_point = facts.holds_pointers() || target.is_some();
        let Some(object) = object.map(|object| self.facts(object)) else { return can_point };
        let pointees = if reach == Reach::Own { &facts.near } else { &facts.far };
        let is_vague = facts.points_anywhere || facts.points_opaquely || (can_point && object.has_unknown_part);
        self.shape(holder).points_anywhere
            || (reach == Reach::Conceivable && is_vague)
            || target.is_some_and(|target| object.parts.contains(&target))
            || object.parts.iter().any(|part| pointees.contains(part))
    }

    /// Whether both have a container of one type. Strings don't count: no pointer into one outlasts its move.
    pub fn may_trade_elements(&self, one: Type<'u>, other: Type<'u>) -> bool {
        self.facts(one).parts.intersection(&self.facts(other).parts).any(|&part| {
            let shape = self.shape(part);
            shape.family == Family::Owner && !matches!(shape.standard_name.as_deref(), Some("basic_string" | "path"))
        })
    }

    /// Whether changing an object of one type could change or destroy an object of the other.
    pub fn may_overlap(&self, changed: Type<'u>, other: Type<'u>) -> bool {
        let facts = self.facts(changed);
        let signed_name = |ty: Type<'u>| ty.plain().name().replace("unsigned ", "");
        let differs_in_sign = |&part: &Type<'u>| part.is_integer() && signed_name(part) == signed_name(changed);
        let is_byte = matches!(changed.kind(), CXType_Char_U | CXType_UChar | CXType_Char_S | CXType_SChar)
            || (changed.kind() == CXType_Enum && changed.plain().name() == "std::byte");
        facts.has_unknown_part
            || is_byte
            || (changed.is_integer() && self.facts(other).parts.iter().any(differs_in_sign))
            || facts.parts.contains(&other.plain())
            || self.facts(other).parts.contains(&changed.plain())
    }

    /// Whether a value could hold a pointer to one of its own parts, which its copy would then share.
    pub fn may_point_into_itself(&self, ty: Type<'u>) -> bool {
        let facts = self.facts(ty);
        let walks_own_part = |&part: &Type<'u>| {
            self.iterated(part).is_some_and(|range| !part.is_pointer() && facts.parts.contains(&range))
        };
        facts.near.iter().any(|pointee| facts.parts.contains(pointee) && !pointee.is_pointer())
            || facts.parts.iter().any(walks_own_part)
    }

    /// The elements that a pointer or a standard iterator leads to, or their container.
    pub fn iterated(&self, ty: Type<'u>) -> Option<Type<'u>> {
        match ty.pointee() {
            Some(pointee) => Some(pointee.plain()),
            None if self.shape(ty).is_iterator() => {
                let first = *ty.plain().template_arguments().first()?;
                self.iterated(first).or(Some(first.plain()))
            }
            None => None,
        }
    }

    /// Whether the type or any of its parts is of one of these families.
    pub fn has_part(&self, ty: Type<'u>, families: &[Family]) -> bool {
        self.facts(ty).parts.iter().any(|&part| families.contains(&self.shape(part).family))
    }

    pub fn is_polymorphic(&self, ty: Type<'u>) -> bool {
        let shape = self.shape(ty);
        shape.family == Family::Class && (shape.is_open || shape.bases.iter().any(|&base| self.is_polymorphic(base)))
    }

    pub fn has_base_twice(&self, ty: Type<'u>) -> bool {
        let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
        while let Some(class) = pending.pop() {
            if !seen.insert(class) {
                return true;
            }
            pending.extend(&self.shape(class).bases);
        }
        false
    }

    pub fn has_mutable_field(&self, ty: Type<'u>) -> bool {
        let facts = self.facts(ty);
        let mut classes = facts.parts.iter().filter(|&&part| self.shape(part).family == Family::Class);
        classes.any(|class| class.fields().iter().any(|field| field.is_mutable_field()))
    }
}
