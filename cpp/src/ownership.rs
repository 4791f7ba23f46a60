//! What releasing a share may destroy, and what could observe that: the [`Tie`]s of a unit.
//!
//! A type has two symbols here. Its own is for an object of exactly that type, and [`Context::pointee`] is for
//! whatever a share of it may own, which may be of a derived class.

use clang_sys::*;
use sysm_facts::{Symbol, Tie};
use sysm_models::Kind;

use crate::clang::Type;
use crate::context::{Context, Work};
use crate::types::Family;

impl<'u> Context<'u> {
    fn tie(&self, from: Symbol, tie: Tie) {
        self.facts.borrow_mut().ties.insert((from, tie));
    }

    fn pointee(&self, ty: Type<'u>) -> Symbol {
        if ty.remove_cvref().is_void() { Symbol::ANY } else { Symbol::named(("pointee", self.types.symbol(ty))) }
    }

    /// The type of the marks on plain pointers into a shared `ty`.
    pub fn pointed_into(&self, ty: Type<'u>) -> Symbol {
        Symbol::named(("pointed into", self.types.symbol(ty)))
    }

    /// The types that the shares within `ty`, or behind it, point to.
    pub fn payloads(&self, ty: Type<'u>) -> Vec<Type<'u>> {
        let reachable = self.types.reachable(ty);
        let shares = reachable.iter().map(|&ty| self.types.shape(ty)).filter(|shape| shape.is(Kind::Shared));
        shares.filter_map(|shape| Some(shape.parts.first()?.remove_cvref())).collect()
    }

    /// Whether `ty` is a text or a container of the library's that holds only more of those, and numbers.
    pub fn is_plain_payload(&self, ty: Type<'u>) -> bool {
        let shape = self.types.shape(ty);
        (shape.is(Kind::Text) || shape.is(Kind::Container))
            && self.types.reachable(ty).iter().all(|&it| self.is_plain_part(it))
    }

    fn is_plain_part(&self, ty: Type<'u>) -> bool {
        use Kind::{Container, Plain, Text, Wrapper};
        let family = self.types.shape(ty).family;
        matches!(family, Family::Modelled(Text | Container | Wrapper | Plain))
            || (family == Family::NoPointee && !ty.refers_to_function() && !ty.is_void())
    }

    /// A library function takes or returns these types. Unless they are just one plain payload and pointers to it, it
    /// may make a share of that payload own something else: by a deleter, a cast, or a derived class.
    pub fn note_aliasing_shares(&self, types: impl Iterator<Item = Type<'u>>) {
        let reachable = Vec::from_iter(types.flat_map(|ty| self.types.reachable(ty).to_vec()));
        let owners = reachable.iter().map(|&ty| self.types.shape(ty)).filter(|shape| shape.is_smart_pointer());
        let owned = Vec::from_iter(owners.filter_map(|shape| Some(shape.parts.first()?.remove_cvref())));
        let is_known = |&ty: &Type<'u>| {
            let shape = self.types.shape(ty);
            self.is_plain_part(ty)
                || shape.is_smart_pointer()
                || shape.is(Kind::View)
                || shape.family == Family::Pointer
                || shape.family == Family::Array
        };
        if owned.iter().any(|&other| other != owned[0]) || !reachable.iter().all(is_known) {
            let bases = owned.into_iter().flat_map(|ty| self.types.class_and_bases(ty));
            bases.filter(|&ty| self.is_plain_payload(ty)).for_each(|ty| self.request(Work::AliasingShare(ty)));
        }
    }

    /// Records all that is destroyed with a value of type `ty`, and returns its symbol.
    pub fn tie_parts(&self, ty: Type<'u>) -> Symbol {
        let (own, shape) = (self.types.symbol(ty), self.types.shape(ty));
        if !self.facts.borrow_mut().ties.insert((own, Tie::Owns(own))) {
            return own;
        }
        self.tie(own, Tie::Owns(self.pointed_into(ty)));
        let is_noticed = match shape.family {
            Family::Modelled(Kind::Shared) => {
                shape.parts.first().is_none_or(|payload| payload.remove_cvref().is_void())
            }
            // A plain pointer to what it owns may be older than the share.
            Family::Modelled(Kind::Unique | Kind::Stream | Kind::Guard) => true,
            Family::Unknown => !ty.remove_cvref().is_pod(),
            _ => false,
        };
        if is_noticed || (ty.remove_cvref().is_class() && self.declares(ty, "operator delete")) {
            self.tie(own, Tie::Noticed);
        }
        if shape.has_destructor {
            let destructor = self.index.methods(ty).into_iter().find(|method| method.kind() == CXCursor_Destructor);
            self.tie(own, destructor.map_or(Tie::Noticed, |destructor| Tie::Runs(self.callee(destructor, false))));
        }
        for &part in shape.parts.iter().filter(|part| !part.remove_cvref().is_void()) {
            self.tie(own, Tie::Owns(self.tie_parts(part)));
            if shape.is(Kind::Shared) {
                self.tie(own, Tie::Owns(self.pointee(part)));
            }
        }
        own
    }

    /// A new object of exactly this type is put in a share.
    pub fn adopt_new(&self, ty: Type<'u>) {
        let own = self.tie_parts(ty);
        self.types.class_and_bases(ty).into_iter().for_each(|base| self.tie(self.pointee(base), Tie::Owns(own)));
        if self.is_described(ty) && ty.remove_cvref().is_class() {
            self.request(Work::Adopted(ty.remove_cvref()));
        }
    }

    /// Adds `tie` to all that a share of `ty`, or of one of its bases, may own.
    pub fn tie_pointee(&self, ty: Type<'u>, tie: Tie) {
        self.types.class_and_bases(ty).into_iter().for_each(|base| self.tie(self.pointee(base), tie));
    }

    /// Adds `tie` to each object that is a `ty`.
    pub fn tie_watched(&self, ty: Type<'u>, tie: Tie) {
        self.tie(self.pointee(ty), tie);
        self.tie(self.types.symbol(ty), tie);
    }

    /// A share of one type becomes a share of another, which isn't its base.
    pub fn tie_both_ways(&self, one: Type<'u>, other: Type<'u>) {
        for (from, to) in [(one, other), (other, one)].into_iter().filter(|(from, _)| !from.remove_cvref().is_void()) {
            self.tie_pointee(from, Tie::Owns(self.pointee(to)));
            self.tie_pointee(from, Tie::Owns(self.tie_parts(to)));
        }
    }

    /// Adds `tie` to each type-erasing type within `holder`.
    pub fn tie_erased(&self, holder: Type<'u>, tie: impl Fn() -> Tie) {
        for &erased in self.types.reachable(holder).iter().filter(|&&ty| self.types.shape(ty).is(Kind::Erased)) {
            self.tie(self.types.symbol(erased), tie());
        }
    }
}
