//! What releasing a share may destroy, and what could observe that: the [`OwnershipFact`]s of a unit.
//!
//! A type has two symbols here. Its own is for an object of exactly that type, and [`Context::pointee`] is for
//! whatever a share of it may own, which may be of a derived class.

use clang_sys::*;
use sysm_facts::{OwnershipFact, Symbol};
use sysm_models::Kind;

use crate::describe::{Context, Work};
use crate::tree::{Cursor, Family, Type, Unread};

impl<'u> Context<'u> {
    fn add_fact(&self, from: Symbol, fact: OwnershipFact) {
        self.facts.borrow_mut().ownership_facts.insert((from, fact));
    }

    fn pointee(&self, ty: Type<'u>) -> Symbol {
        if ty.remove_cvref().is_void() { Symbol::ANY } else { Symbol::named(("pointee", self.types.symbol(ty))) }
    }

    /// The type of the marks on plain pointers into a shared `ty`.
    pub fn pointed_into(&self, ty: Type<'u>) -> Symbol {
        Symbol::named(("pointed into", self.types.symbol(ty)))
    }

    /// A library function takes or returns these types. Unless they are just one plain payload and pointers to it, it
    /// may make a share of that payload own something else: by a deleter, a cast, or a derived class.
    pub fn note_aliasing_shares(&self, types: impl Iterator<Item = Type<'u>>) {
        let types = Vec::from_iter(types);
        if types.iter().all(|&ty| !self.types.leads_to_smart_pointer(ty)) {
            return;
        }
        let reachable = Vec::from_iter(types.into_iter().flat_map(|ty| self.types.reachable(ty).to_vec()));
        let owners = reachable.iter().map(|&ty| self.types.shape(ty)).filter(|shape| shape.is_smart_pointer());
        let owned = Vec::from_iter(owners.filter_map(|shape| Some(shape.parts.first()?.remove_cvref())));
        let is_known = |&ty: &Type<'u>| {
            let shape = self.types.shape(ty);
            let points = shape.is_smart_pointer() || shape.is(Kind::View);
            points || self.tree.is_plain_part(ty) || matches!(shape.family, Family::Pointer | Family::Array)
        };
        if owned.iter().any(|&other| other != owned[0]) || !reachable.iter().all(is_known) {
            let bases = owned.into_iter().flat_map(|ty| self.types.class_and_bases(ty));
            bases.filter(|&ty| self.tree.is_plain_payload(ty)).for_each(|ty| self.request(Work::AliasingShare(ty)));
        }
    }

    /// Records all that is destroyed with a value of type `ty`, and returns its symbol.
    pub fn add_part_facts(&self, ty: Type<'u>) -> Symbol {
        let (own, shape) = (self.types.symbol(ty), self.types.shape(ty));
        if !self.facts.borrow_mut().ownership_facts.insert((own, OwnershipFact::Owns(own))) {
            return own;
        }
        self.add_fact(own, OwnershipFact::Owns(self.pointed_into(ty)));
        let is_noticed = match shape.family {
            Family::Modelled(Kind::Shared) => {
                shape.parts.first().is_none_or(|payload| payload.remove_cvref().is_void())
            }
            // A plain pointer to what it owns may be older than the share.
            Family::Modelled(Kind::Unique | Kind::Stream | Kind::Guard) => true,
            Family::Unknown => !ty.remove_cvref().is_pod(),
            _ => false,
        };
        if is_noticed || (ty.remove_cvref().is_class() && self.tree.declares(ty, "operator delete")) {
            self.add_fact(own, OwnershipFact::Noticed);
        }
        let watchers = [Unread::UsesHeaders, Unread::Names("weak_ptr"), Unread::Names("use_count")];
        if shape.is_any(&[Kind::Shared, Kind::Erased]) {
            watchers.into_iter().for_each(|unread| self.add_fact(own, OwnershipFact::NoticedIf(unread.symbol())));
        } else if let Some(class) = ty.remove_cvref().declaration().filter(|_| shape.family == Family::Class) {
            self.add_fact(self.pointee(ty), OwnershipFact::NoticedIf(Unread::Names(&class.name()).symbol()));
        }
        if shape.has_destructor {
            let destructor =
                self.tree.index.methods(ty).into_iter().find(|method| method.kind() == CXCursor_Destructor);
            let runs = destructor.map(|destructor| OwnershipFact::Runs(self.callee(destructor, false)));
            self.add_fact(own, runs.unwrap_or(OwnershipFact::Noticed));
        }
        for &part in shape.parts.iter().filter(|part| !part.remove_cvref().is_void()) {
            self.add_fact(own, OwnershipFact::Owns(self.add_part_facts(part)));
            if shape.is(Kind::Shared) {
                self.add_fact(own, OwnershipFact::Owns(self.pointee(part)));
            }
        }
        own
    }

    /// A new object of exactly this type is put in a share.
    pub fn adopt_new(&self, ty: Type<'u>) {
        self.add_pointee_fact(ty, OwnershipFact::Owns(self.add_part_facts(ty)));
        if self.tree.is_described(ty) && ty.remove_cvref().is_class() {
            self.request(Work::Adopted(ty.remove_cvref()));
        }
    }

    /// Adds `fact` to all that a share of `ty`, or of one of its bases, may own.
    pub fn add_pointee_fact(&self, ty: Type<'u>, fact: OwnershipFact) {
        self.types.class_and_bases(ty).into_iter().for_each(|base| self.add_fact(self.pointee(base), fact));
    }

    /// Adds `fact` to all that the shares within `holder` may own.
    pub fn add_payload_facts(&self, holder: Type<'u>, fact: OwnershipFact) {
        self.tree.payloads(holder).into_iter().for_each(|payload| self.add_pointee_fact(payload, fact));
    }

    pub fn add_object_fact(&self, ty: Type<'u>, fact: OwnershipFact) {
        self.add_fact(self.pointee(ty), fact);
        self.add_fact(self.types.symbol(ty), fact);
    }

    /// `function` is called in a way that no text spells, so nothing marks a pointer that it gives into a share.
    pub fn note_unspelled_call(&self, function: Cursor<'u>) {
        self.tree.lent_payload(function).into_iter().for_each(|ty| self.add_object_fact(ty, OwnershipFact::Noticed));
    }

    /// A share of one type becomes a share of another, which isn't its base.
    pub fn tie_both_ways(&self, one: Type<'u>, other: Type<'u>) {
        for (from, to) in [(one, other), (other, one)].into_iter().filter(|(from, _)| !from.remove_cvref().is_void()) {
            self.add_pointee_fact(from, OwnershipFact::Owns(self.pointee(to)));
            self.add_pointee_fact(from, OwnershipFact::Owns(self.add_part_facts(to)));
        }
    }

    /// Adds `fact` to each type-erasing type within `holder`.
    pub fn add_erased_fact(&self, holder: Type<'u>, fact: impl Fn() -> OwnershipFact) {
        for &erased in self.types.reachable(holder).iter().filter(|&&ty| self.types.is(ty, Kind::Erased)) {
            self.add_fact(self.types.symbol(erased), fact());
        }
    }
}
