//! How dear the copy of a type is, and whether a move is any cheaper.

use std::rc::Rc;

use clang_sys::*;
use rustc_hash::FxHashSet;
use sysm_models::Kind;

use crate::notes::Weight;
use crate::tree::{Cursor, Family, Memo, Tree, Type, has_user_body, members};

/// Why a move of some type copies.
#[derive(Clone, Copy)]
pub(crate) enum Immovable<'u> {
    /// This class has no move.
    Class(Type<'u>),
    ConstField(Cursor<'u>),
    /// This pair, or the like, has a const part.
    ConstPart(Type<'u>),
}

pub(crate) struct Scales<'u> {
    pub tree: &'u Tree<'u>,
    weights: Memo<Type<'u>, Weight>,
    /// The types that each function copies, itself or through a library's.
    pub copied: Memo<Cursor<'u>, Rc<[Type<'u>]>>,
}

impl<'u> Scales<'u> {
    pub fn new(tree: &'u Tree<'u>) -> Self {
        Scales { tree, weights: Memo::default(), copied: Memo::default() }
    }

    pub fn weight(&self, ty: Type<'u>) -> Weight {
        if !ty.remove_cvref().innermost().is_non_pod_class() {
            return Weight::Free;
        }
        self.weights.of_object(ty, |ty| {
            // Only a type that owns its like is asked for again before it is weighed.
            self.weights.set(ty, Weight::Tree);
            self.weigh(ty)
        })
    }

    pub fn costs(&self, ty: Type<'u>) -> bool {
        self.weight(ty) > Weight::Free
    }

    fn weigh(&self, ty: Type<'u>) -> Weight {
        let shape = self.tree.types.shape(ty);
        // A template that derives from another instantiation of itself may seem to be its own base.
        let heaviest = |types: &[Type<'u>]| {
            types.iter().filter(|&&it| it != ty).map(|&it| self.weight(it)).max().unwrap_or(Weight::Free)
        };
        let on_heap = |inner: Weight| if inner < Weight::Flat { Weight::Flat } else { inner.max(Weight::Deep) };
        match shape.family {
            Family::Modelled(Kind::Text | Kind::Erased) => Weight::Flat,
            Family::Modelled(Kind::Container | Kind::Unique) => on_heap(heaviest(&shape.parts)),
            _ if shape.is_nullable() => Weight::Counted,
            Family::Class | Family::Unknown if manages_resource(ty) => {
                heaviest(&shape.parts).max(on_heap(heaviest(&ty.template_arguments())))
            }
            Family::Modelled(Kind::Wrapper) | Family::Array | Family::Closure | Family::Class => heaviest(&shape.parts),
            _ => Weight::Free,
        }
    }

    pub fn immovable(&self, ty: Type<'u>) -> Option<Immovable<'u>> {
        let is_stuck = |part: Type<'u>| part.is_const() && self.costs(part);
        let (mut pending, mut seen) = (vec![ty.remove_cvref()], FxHashSet::default());
        while let Some(ty) = pending.pop() {
            let shape = self.tree.types.shape(ty);
            let own = match shape.family {
                _ if !self.costs(ty) || !seen.insert(ty) => continue,
                Family::Class if !shape.has_move => Some(Immovable::Class(ty)),
                Family::Class if written_move(ty).is_some() => continue,
                Family::Class => ty.fields().into_iter().find(|field| is_stuck(field.ty())).map(Immovable::ConstField),
                Family::Modelled(Kind::Wrapper) | Family::Closure => {
                    shape.parts.iter().any(|&part| is_stuck(part)).then_some(Immovable::ConstPart(ty))
                }
                Family::Array => None,
                _ => continue,
            };
            if own.is_some() {
                return own;
            }
            pending.extend(shape.parts.iter().map(|part| part.remove_cvref()));
        }
        None
    }

    /// The part of `ty` whose hand-written move constructor may throw.
    pub fn throwing_move(&self, ty: Type<'u>) -> Option<Type<'u>> {
        let parts = self.tree.types.traits(ty);
        parts.hand_written.iter().copied().find(|&part| written_move(part).is_some_and(Cursor::may_throw))
    }
}

fn written_move(class: Type<'_>) -> Option<Cursor<'_>> {
    members(class.declaration()?).into_iter().find(|it| it.is_move_constructor() && has_user_body(*it))
}

/// Whether the class has both a hand-written copy constructor and a hand-written destructor.
fn manages_resource(class: Type<'_>) -> bool {
    let members = class.declaration().map(members).unwrap_or_default();
    let has = |kind: fn(Cursor<'_>) -> bool| members.iter().any(|&it| kind(it) && has_user_body(it));
    has(|it| it.is_copy_constructor()) && has(|it| it.kind() == CXCursor_Destructor) && class.size() > Some(1)
}
